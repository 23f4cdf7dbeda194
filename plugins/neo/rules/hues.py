"""Colours: what they are, who has which, and the bar that the wheel turns."""

import colorsys
import functools
import math
from collections.abc import Sequence
from typing import Annotated

import attrs

from prismcade import Body, Entity, Range, Ref, World

HUE = "neo:hue"
"""The field that holds an entity's place on the colour circle, in degrees; negative for none."""
RAINBOW = "neo:rainbow"
"""The field that is above 0 for whatever counts as every colour."""
PALETTE = "neo:palette"
COMING = "neo:coming_hues"
"""In an enemy's state: the colours that it will have next, which are shown beside its symbol."""
ALSO = "neo:second_hue"
"""In an enemy's state: another colour that hurts it."""
STOCK = ("neo:red", "neo:yellow", "neo:cyan", "neo:purple")
HueId = Annotated[str, Ref("hue")]


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Hue(Body):
    """A colour that enemies come in. Its `sprite` is the symbol that stands for it."""

    degrees: Annotated[float, Range(0, 359)] = 0
    """Its place on the colour circle: 0 is red, 120 green and 240 blue."""
    shot: Annotated[str, Ref("projectile", needed=False)] = attrs.field(
        default="", metadata={"added": True}
    )
    """What `neo:spray` fires for an enemy of this colour."""


def palette(world: World) -> Sequence[Hue]:
    """The colours of this run, in the wheel's order. Empty where colour does not matter."""
    hues: Sequence[Hue] = world.state.get(PALETTE, ())
    return hues


def apart(one: float, other: float) -> float:
    """The shorter way round the colour circle."""
    return abs((one - other + 180) % 360 - 180)


def nearest(hues: Sequence[Hue], degrees: float) -> Hue:
    return min(hues, key=lambda hue: apart(hue.degrees, degrees))


def hue_of(entity: Entity) -> Hue | None:
    """The colour that a fighter counts as, or would in a mode where colour mattered."""
    world = entity.world
    hues = palette(world) or [it for it in map(world.content, STOCK) if isinstance(it, Hue)]
    degrees = entity[HUE] if entity[HUE] >= 0 else degrees_of(entity.content.color)
    return nearest(hues, degrees) if hues else None


@functools.lru_cache(maxsize=1024)
def is_grey(color: str) -> bool:
    return colorsys.rgb_to_hsv(*bytes.fromhex(color[1:]))[1] < 0.25


@functools.lru_cache(maxsize=1024)
def degrees_of(color: str) -> float:
    return colorsys.rgb_to_hsv(*(part / 255 for part in bytes.fromhex(color[1:])))[0] * 360


def spectrum(degrees: float) -> str:
    """The colour at a place on the circle. It goes in steps, since each tint is baked once."""
    parts = colorsys.hsv_to_rgb(round(degrees / 12) * 12 % 360 / 360, 0.78, 1)
    return "#" + bytes(round(part * 255) for part in parts).hex()


def color_at(hues: Sequence[Hue], degrees: float) -> str:
    """What a hue looks like: an enemy colour's own shade where it is one."""
    return next((it.color for it in hues if apart(it.degrees, degrees) < 1), "") or spectrum(
        degrees
    )


def turned(hues: Sequence[Hue], degrees: float, steps: float) -> float:
    """Where the bar stands after a turn. Whole steps land on an enemy hue; parts slide between."""
    stops = [hue.degrees for hue in hues]
    spans = [
        (after - it) % 360 or 360 for it, after in zip(stops, [*stops[1:], stops[0]], strict=True)
    ]
    # A bar that is a hair short of a stop is on it.
    at = min(range(len(stops)), key=lambda index: (degrees + 0.01 - stops[index]) % 360)
    place = round(at + ((degrees + 0.01 - stops[at]) % 360 - 0.01) / spans[at], 4)
    if steps == int(steps):
        place = math.floor(place) if steps > 0 else math.ceil(place)
    whole, part = divmod(place + steps, 1)
    at = int(whole) % len(stops)
    return (stops[at] + part * spans[at]) % 360


def wear(self: Entity, hue: str) -> None:
    """Take on a colour, by its id: as a tint, and as the colour of mana that hurts."""
    content = self.world.content(hue)
    if content is None:
        return
    if not isinstance(content, Hue):
        raise ValueError(f"'{content.id}' is a {content.kind}, not a hue")
    self[HUE], self.tint = content.degrees, content.color
