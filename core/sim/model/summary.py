"""What the pause screen and the results tell of a run. Plugins fill it in."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from prismcade.core.sim.model.events import checked

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity

MOST_ENTRIES = 300
_LONGEST = 200


class Entry(NamedTuple):
    """A line, or a tile."""

    label: str
    value: str = ""
    id: str = ""
    share: float | None = None
    tile: bool = False


Sections = dict[str, list[Entry]]


class Summary:
    """Sections of lines and pictures, in the order in which they are first named.

    The section `""` is the short list of figures under the score.
    """

    __slots__ = ("_resolve", "_sections", "final", "player")

    def __init__(
        self, player: Entity, final: bool, sections: Sections, resolve: Callable[[str], str]
    ) -> None:
        self._sections, self._resolve = sections, resolve
        self.player = player
        """Whose page it is. Each player has one, standing or not."""
        self.final = final
        """True for the results, and false for the pause screen."""

    def line(
        self,
        section: str,
        label: str,
        value: str | float = "",
        id: str = "",
        share: float | None = None,
    ) -> None:
        """Add a line, with the picture of the content `id`, and a gauge filled to `share`."""
        if not isinstance(value, str):
            value = f"{checked('value', value):,.2f}".rstrip("0").rstrip(".")
        filled = None if share is None else min(1, max(0, checked("share", share)))
        self._add(section, Entry(str(label)[:_LONGEST], value[:_LONGEST], id, filled))

    def tile(self, section: str, id: str, caption: str = "") -> None:
        """Add the picture of some content, with a few letters under it. Tiles share a line."""
        self._add(section, Entry(str(caption)[:_LONGEST], id=id, tile=True))

    def drop(self, section: str, label: str = "") -> None:
        """Take out what the engine or an earlier listener added: one line, or a whole section."""
        entries = self._sections.get(section, [])
        entries[:] = [it for it in entries if label and it.label != label]

    def _add(self, section: str, entry: Entry) -> None:
        if sum(map(len, self._sections.values())) >= MOST_ENTRIES:  # exact: whole numbers
            raise ValueError(f"a summary can take {MOST_ENTRIES} lines and tiles")
        entry = entry._replace(id=entry.id and self._resolve(entry.id))
        self._sections.setdefault(str(section)[:_LONGEST], []).append(entry)
