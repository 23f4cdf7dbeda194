"""The bot: it imagines a short walk in each direction, and takes the one that looks best.

It knows only what a player sees: enemies, shots, warnings, obstacles and loot.
"""

import attrs
import numpy as np
from numpy.typing import NDArray

from prismcade import STEP, Bot, Group, Verb, World, hookimpl

#: Places are complex numbers, x + iy. A walk has a row for each way and a column for each moment.
Places = NDArray[np.complex64]
Costs = NDArray[np.float32]

_PLAN = "geowar:plan"
#: The ticks from seeing to doing: about a person's, so that it is a fair measure of the game.
_REACTION = 12
_COMPASS = np.exp(2j * np.pi * np.arange(12) / 12)
#: It can also push the stick part way. At full tilt, a fast character overshoots every target.
_STROLL = 90
_DELAY = _REACTION * STEP
_MOMENTS = _DELAY + np.array([0.15, 0.35, 0.6, 0.9], np.float32)
_URGENCY = np.array([1, 0.8, 0.5, 0.3], np.float32)
_SIGHT, _NEAREST = 520, 40
_HURT = 0.6


@attrs.frozen(kw_only=True)
class Autoplay(Verb):
    """For a mode with the action `move`: a bot that dodges, gathers loot and picks cards."""

    @hookimpl
    def autoplay(self, world: World, bot: Bot) -> None:
        if world.prompt is not None:
            worth = [_worth(world, option.id, bot) for option in world.prompt.options]
            bot.actions["choose"] = worth.index(max(worth))
            return
        way, planned = bot.memory.get(_PLAN, (0j, 0j))
        if world.tick % _REACTION == 0:
            way = planned
            bot.memory[_PLAN] = way, _best_way(world, way)
        bot.actions["move"] = (way.real, way.imag)


def _worth(world: World, id: str, bot: Bot) -> float:
    """How much it wants a card: healing when hurt, otherwise weapons before items."""
    content, player = world.content(id) if id else None, world.player
    if content is None:
        return 0
    if "heal" in dict(content.verbs):
        return 3 if player.health < player.max_health * 0.45 else 0
    return bot.random.random() + (1.5 if content.kind == "weapon" else 1)


def _best_way(world: World, last: complex) -> complex:
    player = world.player
    here = complex(player.x, player.y)
    tilt = min(0.6, _STROLL / max(1, player.speed))
    ways = np.concatenate([_COMPASS, _COMPASS * tilt, [0]])
    steps = last * _DELAY + ways[:, None] * (_MOMENTS - _DELAY)
    walk = (steps * player.speed).astype(np.complex64)
    horde, bosses = world.group("enemy", "enemy"), world.group("boss", "enemy")
    shots = world.group("projectile", "enemy")
    danger = _obstacles(world, here, walk) + _shots(shots, here, walk, player.radius)
    # While it is healthy it presses in, where its short weapons reach.
    caution = 1.6 - 1.2 * player.health / player.max_health
    danger += caution * _fighters(horde, here, walk, player.radius)
    danger += 3 * _fighters(bosses, here, walk, player.radius)
    goal = _goal(world, here, horde, bosses)
    eagerness = np.concatenate([_COMPASS, _COMPASS * 0.7, [0]])
    wish = eagerness * np.conj(goal / max(abs(goal), 30) + 0.4 * last)
    return complex(ways[(danger @ _URGENCY - wish.real).argmin()])


def _places(group: Group, here: complex) -> Places:
    return (group["x"] + 1j * group["y"] - here).astype(np.complex64)


def _fighters(group: Group, here: complex, walk: Places, size: float) -> Costs | float:
    """Each one is taken to come for the bot, but one that is charging keeps its line."""
    if not len(group):
        return 0
    places = _places(group, here)
    distance = np.abs(places) + 1e6 * group["hidden"]
    near = distance.argsort(kind="stable")[:_NEAREST]
    near = near[distance[near] < _SIGHT]
    pace, charging = np.hypot(group["vx"], group["vy"])[near], group["steered"][near]
    seen = walk[..., None] - places[near]
    if charging.any():
        seen /= np.exp(1j * np.radians(group["angle"][near]))
        seen -= np.clip(seen.real, 0, pace * charging * _MOMENTS[:, None])
    gap = np.abs(seen) - group["radius"][near] - size
    gap -= 0.4 * _MOMENTS[:, None] * pace * (1 - charging)
    closeness: Costs = np.clip(1 - gap / 32, 0, 1.6)
    total: Costs = (closeness**2).sum(axis=2)
    return total


