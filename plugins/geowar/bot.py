"""The bot: it imagines a short walk in each direction, and takes the one that looks best.

It knows only what a player sees: enemies, shots, warnings, obstacles, walls and loot.
"""

import math
from typing import Any, NamedTuple

import attrs
import numpy as np
from numpy.typing import NDArray

from prismcade import STEP, Bot, Entity, Group, Verb, World, exact, hookimpl
from prismcade.plugins.geowar.picks import choose

Floats = NDArray[Any]
Way = tuple[float, float]


class _Walks(NamedTuple):
    """Where each walk leads: a row for each way and a column for each moment. The last axis is
    left free for whatever it is compared with."""

    x: Floats
    y: Floats


_PLAN = "geowar:plan"
#: The ticks from seeing to doing: about a person's, so that it is a fair measure of the game.
_REACTION = 12
_TURNS = np.arange(12) * (math.tau / 12)
_COMPASS = np.array([exact.cos(_TURNS), exact.sin(_TURNS)])
#: It can also push the stick part way. At full tilt, a fast character overshoots every target.
_STROLL = 90
_DELAY = _REACTION * STEP
_MOMENTS = _DELAY + np.array([[0.15], [0.35], [0.6], [0.9]])
_URGENCY = np.array([1, 0.8, 0.5, 0.3])
_SIGHT, _NEAREST = 520, 40
_HURT, _STUCK = 0.6, 0.6


@attrs.frozen(kw_only=True)
class Autoplay(Verb):
    """For a mode with the action `move`: a bot that dodges, gathers loot and picks cards."""

    @hookimpl
    def autoplay(self, world: World, bot: Bot) -> None:
        if world.prompt is not None:
            choose(world, bot)
            return
        way, planned = bot.memory.get(_PLAN, ((0.0, 0.0), (0.0, 0.0)))
        if world.tick % _REACTION == 0:
            way = planned
            bot.memory[_PLAN] = way, _best_way(world, bot.player, way)
        bot.actions["move"] = way


def _ways(tilt: float) -> Floats:
    """The stick's x and y: all round at full tilt, all round at a lesser one, and at rest."""
    return np.concatenate([_COMPASS, _COMPASS * tilt, [[0], [0]]], axis=1)


def _best_way(world: World, player: Entity, last: Way) -> Way:
    speed, size = player.speed, player.radius
    ways = _ways(min(0.6, _STROLL / max(1, speed)))
    steps = ways[:, :, None, None] * ((_MOMENTS - _DELAY) * speed)
    drift = last[0] * _DELAY * speed, last[1] * _DELAY * speed
    start = player.x + drift[0], player.y + drift[1]
    if world.has_walls:
        start = _slid(world, player, *drift)
        steps, blocked = _up_to_walls(world, start, steps, size / 2)
    walks = _Walks(steps[0] + start[0], steps[1] + start[1])
    horde, bosses = world.group("enemy", "enemy"), world.group("boss", "enemy")
    shots = world.group("projectile", "enemy")
    danger = _obstacles(world, player, walks) + _shots(shots, walks, size)
    # While it is healthy it presses in, where its short weapons reach.
    caution = 1.6 - 1.2 * player.health / player.max_health
    danger += caution * _fighters(horde, player, walks)
    danger += 3 * _fighters(bosses, player, walks)
    x, y = _goal(world, player, horde, bosses)
    if world.has_walls:
        danger += blocked
        x, y = _round_walls(world, start, (player.x + x, player.y + y), size)
    far, eagerness = max(exact.hypot(x, y), 30), _ways(0.7)
    wish = eagerness[0] * (x / far + 0.4 * last[0]) + eagerness[1] * (y / far + 0.4 * last[1])
    best = ((danger * _URGENCY).sum(axis=1) - wish).argmin()
    return float(ways[0, best]), float(ways[1, best])


def _round_walls(world: World, start: Way, goal: Way, size: float) -> Way:
    """The way to the next corner that it has not all but reached."""
    for corner in world.find_path(*start, *goal, size) or [goal]:
        x, y = corner[0] - start[0], corner[1] - start[1]
        if exact.hypot(x, y) > size:
            break
    return x, y


def _slid(world: World, player: Entity, dx: float, dy: float) -> Way:
    """About where a move ends that slides along walls."""
    x, y = player.x, player.y
    for _ in range(3):
        x += dx / 3 * world.free_share(x, y, dx / 3, 0, player.radius)
        y += dy / 3 * world.free_share(x, y, 0, dy / 3, player.radius)
    return x, y


def _up_to_walls(world: World, start: Way, steps: Floats, size: float) -> tuple[Floats, Floats]:
    """The walks as far as they get, and the cost of the time that each then stands still."""
    free = [world.free_share(*start, dx, dy, size) for dx, dy in steps[:, :, -1, 0].T.tolist()]
    spans = _MOMENTS - _DELAY
    shares = np.minimum(np.array(free)[:, None, None] * (spans[-1] / spans), 1)
    return steps * shares, (1 - shares[..., 0]) * _STUCK


def _distances(group: Group, player: Entity) -> Floats:
    return exact.hypot(group["x"] - player.x, group["y"] - player.y)


def _facing(x: Floats, y: Floats, angle: Floats) -> tuple[Floats, Floats]:
    """How far ahead and how far aside places are, for things that face along some angles."""
    turn = np.radians(angle)
    cos, sin = exact.cos(turn), exact.sin(turn)
    return x * cos + y * sin, y * cos - x * sin


def _within(values: Floats, low: Floats | float, high: Floats | float) -> Floats:
    """As `np.clip`, which takes several times as long on a small array."""
    held: Floats = np.minimum(np.maximum(values, low), high)
    return held


