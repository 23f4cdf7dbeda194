"""Neo's bot. It has a person's limits: it thinks ten times a second, and turns the wheel a notch
at a time, so that a level it can clear is a fair one."""

import math

import attrs
import numpy as np
from numpy.typing import NDArray

from prismcade import Bot, Entity, Verb, World, exact, hookimpl
from prismcade.plugins.neo.campaign import tactics
from prismcade.plugins.neo.campaign.absorbing import Absorb, absorbs
from prismcade.plugins.neo.campaign.chain import Chain
from prismcade.plugins.neo.campaign.dash import Dash
from prismcade.plugins.neo.rules import hues
from prismcade.plugins.neo.rules.bounds import Bounds
from prismcade.plugins.neo.rules.hues import HUE, RAINBOW
from prismcade.plugins.neo.rules.lookup import foes, in_arena, rule
from prismcade.plugins.neo.rules.rewards import Ultimate
from prismcade.plugins.neo.rules.shackles import shackles_of
from prismcade.plugins.neo.rules.wheel import TARGET

Floats = NDArray[np.float64]
Point = tuple[float, float]

_THINK = 6
#: The seconds that it takes to notice a newcomer.
_SEEN = 1
_REACH, _STAND_OFF, _ABREAST = 520, 290, 240
#: The danger of its best way out at which it dashes.
_CORNERED = 7
_TURNS = np.arange(12) * (math.tau / 12)
#: The stick's x and y: at rest, and all round.
_MOVES = np.array([[0, *exact.cos(_TURNS)], [0, *exact.sin(_TURNS)]])
_EDGES = Bounds(top=20, bottom=20, sides=20)
_AHEAD = np.array([0.08, 0.2, 0.35, 0.55])
_DOUBT = 1 + _AHEAD * 3


@attrs.frozen(kw_only=True)
class Autoplay(Verb):
    """For a mode with Neo's actions: the bot."""

    careless: bool = False
    """It aims, matches colours and dodges as well as ever, but pays no heed to the chain or to
    absorbing, and neither dashes nor casts spells."""

    @hookimpl
    def autoplay(self, world: World, bot: Bot) -> None:
        if world.prompt:
            return
        memory, player = bot.memory, bot.player
        chain = None if self.careless else rule(world, Chain)
        if world.tick % _THINK == 0:
            enemies = [
                it for it in foes(world) if in_arena(it) and not it.hidden and it.age > _SEEN
            ]
            choice = [it for it in enemies if not shackles_of(it)]
            if chain:
                choice = tactics.for_the_chain(player, choice, chain)
                bot.actions["spell"] = tactics.wants_spell(player, enemies)
            target = max(choice, key=lambda it: _urgency(player, it), default=None)
            memory[TARGET] = target
            # Shots of its colour are harmless only if it is going to keep that colour.
            settled = target is None or _matched(player, target)
            absorbing = bool(settled and not self.careless and rule(world, Absorb))
            vantage = tactics.vantage(player, target, enemies) if chain and target else None
            goal = vantage or _goal(player, target)
            memory["neo:move"], danger = _move(player, enemies, goal, absorbing)
            if not self.careless and rule(world, Dash):
                bot.actions["dash"] = danger > _CORNERED and any(memory["neo:move"])
            ultimate = rule(world, Ultimate)
            busy = len(enemies) > 5 or any(it.matches("boss") for it in enemies)
            desperate = player.health < player.max_health * 0.3
            wanted = busy or desperate
            bot.actions["ultimate"] = bool(ultimate and ultimate.ready(player) and wanted)
        bot.actions["move"] = memory.get("neo:move")
        target = memory.get(TARGET)
        if target and target.alive:
            distance, vx, vy = player.distance_to(target), target.vx, target.vy
            flight = min(distance / 640, 70 / (exact.hypot(vx, vy) + 1))
            bot.actions["aim"] = target.x + vx * flight, target.y + vy * flight
            bot.actions["cast"] = distance < _REACH + 80
            if chain and bot.actions["cast"]:
                # The wheel passes other colours on its way, and a stray kill would break the chain.
                matched = _matched(player, target)
                bot.actions["cast"] = matched and not tactics.enough_in_the_air(player, target)


