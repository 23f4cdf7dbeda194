"""Where the bot steers: as a person would, or by the generator's own knowledge of the way."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import takewhile
from typing import Annotated, NamedTuple

import attrs

from prismcade import Bot, Pixels, Range, Share, World, exact
from prismcade.plugins.runner import track
from prismcade.plugins.runner.course import Row
from prismcade.plugins.runner.hues import Piece, Slots
from prismcade.plugins.runner.race import hue_named, race_of, runner_of

#: How many rows a person thinks through.
_DEPTH = 3
#: How widely reaction times spread: one in 40 is twice the usual.
_SPREAD = 0.35
_DEATH = -1000


@attrs.frozen(kw_only=True)
class Skill:
    """How well the bot plays. It sees only the screen, and attends to one row at a time."""

    reaction: Annotated[float, Range(0, 5)] = 0.25
    """The usual seconds from turning to a row, or seeing it change, to steering for it."""
    aim: Pixels = 8
    """How far from a lane's middle it tends to stop. Sliding rows, wind and ice add to that."""
    blunders: Share = 0.002
    """The share of rows at which it takes any lane, whatever its colour."""
    greed: Share = 0.6
    """The share of prizes that it goes for."""
    perfect: bool = False
    """Read the safe lane from the course, at once and without error. It never dies."""


def perfect_aim(world: World, bot: Bot) -> float | None:
    race, x = race_of(world), bot.player.x
    if not (race.course and race.course.rows):
        return None
    lanes = map(track.lane_x, race.course.rows[0].ways(runner_of(bot.player).slots))
    return min(lanes, key=lambda middle: abs(middle - x), default=x)


class _Glance(NamedTuple):
    """The row that has the bot's attention."""

    row: Row
    pieces: tuple[Piece | None, ...]
    acts_at: float


def person_aim(world: World, bot: Bot, skill: Skill) -> float | None:
    race, memory = race_of(world), bot.memory
    rows = list(race.course.rows if race.course else ())
    # The eyes move on as a row is reached, but the hands wait until it has gone by.
    passing = bool(rows) and rows[0].at - race.distance < rows[0].depth / 2 + bot.player.radius
    seen = list(
        takewhile(
            lambda it: it.at - race.distance < min(track.RUNNER_Y, it.lit_from),
            rows[passing : passing + _DEPTH],
        )
    )
    if seen:
        glance, pieces = memory.get("glance"), seen[0].seen_from(seen[0].at - race.distance)
        if glance is None or glance.row is not seen[0] or glance.pieces != pieces:
            delay = skill.reaction * exact.exp(_SPREAD * _bell(bot))
            glance = memory["glance"] = _Glance(seen[0], pieces, world.time + delay)
        if world.time >= glance.acts_at and not passing and memory.get("decided") is not glance:
            memory["decided"], memory["aim"] = glance, _decide(world, bot, skill, seen)
    aim: float | None = memory.get("aim")
    # A gust carries it off for as long as it takes to notice.
    return aim and aim + race.weather.gust(race.distance) * skill.reaction / 3


def _decide(world: World, bot: Bot, skill: Skill, seen: Sequence[Row]) -> float:
    race, player, row = race_of(world), bot.player, seen[0]
    sights = [it.seen_from(it.at - race.distance) for it in seen]
    wanted = [hue.primaries for id in race.next_hues if (hue := hue_named(world, id))]
    slots, greedy = runner_of(player).slots, bot.random.random() < skill.greed
    left = (row.at - race.distance - row.depth / 2 - player.radius) / max(race.speed, 1)
    reach = (left - 2 * race.weather.slip) * (player.speed - race.weather.wind)

    def worth(lane: int) -> float:
        way = abs(track.lane_x(lane) - player.x)
        prize = 3 * (greedy and row.prizes[lane] is not None and way < reach)
        outlook = _outlook(world, slots, sights[0][lane], sights[1:], wanted)
        return outlook + prize - way / track.WIDTH - 300 * (way > reach + track.LANE / 2)

    lane = max(range(track.LANES), key=worth)
    if bot.random.random() < skill.blunders:
        lane = bot.random.randrange(track.LANES)
    unsteady = 1 + abs(row.drift) + 3 * race.weather.slip
    return track.lane_x(lane) + _bell(bot) * skill.aim * unsteady


def _outlook(
    world: World,
    slots: Slots,
    piece: Piece | None,
    rows: Sequence[Sequence[Piece | None]],
    wanted: Sequence[Sequence[str]],
) -> float:
    """How well it may end to run through a piece, by the rows in sight and then by the sign."""
    useful = 0
    if piece and (hue := hue_named(world, piece.hue)):
        if piece.role == "pickup":
            slots, useful = slots.take(hue.id), 1 if any(hue.id in it for it in wanted) else -1
        elif not slots.passes(hue.primaries):
            return _DEATH
    if rows:
        after = (_outlook(world, slots, it, rows[1:], wanted) for it in dict.fromkeys(rows[0]))
        return useful + max(after)
    return useful + max(
        (10 * slots.passes(it) + 10 * (slots.first in it) for it in wanted), default=0
    )


def _bell(bot: Bot) -> float:
    """About a standard normal draw."""
    return (math.fsum(bot.random.random() for _ in range(6)) - 3) * 1.414
