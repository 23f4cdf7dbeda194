"""Achievements, and the conditions that earn them."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal, get_args

import attrs

from prismcade import Body, Content, Count, FieldName, Key, Label, Lint, Range, Ref

Plain = Literal["", "time", "score", "level", "won", "runs", "daily", "players", "danger", "gold"]
Labelled = Literal["playing", "killed", "taken", "spawned", "damage", "held", "rank", "present"]
_LABELLED = get_args(Labelled)
_LONGEST_RING = 16
MOST_CONDITIONS, MOST_IN_A_PACK = 16, 1000


@attrs.frozen(kw_only=True)
class Condition:
    """A test of one number, which is named by one of `figure`, `field` and `state`."""

    figure: Literal[Plain, Labelled] = ""
    """One of the run's [figures](../progress.md#conditions)."""
    of: Label = ""
    """For a figure that counts content: only what has this label."""
    field: FieldName = ""
    """A field, on whichever has the most of it among the players and the mode."""
    state: str = ""
    """A key of `world.state`, under which a plugin keeps a number."""
    at_least: float | None = None
    """What it has to reach at any moment of a run. With no `at_most`, it is 1 by default."""
    at_most: float | None = None
    """What it must not be above, when the other conditions hold."""
    all_runs: bool = False
    """Add up the most that it reaches in each run."""

    def __attrs_post_init__(self) -> None:
        if [self.figure, self.field, self.state].count("") != 2:
            raise ValueError("A condition takes exactly one of figure, field and state.")
        if self.of and self.figure not in _LABELLED:
            raise ValueError(f"'of' goes only with these figures: {', '.join(_LABELLED)}.")

    @property
    def goal(self) -> float | None:
        return 1 if self.at_least is None and self.at_most is None else self.at_least


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Achievement(Key):
    """Something to earn once, by its conditions or by `world.achieve`. It opens the content that
    names it in `locked_by`. With no `appears`, it can be earned in every game."""

    pool: ClassVar[str] = "prismcade:achievements"
    everywhere: ClassVar[bool] = True

    when: tuple[Condition, ...] = ()
    """One condition or several, which all have to hold. With none, only a script earns it."""
    gold: Count = 0
    """What it pays, in the game where it is earned."""
    icon: Annotated[str, Ref(needed=False)] = ""
    """The content whose picture it shows. By default, the first that it opens."""
    order: Annotated[int, Range(0, 100_000)] = 1000
    """Its place in the list."""

    def __attrs_post_init__(self) -> None:
        if len(self.when) > MOST_CONDITIONS:
            raise ValueError(f"An achievement takes at most {MOST_CONDITIONS} conditions.")

    def lint(self, check: Lint) -> None:
        """Warn of a condition that counts nothing, of conditions that hold from the start, of a
        ring of locks, and of more conditions than are followed."""
        # That takes a look at all content, so the first achievement does it for the rest.
        found = (it for it in check.content.values() if isinstance(it, Achievement))
        if next(found) is not self:
            return
        every = [self, *found]
        kept = dict.fromkeys(followed(every))
        for id in {it.provenance.source: it.id for it in every[::-1] if it not in kept}.values():
            limit = f"A pack's achievements have at most {MOST_IN_A_PACK:,} conditions in all"
            check.warn("when", f"{limit}. From this one on, they are not tested.", id)
        for it in kept:
            it._lint_alone(check)

    def _lint_alone(self, check: Lint) -> None:
        key: Content | None = self
        for _ in range(_LONGEST_RING):
            if (key := key and check.content.get(key.locked_by)) is self:
                check.warn("locked_by", f"{self.id} is never earned: it waits for itself.", self.id)
                break
        for label in [it.of for it in self.when if it.of and it.of not in check.content]:
            source, colon, _ = label.partition(":")
            loaded = not colon or any(id.startswith(source + colon) for id in check.content)
            # What a plugin names of its own may merely have been switched off by the player.
            own = not self.provenance.packs and source == self.provenance.source
            if loaded and not own and not any(has(i, label, self) for i in check.content.values()):
                check.warn("when", f"Nothing that is switched on has the label '{label}'.", self.id)
        if self.when and all(it.goal is None for it in self.when):
            hint = 'Add a goal, such as { figure = "won" }.'
            check.warn("when", f"This holds as a run begins. {hint}", self.id)


def followed(achievements: Iterable[Achievement]) -> list[Achievement]:
    """Those within their pack's share. Each condition costs time in every run and room in the
    player's progress, and no budget of a run counts either."""
    used: Counter[str] = Counter()
    kept = []
    for it in achievements:
        source = it.provenance.source
        used[source] += len(it.when) * (it.provenance.packs.get("") == source)
        if used[source] <= MOST_IN_A_PACK or not it.when:
            kept.append(it)
    return kept


def is_collected(body: Body) -> bool:
    """Whether the collection has a place for it."""
    bodiless = body.kind in ("prismcade:elite", "prismcade:landmark")
    return (bodiless or body.role not in ("shot", "none")) and body.sprite != "none"


def has(content: Content, label: str, writer: Content) -> bool:
    """Whether content has a label, which may leave out the namespace of its writer."""
    own = f"{writer.provenance.source}:{label}"
    return not label or content.matches(label) or content.matches(own)
