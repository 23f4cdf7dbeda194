"""What the launcher and `prismcade progress` show of one game. Plugins fill it in."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from prismcade.core.sim.model.definitions import Content

State = Literal["open", "done", "hidden"]
Edit = Callable[[dict[Any, Any]], object]


class Entry(NamedTuple):
    """One row of a page."""

    label: str
    value: str
    text: str
    id: str
    section: str
    state: State
    facts: tuple[tuple[str, str], ...]
    share: float | None
    action: str
    edit: Edit | None
    owner: str
    """The plugin whose saved data `edit` is for."""


class Progress:
    """Pages about one game, in the order in which they are first named."""

    __slots__ = (
        *("_locked", "_owner", "_pages", "_read", "_summaries"),
        *("cast", "content", "data", "date", "game", "twists"),
    )

    def __init__(
        self,
        game: str,
        content: Mapping[str, Content],
        cast: Sequence[Content],
        date: str,
        locked: Mapping[str, Content],
        read: Callable[[str], dict[Any, Any]],
    ) -> None:
        self._locked, self._read, self._owner = locked, read, ""
        self._pages: dict[str, list[Entry]] = {}
        self._summaries: dict[str, str] = {}
        self.game = game
        """The game's name. A mode belongs to that of its furthest ancestor."""
        self.content = content
        """All content that is switched on, by id, whether it is locked or not."""
        self.cast = cast
        """The game's modes, and all that `appears` in any of them."""
        self.date = date
        """That of today's daily run."""
        self.twists: list[Content] = []
        """What sets that run apart, for the launcher to show."""
        self.data: dict[str, Any] = {}
        """Plain values, for `prismcade progress --json`."""

    @property
    def saved(self) -> dict[Any, Any]:
        """A copy of your plugin's saved data."""
        return self._read(self._owner)

    def lock(self, id: str) -> Content | None:
        """The achievement that some content still waits for, if any."""
        return self._locked.get(id)

    def page(self, title: str, summary: str) -> None:
        """Give a page a few words to stand beside its title, such as `3 / 40`."""
        self._summaries[title] = str(summary)

    def entry(
        self,
        page: str,
        label: str,
        value: str = "",
        text: str = "",
        id: str = "",
        *,
        section: str = "",
        state: State = "open",
        facts: Sequence[tuple[str, str]] = (),
        share: float | None = None,
        action: str = "",
        edit: Edit | None = None,
    ) -> None:
        """Add a row with the picture of the content `id`, which for a `hidden` one is a shadow.

        Its sheet has `text`, a gauge filled to `share`, and `facts`: pairs of a label and a value.
        Choosing it does the `action`, by calling `edit` with your saved data as it is by then.
        """
        words = str(label), str(value), str(text), str(id), str(section)
        pairs = tuple((str(name), str(it)) for name, it in facts)
        entry = Entry(*words, state, pairs, share, str(action), edit, self._owner)
        self._pages.setdefault(str(page), []).append(entry)


def speak_for(progress: Progress, source: str) -> None:
    progress._owner = source


def pages_of(progress: Progress) -> dict[str, tuple[str, list[Entry]]]:
    """Each page's summary and rows, by its title."""
    return {name: (progress._summaries.get(name, ""), it) for name, it in progress._pages.items()}