def _matched(player: Entity, enemy: Entity) -> bool:
    return bool(player[RAINBOW]) or hues.apart(player[HUE], enemy[HUE]) < 1


def _urgency(player: Entity, enemy: Entity) -> float:
    distance = player.distance_to(enemy)
    return enemy.y - distance * 0.5 + 130 * _matched(player, enemy) + 200 * (distance < 130)


def _goal(player: Entity, target: Entity | None) -> Point:
    mode, prize = player.world.mode, player.world.nearest(player.x, player.y, "pickup")
    pressed = target is not None and target.y > mode.height * 0.6
    fallen = [it for it in player.world.party if it.alive and it not in player.world.players]
    if fallen:
        return fallen[0].x, fallen[0].y
    if prize and (not pressed or player.distance_to(prize) < 120):
        return prize.x, prize.y
    # Several stand side by side, and so come to pick different targets.
    aside = (player.world.seat_of(player) - (len(player.world.party) + 1) / 2) * _ABREAST
    if target is None:
        return mode.width / 2 + aside, mode.height * 0.65
    return target.x + aside, min(target.y + _STAND_OFF, mode.height - 110)


def _move(
    player: Entity, enemies: list[Entity], goal: Point, absorbing: bool
) -> tuple[Point, float]:
    """Of a few ways to walk, the one that best trades danger against getting to the goal, and how
    dangerous that one is."""
    world, steps = player.world, _MOVES[..., None] * (player.speed * _AHEAD)
    # A row for each way, and a column for each moment.
    across, down = (rule(world, Bounds) or _EDGES).box(world)
    x, y = (player.x + steps[0]).clip(*across), (player.y + steps[1]).clip(*down)
    danger = np.zeros(len(x))
    cost = exact.hypot(x[:, 1] - goal[0], y[:, 1] - goal[1]) / 60
    if not player[RAINBOW]:
        near = world.within(player.x, player.y, 1500, "projectile", "enemy")
        near = [it for it in near[:80] if not (absorbing and absorbs(player, it))]
        threats = [*near, *sorted(enemies, key=player.distance_to)[:12]]
        danger += (_danger(x, y, threats, player.radius) / _DOUBT).sum(axis=1)
    best = (cost + danger).argmin()
    return (float(_MOVES[0, best]), float(_MOVES[1, best])), float(danger[best])


def _danger(x: Floats, y: Floats, threats: list[Entity], radius: float) -> Floats:
    danger = np.zeros(x.shape)
    discs = []
    for it in threats:
        if it.content.shape in ("beam", "arc"):
            danger += _fear(_gap(it, x - it.x, y - it.y) - radius)
        else:
            berth = 110 if it.matches("lethal") else 25 if it.role == "fighter" else 0
            discs.append((it.x, it.y, it.vx, it.vy, it.radius + berth + radius))
    if discs:
        at_x, at_y, vx, vy, radii = np.array(discs).T[..., None, None]
        apart = exact.hypot(x - (at_x + vx * _AHEAD), y - (at_y + vy * _AHEAD))
        danger += _fear(apart - radii).sum(axis=0)
    return danger


def _gap(zone: Entity, x: Floats, y: Floats) -> Floats:
    """How far outside a beam or an arc some places are, which are measured from its origin."""
    turn = math.radians(zone.angle)
    cos, sin = exact.cos(turn), exact.sin(turn)
    ahead, aside = x * cos + y * sin, y * cos - x * sin
    if zone.content.shape == "beam":
        ahead = ahead - ahead.clip(0, zone.length)
    distance = exact.hypot(ahead, aside)
    gap: Floats = distance - zone.radius
    if zone.content.shape == "beam":
        return gap
    if zone.width:
        gap = abs(gap - zone.speed * _AHEAD) - zone.width
    if zone.arc < 360:
        off = abs(exact.atan2(aside, ahead)) - math.radians(zone.arc / 2)
        gap = np.maximum(gap, off * distance)
    return gap


def _fear(gap: Floats) -> Floats:
    """Rises steeply over the last pixels, and goes on rising inside, so that there is a way out."""
    inside = np.minimum(6 - gap / 12, 26)
    fear: Floats = np.maximum(np.minimum(inside, 6 - gap * (6 / 26)), 0)
    return fear
