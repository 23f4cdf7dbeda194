"""A wave: enemies of one kind that come in from the top, in a formation."""

import math
from random import Random
from typing import Annotated, Literal

import attrs

from prismcade import Range, Ref, World, exact
from prismcade.plugins.kit import draw_lots

Formation = Literal["line", "column", "wedge", "ring", "pincer", "swarm"]
Side = Literal["left", "middle", "right"]
MOST_WAVES = 24
_SIDES = {"left": 0.25, "middle": 0.5, "right": 0.75}
_GAP, _MARGIN, _ABOVE = 68, 80, 36
#: Ranks close up as they slow down from their swoop, so they start further apart.
_STRETCH = 2.6
#: The most that a listener can make of a wave.
_LARGEST = 100


@attrs.frozen(kw_only=True)
class Wave:
    """Enemies of one kind that come in together."""

    enemy: Annotated[str, Ref("enemy", needed=False)]
    """Who comes. If it is switched off, another of the mode's enemies takes its place."""
    count: Annotated[int, Range(1, 12)] = 3
    """How many."""
    formation: Formation = "line"
    """Their shape. A pincer comes down both flanks."""
    side: Side = "middle"
    """Where they come in."""
    pause: Annotated[int, Range(0, 12)] = 5
    """Seconds until the next wave, or less once few are left. At 0 they come together."""


def send(world: World, wave: Wave) -> None:
    """Spawn a wave above the top edge."""
    named = world.content(wave.enemy) if wave.enemy else None
    places = _shape(wave, wave.count, world.mode.width, world.random)
    for enemy in [named] if named else draw_lots(world, world.pool("waves")):
        event = world.emit("neo:wave", id=enemy.id, count=wave.count, formation=wave.formation)
        if event.cancelled or (count := min(int(event.count), _LARGEST)) < 1:
            return
        if count != wave.count:
            places = _shape(wave, count, world.mode.width, world.random)
        xs, ys = [x for x, _ in places], [y for _, y in places]
        centre = world.mode.width * (0.5 if wave.formation == "pincer" else _SIDES[wave.side])
        centre = min(max(centre, _MARGIN - min(xs)), world.mode.width - _MARGIN - max(xs))
        world.spawn_many(
            enemy.id, [centre + x for x in xs], [(y - max(ys)) * _STRETCH - _ABOVE for y in ys]
        )


def _shape(wave: Wave, count: int, width: float, random: Random) -> list[tuple[float, float]]:
    across = [(place - (count - 1) / 2) * _GAP for place in range(count)]
    match wave.formation:
        case "line":
            return [(x * 1.2, 0) for x in across]
        case "column":
            return [(0, y * 0.9) for y in across]
        case "wedge":
            return [(x, -abs(x) * 0.7) for x in across]
        case "ring":
            radius = max(40, count * _GAP / math.tau)
            turns = [math.tau * place / count for place in range(count)]
            return [(exact.sin(turn) * radius, exact.cos(turn) * radius) for turn in turns]
        case "pincer":
            flank = width * 0.27
            return [((flank, -flank)[at % 2], -(at // 2) * _GAP) for at in range(count)]
        case "swarm":
            return [(x + random.uniform(-20, 20), random.uniform(-130, 0)) for x in across]
