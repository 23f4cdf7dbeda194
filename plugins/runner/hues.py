"""Colours, the things on the track that have one, and the slots that the runner keeps them in."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Annotated, ClassVar, Literal, NamedTuple

import attrs

from prismcade import Amount, Body, FieldName, Lint, Pixels, Range, Ref, Seconds, Sprite

HueId = Annotated[str, Ref("runner:hue")]


class Slots(NamedTuple):
    """The last two primaries that the runner took."""

    first: str = ""
    second: str = ""

    def take(self, primary: str) -> Slots:
        return self if primary == self.first else Slots(primary, self.first)

    def passes(self, primaries: Collection[str]) -> bool:
        """Whether the runner is the colour that is made of these one or two primaries."""
        return set(primaries) == set(self[: len(primaries)])


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Hue(Body):
    """A colour of Hue Runner. A primary's `sprite` is its symbol, in white."""

    mixes: tuple[HueId, ...] = attrs.field(default=())
    """The two primaries that make it. A primary has none."""
    sprite: Sprite = "none"
    glow: Annotated[float, Range(0, 5)] = 0

    @mixes.validator
    def _two_or_none(self, _key: object, mixes: tuple[str, ...]) -> None:
        if mixes and not len(mixes) == len(set(mixes)) == 2:
            raise ValueError("mixes must name two different hues")

    def lint(self, check: Lint) -> None:
        """Each primary needs a symbol of its own. The first hue looks at all."""
        hues = (it for it in check.content.values() if isinstance(it, Hue))
        owners: dict[str, str] = {}
        for hue in (self, *hues) if next(hues) is self else ():
            if not hue.mixes and (owner := owners.setdefault(hue.sprite, hue.id)) != hue.id:
                for id in (hue.id, owner):
                    check.warn("sprite", f"{hue.id} has the same symbol as {owner}.", id)

    @property
    def primaries(self) -> tuple[str, ...]:
        return self.mixes or (self.id,)


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Piece(Body):
    """Something on the track. It is a hostile shot, so touching it kills unless a hook says no."""

    pool: ClassVar[str] = "runner:pieces"

    hue: HueId
    """Its colour, for the rules."""
    role: Literal["shot", "pickup"] = "shot"
    """A `pickup` is always safe, and fills the runner's slots."""
    team: Literal["enemy"] = "enemy"
    shape: Literal["rect"] = "rect"
    damage: Amount = 1_000_000
    pierce: Annotated[int, Range(-1, 100_000)] = -1
    turns: Literal["rotate", "flip", "never"] = "never"


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Field(Piece):
    """A square of colour in one lane."""

    width: Pixels = 64
    height: Pixels = 64


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Barrier(Piece):
    """A thin wall across one lane."""

    width: Pixels = 112
    height: Pixels = 14
    sprite: Sprite = "square"


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Prize(Body):
    """Something to take that has no colour. A pattern puts one where it has `*` or `+`."""

    pool: ClassVar[str] = "runner:prizes"

    power_up: bool = False
    """Whether it stands for `+`. The others stand for `*`."""
    points: Amount = 0
    """What it scores, times the combo's multiplier. With any, it adds to the combo."""
    add: Mapping[FieldName, float] = attrs.field(factory=dict)
    """What it adds to the fields of whoever takes it."""
    seconds: Seconds = 0
    """How long that lasts; 0 for good."""
    role: Literal["pickup"] = "pickup"
    radius: Pixels = 24
    turns: Literal["rotate", "flip", "never"] = "never"
