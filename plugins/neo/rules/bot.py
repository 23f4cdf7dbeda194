"""Neo's bot. It has a person's limits: it thinks ten times a second, and turns the wheel a notch
at a time, so that a level it can clear is a fair one."""

import math

import attrs
import numpy as np
from numpy.typing import NDArray

from prismcade import Bot, Entity, Verb, World, hookimpl
from prismcade.plugins.neo.rules import hues
from prismcade.plugins.neo.rules.hues import HUE, RAINBOW
from prismcade.plugins.neo.rules.lookup import foes, in_arena, rule
from prismcade.plugins.neo.rules.rewards import Ultimate
from prismcade.plugins.neo.rules.wheel import TARGET

Places = NDArray[np.complex128]
"""Places and velocities, as x + yj."""

_THINK = 6
#: The seconds that it takes to notice a newcomer.
_SEEN = 1
_REACH, _STAND_OFF = 520, 290
_MOVES = np.array([0, *np.exp(1j * np.arange(12) * math.tau / 12)])
_AHEAD = np.array([0.08, 0.2, 0.35, 0.55])


@attrs.frozen(kw_only=True)
class Autoplay(Verb):
    """For a mode with Neo's actions: the bot."""

    @hookimpl
    def autoplay(self, world: World, bot: Bot) -> None:
        if world.prompt:
            return
        memory, player = bot.memory, world.player
        if world.tick % _THINK == 0:
            enemies = [
                it for it in foes(world) if in_arena(it) and not it.hidden and it.age > _SEEN
            ]
            target = max(enemies, key=lambda it: _urgency(player, it), default=None)
            memory[TARGET] = target
            memory["neo:move"] = _move(world, enemies, _goal(world, target))
            ultimate = rule(world, Ultimate)
            busy = len(enemies) > 5 or any(it.matches("boss") for it in enemies)
            desperate = player.health < player.max_health * 0.3
            wanted = busy or desperate
            bot.actions["ultimate"] = bool(ultimate and ultimate.ready(world) and wanted)
        bot.actions["move"] = memory.get("neo:move")
        target = memory.get(TARGET)
        if target and target.alive:
            flight = min(
                player.distance_to(target) / 640, 70 / (math.hypot(target.vx, target.vy) + 1)
            )
            bot.actions["aim"] = target.x + target.vx * flight, target.y + target.vy * flight
            bot.actions["cast"] = player.distance_to(target) < _REACH + 80


def _urgency(player: Entity, enemy: Entity) -> float:
    matched = player[RAINBOW] or hues.apart(player[HUE], enemy[HUE]) < 1
    distance = player.distance_to(enemy)
    return enemy.y - distance * 0.5 + 130 * bool(matched) + 200 * (distance < 130)


def _goal(world: World, target: Entity | None) -> complex:
    player, mode = world.player, world.mode
    prize = world.nearest(player.x, player.y, "pickup")
    pressed = target is not None and target.y > mode.height * 0.6
    if prize and (not pressed or player.distance_to(prize) < 120):
        return complex(prize.x, prize.y)
    if target is None:
        return complex(mode.width / 2, mode.height * 0.65)
    return complex(target.x, min(target.y + _STAND_OFF, mode.height - 110))


def _move(world: World, enemies: list[Entity], goal: complex) -> tuple[float, float]:
    """Of a few ways to walk, the one that best trades danger against getting to the goal."""
    player, mode = world.player, world.mode
    paths = complex(player.x, player.y) + _MOVES[:, None] * player.speed * _AHEAD
    paths = paths.real.clip(20, mode.width - 20) + 1j * paths.imag.clip(20, mode.height - 20)
    cost = abs(paths[:, 1] - goal) / 60
    if not player[RAINBOW]:
        near = world.within(player.x, player.y, 1500, "projectile", "enemy")
        threats = [*near[:80], *sorted(enemies, key=player.distance_to)[:12]]
        cost += (_danger(paths, threats, player.radius) / (1 + _AHEAD * 3)).sum(axis=1)
    best = _MOVES[cost.argmin()]
    return float(best.real), float(best.imag)


def _danger(paths: Places, threats: list[Entity], radius: float) -> NDArray[np.float64]:
    danger = np.zeros(paths.shape)
    discs = []
    for it in threats:
        place, facing = complex(it.x, it.y), 1j ** (it.angle / 90)
        if it.content.shape == "beam":
            local = (paths - place) / facing
            gap = abs(local - local.real.clip(0, it.length)) - it.radius
        elif it.content.shape == "arc":
            local = (paths - place) / facing
            gap = abs(local) - it.radius - (it.speed * _AHEAD if it.width else 0)
            gap = abs(gap) - it.width if it.width else gap
            aside = (abs(np.angle(local)) - math.radians(it.arc / 2)) * abs(local)
            gap = np.maximum(gap, aside) if it.arc < 360 else gap
        else:
            berth = 110 if it.matches("lethal") else 25 if it.role == "fighter" else 0
            discs.append((place, complex(it.vx, it.vy), it.radius + berth))
            continue
        danger += _fear(gap - radius)
    if discs:
        places, velocities, radii = (np.array(it)[:, None, None] for it in zip(*discs, strict=True))
        danger += _fear(abs(paths - places - velocities * _AHEAD) - radii - radius).sum(axis=0)
    return danger


def _fear(gap: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rises steeply over the last pixels, and goes on rising inside, so that there is a way out."""
    return np.interp(gap, (-240, 0, 26), (26, 6, 0))