def _shots(shots: Group, here: complex, walk: Places, size: float) -> Costs | float:
    """Shots, and the warnings of those to come: the deeper inside one, the worse."""
    if not len(shots):
        return 0
    velocity = shots["vx"] + 1j * shots["vy"]
    facing = np.exp(1j * np.radians(shots["angle"]))
    # As each one sees it: from its own place at that moment, with its front along the real axis.
    seen = (walk[..., None] - _places(shots, here) - _MOMENTS[:, None] * velocity) / facing
    length, band = shots["length"], shots["width"]
    # A flying shot is smeared over its path between two moments, and a band over its growth.
    smear, growth = np.abs(velocity) * 0.14, shots["speed"] * (band > 0)
    radius = shots["radius"] + growth * (_MOMENTS[:, None] + 0.14)
    distance = np.abs(seen - np.clip(seen.real, -smear, length + smear))
    outside = np.abs(np.angle(seen)) - np.radians(shots["arc"] / 2)
    beside = np.where(shots["arc"] < 360, distance * np.sin(np.clip(outside, -1.5, 1.5)), -1e6)
    gap = np.maximum(distance - radius, beside)
    gap = np.where(band > 0, np.maximum(gap, radius - band - growth * 0.28 - distance), gap)
    # A wide circle may be carried along by its owner, so it gets more room.
    room = np.where(shots["arc"] < 360, 10, 10 + 0.15 * shots["radius"])
    depth = np.maximum(size + room - gap, 0)
    total: Costs = (np.minimum(depth / 4, 4) + depth / 7).sum(axis=2)
    return total


def _obstacles(world: World, here: complex, walk: Places) -> Costs:
    mode, size, ahead = world.mode, world.player.radius, walk + here
    room = np.minimum(
        np.minimum(ahead.real, mode.width - ahead.real),
        np.minimum(ahead.imag, mode.height - ahead.imag),
    )
    cost: Costs = np.maximum(1 - room / 140, 0) ** 2 * 8
    solids = world.group("obstacle")
    solids = solids.where(np.abs(_places(solids, here)) < _SIGHT)
    if len(solids):
        apart, width = walk[..., None] - _places(solids, here), solids["width"]
        across = np.maximum(np.abs(apart.real) - width / 2, 0)
        along = np.maximum(np.abs(apart.imag) - solids["height"] / 2, 0)
        blocked = (np.hypot(across, along) < size - 2 + solids["radius"] * (width == 0)).any(axis=2)
        # A walk gets no further than its first obstacle.
        cost += 5 * np.logical_or.accumulate(blocked, axis=1)
    return cost


def _goal(world: World, here: complex, horde: Group, bosses: Group) -> complex:
    """Where it would go if nothing were in the way: to loot, to a boss, or to the middle."""
    player = world.player
    hurt = player.health < player.max_health * _HURT
    loot, gear = world.group("pickup"), world.group("item")
    gear = gear.where(gear["rank"] == 0)
    places = np.concatenate([_places(group, here) for group in (loot, gear, bosses)])
    if not len(places):
        return complex(world.mode.width / 2, world.mode.height / 2) - here
    worth = np.concatenate(
        [
            # What is drawn larger is worth more.
            np.sqrt(loot["value"].clip(0)) + (loot["radius"] / 7) ** 3,
            np.full(len(gear), 80 if hurt else 10),
            (5 if hurt else 30) * (1 - bosses["hidden"]),
        ]
    )
    pull = worth / (np.abs(places) + 150)
    best = np.argsort(-pull, kind="stable")[:_NEAREST]
    # Fresh gems lie under the front of the crowd. It wants those left behind.
    guards = (np.abs(places[best, None] - _places(horde, here)) < 70).sum(axis=1)
    return complex(places[best[(pull[best] / (1 + guards)).argmax()]])
