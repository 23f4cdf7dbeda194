"""What a stage file holds."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

import attrs
from attrs.validators import max_len

from prismcade import Color, Content, Count, Degrees, Range, Ref, Seconds, Share
from prismcade.plugins.neo.campaign.magic import SpellId

GAPS = ". "
_MOST_MEMBERS = 100


@attrs.frozen(kw_only=True)
class Formation:
    """Enemies that fly as one, drawn in the stage's `letters`. A dot is an empty place."""

    rows: tuple[str, ...] = ()
    """Its ranks, from the back to the front, as they look on the screen."""
    rings: tuple[str, ...] = ()
    """Or its rings, from the middle out. A first ring of one letter is the hub."""
    x: Share = 0.5
    """Where its middle comes in, across the arena."""
    gap: Annotated[float, Range(30, 600)] = 76
    """The distance between two neighbours."""
    speed: Annotated[float, Range(10, 1000)] = 44
    """How fast it comes down."""
    spin: Degrees = 0
    """How fast it turns. Each ring turns against the last."""
    sway: Annotated[float, Range(-600, 600)] = 0
    """How far it swings to the side. Each rank swings against the last."""
    loose: bool = False
    """Its members only come in so, and then move as they do alone."""
    pause: Seconds = 12
    """The longest wait for the next, which comes sooner once the field is clear. At 0 the two
    come together."""
    hint: str = ""
    """A line to show as it comes. An action's name in braces stands for its control."""

    def __attrs_post_init__(self) -> None:
        if bool(self.rows) == bool(self.rings):
            raise ValueError("A formation takes either rows or rings.")
        if (places := len("".join(self.lines))) > _MOST_MEMBERS:
            raise ValueError(f"A formation has at most {_MOST_MEMBERS} places, not {places}.")

    @property
    def lines(self) -> list[str]:
        return [line.replace(" ", "") for line in self.rows or self.rings]


@attrs.frozen(kw_only=True, eq=False, repr=False)
class CampaignStage(Content):
    """A stage of Neo's campaign: formations, a boss, and a grade."""

    pool: ClassVar[str] = "neo:stages"

    order: Count = 100
    """Its place among the stages."""
    color: Color = "#3040a0"
    """Of its sky and its card."""
    backdrop: Annotated[str, Ref("backdrop", needed=False)] = ""
    """The land under it."""
    music: Annotated[str, Ref("music", needed=False)] = ""
    """What plays until the boss."""
    letters: Mapping[str, Annotated[str, Ref("enemy", needed=False)]] = attrs.field(factory=dict)
    """The enemy that each letter stands for. One that is switched off leaves its place empty."""
    formations: tuple[Formation, ...] = attrs.field(default=(), validator=max_len(100))
    """What comes, in order."""
    boss: Annotated[str, Ref("boss", needed=False)] = ""
    """Who ends it."""
    boss_music: Annotated[str, Ref("music", needed=False)] = ""
    """What plays then."""
    boss_seconds: Seconds = 70
    """The time to beat the boss in. What is left of it scores, and after it nothing does."""
    portrait: Annotated[str, Ref(needed=False)] = ""
    """The content whose picture speaks at the end. By default, the boss."""
    ending: str = ""
    """What it says."""
    spell: SpellId = ""
    """What the players learn."""
    par: Annotated[float, Range(1, 1e12)] = 100_000
    """The score, within this stage, that earns the best grade."""

    def __attrs_post_init__(self) -> None:
        for number, formation in enumerate(self.formations, 1):
            for letter in sorted(set("".join(formation.lines)) - {*self.letters, *GAPS}):
                raise ValueError(f"Formation {number} has a '{letter}', which is not in letters.")
