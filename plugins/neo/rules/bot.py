"""Neo's bot. It has a person's limits: it thinks ten times a second, and turns the wheel a notch
at a time, so that a level it can clear is a fair one."""

import math

import attrs
import numpy as np
from numpy.typing import NDArray

from prismcade import Bot, Entity, Verb, World, exact, hookimpl
from prismcade.plugins.neo.rules import hues
from prismcade.plugins.neo.rules.hues import HUE, RAINBOW
from prismcade.plugins.neo.rules.lookup import foes, in_arena, rule
from prismcade.plugins.neo.rules.rewards import Ultimate
from prismcade.plugins.neo.rules.wheel import TARGET

Floats = NDArray[np.float64]
Point = tuple[float, float]

_THINK = 6
#: The seconds that it takes to notice a newcomer.
_SEEN = 1
_REACH, _STAND_OFF = 520, 290
_TURNS = np.arange(12) * (math.tau / 12)
#: The stick's x and y: at rest, and all round.
_MOVES = np.array([[0, *exact.cos(_TURNS)], [0, *exact.sin(_TURNS)]])
_AHEAD = np.array([0.08, 0.2, 0.35, 0.55])


@attrs.frozen(kw_only=True)
class Autoplay(Verb):
    """For a mode with Neo's actions: the bot."""

    @hookimpl
    def autoplay(self, world: World, bot: Bot) -> None:
        if world.prompt:
            return
        memory, player = bot.memory, bot.player
        if world.tick % _THINK == 0:
            enemies = [
                it for it in foes(world) if in_arena(it) and not it.hidden and it.age > _SEEN
            ]
            target = max(enemies, key=lambda it: _urgency(player, it), default=None)
            memory[TARGET] = target
            memory["neo:move"] = _move(player, enemies, _goal(player, target))
            ultimate = rule(world, Ultimate)
            busy = len(enemies) > 5 or any(it.matches("boss") for it in enemies)
            desperate = player.health < player.max_health * 0.3
            wanted = busy or desperate
            bot.actions["ultimate"] = bool(ultimate and ultimate.ready(player) and wanted)
        bot.actions["move"] = memory.get("neo:move")
        target = memory.get(TARGET)
        if target and target.alive:
            flight = min(
                player.distance_to(target) / 640, 70 / (exact.hypot(target.vx, target.vy) + 1)
            )
            bot.actions["aim"] = target.x + target.vx * flight, target.y + target.vy * flight
            bot.actions["cast"] = player.distance_to(target) < _REACH + 80


def _urgency(player: Entity, enemy: Entity) -> float:
    matched = player[RAINBOW] or hues.apart(player[HUE], enemy[HUE]) < 1
    distance = player.distance_to(enemy)
    return enemy.y - distance * 0.5 + 130 * bool(matched) + 200 * (distance < 130)


def _goal(player: Entity, target: Entity | None) -> Point:
    mode, prize = player.world.mode, player.world.nearest(player.x, player.y, "pickup")
    pressed = target is not None and target.y > mode.height * 0.6
    if prize and (not pressed or player.distance_to(prize) < 120):
        return prize.x, prize.y
    if target is None:
        return mode.width / 2, mode.height * 0.65
    return target.x, min(target.y + _STAND_OFF, mode.height - 110)


def _move(player: Entity, enemies: list[Entity], goal: Point) -> Point:
    """Of a few ways to walk, the one that best trades danger against getting to the goal."""
    world, steps = player.world, _MOVES[..., None] * (player.speed * _AHEAD)
    # A row for each way, and a column for each moment.
    x = (player.x + steps[0]).clip(20, world.mode.width - 20)
    y = (player.y + steps[1]).clip(20, world.mode.height - 20)
    cost = exact.hypot(x[:, 1] - goal[0], y[:, 1] - goal[1]) / 60
    if not player[RAINBOW]:
        near = world.within(player.x, player.y, 1500, "projectile", "enemy")
        threats = [*near[:80], *sorted(enemies, key=player.distance_to)[:12]]
        cost += (_danger(x, y, threats, player.radius) / (1 + _AHEAD * 3)).sum(axis=1)
    best = cost.argmin()
    return float(_MOVES[0, best]), float(_MOVES[1, best])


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