def _fighters(group: Group, player: Entity, walks: _Walks) -> Floats | float:
    """Each one is taken to come for the bot, but one that is charging keeps its line."""
    if not len(group):
        return 0
    distance = _distances(group, player) + 1e6 * group["hidden"]
    near = distance.argsort(kind="stable")[:_NEAREST]
    near = near[distance[near] < _SIGHT]
    reach = exact.hypot(group["vx"][near], group["vy"][near]) * _MOMENTS
    charging = group["steered"][near]
    x, y = walks.x - group["x"][near], walks.y - group["y"][near]
    if charging.any():
        x, y = _facing(x, y, group["angle"][near])
        x -= _within(x, 0, reach * charging)
    berth = group["radius"][near] + (player.radius + 32) + 0.4 * reach * (1 - charging)
    closeness = _within(berth - exact.hypot(x, y), 0, 1.6 * 32)
    total: Floats = (closeness * closeness).sum(axis=2) / (32 * 32)
    return total


def _shots(shots: Group, walks: _Walks, size: float) -> Floats | float:
    """Shots, and the warnings of those to come: the deeper inside one, the worse."""
    if not len(shots):
        return 0
    vx, vy, arc, band = shots["vx"], shots["vy"], shots["arc"], shots["width"]
    # As each one sees it, from its own place at that moment.
    x, y = walks.x - (shots["x"] + _MOMENTS * vx), walks.y - (shots["y"] + _MOMENTS * vy)
    ahead, aside = _facing(x, y, shots["angle"])
    # A flying shot is smeared over its path between two moments, and a band over its growth.
    smear, growth = exact.hypot(vx, vy) * 0.14, shots["speed"] * (band > 0)
    radius = shots["radius"] + growth * (_MOMENTS + 0.14)
    distance = exact.hypot(ahead - _within(ahead, -smear, shots["length"] + smear), aside)
    gap = distance - radius
    if (wedge := arc < 360).any():
        off = np.abs(exact.atan2(aside[..., wedge], ahead[..., wedge])) - np.radians(arc[wedge] / 2)
        beside = distance[..., wedge] * exact.sin(_within(off, -1.5, 1.5))
        gap[..., wedge] = np.maximum(gap[..., wedge], beside)
    gap = np.where(band > 0, np.maximum(gap, radius - band - growth * 0.28 - distance), gap)
    # A wide circle may be carried along by its owner, so it gets more room.
    room = np.where(wedge, 10, 10 + 0.15 * shots["radius"])
    depth = np.maximum(size + room - gap, 0)
    total: Floats = (np.minimum(depth / 4, 4) + depth / 7).sum(axis=2)
    return total


def _obstacles(world: World, player: Entity, walks: _Walks) -> Floats:
    mode, (x, y) = world.mode, walks
    room = np.minimum(np.minimum(x, mode.width - x), np.minimum(y, mode.height - y))
    cost: Floats = np.square(np.maximum(1 - room[..., 0] / 140, 0)) * 8
    solids = world.group("obstacle")
    solids = solids.where(_distances(solids, player) < _SIGHT)
    if len(solids):
        width = solids["width"]
        across = np.maximum(np.abs(x - solids["x"]) - width / 2, 0)
        along = np.maximum(np.abs(y - solids["y"]) - solids["height"] / 2, 0)
        touch = player.radius - 2 + solids["radius"] * (width == 0)
        blocked = (exact.hypot(across, along) < touch).any(axis=2)
        # A walk gets no further than its first obstacle.
        cost += 5 * np.logical_or.accumulate(blocked, axis=1)
    return cost


def _goal(world: World, player: Entity, horde: Group, bosses: Group) -> Way:
    """The way that it would go if nothing were there: to a fallen friend, loot, a shrine or a great
    foe, or to the middle."""
    if fallen := [it for it in world.party if it.alive and it not in world.players]:
        friend = min(fallen, key=player.distance_to)
        return friend.x - player.x, friend.y - player.y
    hurt = player.health < player.max_health * _HURT
    loot, gear = world.group("pickup"), world.group("item")
    gear = gear.where(gear["rank"] == 0)
    shrines, elites = world.group("prismcade:landmark", "neutral"), world.group("prismcade:elite")
    shrines = shrines.where(shrines["hidden"] == 0)
    prizes = loot, gear, bosses, shrines, elites
    x, y = (np.concatenate([group[axis] for group in prizes]) for axis in "xy")
    if not len(x):
        middle = world.mode.width / 2, world.mode.height / 2
        middle = world.free_place(*middle) if world.has_walls else middle
        return middle[0] - player.x, middle[1] - player.y
    bulk = loot["radius"] / 7
    worth = np.concatenate(
        [
            # What is drawn larger is worth more.
            np.sqrt(np.maximum(loot["value"], 0)) + bulk * bulk * bulk,
            np.full(len(gear), 80 if hurt else 10),
            (5 if hurt else 30) * (1 - bosses["hidden"]),
            np.full(len(shrines), 20),
            np.full(len(elites), 1 if hurt else 10),
        ]
    )
    pull = worth / (exact.hypot(x - player.x, y - player.y) + 150)
    best = np.argsort(-pull, kind="stable")[:_NEAREST]
    # Fresh gems lie under the front of the crowd. It wants those left behind.
    dx, dy = x[best, None] - horde["x"], y[best, None] - horde["y"]
    guards = (dx * dx + dy * dy < 70 * 70).sum(axis=1)
    chosen = best[(pull[best] / (1 + guards)).argmax()]
    return float(x[chosen]) - player.x, float(y[chosen]) - player.y
