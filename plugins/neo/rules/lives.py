"""Lives, and the bottom edge that the player defends."""

from typing import Annotated

import attrs
import numpy as np

from prismcade import (
    STEP,
    Amount,
    Attack,
    Canvas,
    Death,
    Group,
    Pixels,
    Range,
    Seconds,
    Verb,
    World,
    hookimpl,
    only,
)

LIVES = "neo:lives"
_LEAKED_AT, _USHERING = "neo:leaked_at", "neo:ushering"
#: Enemies this close to the bottom are marked on it.
_ALARM = 230
_USHER_SPEED = 120


@attrs.frozen(kw_only=True)
class Lives(Verb):
    """For a mode: empty health costs a life, and the run ends with the last one.

    A hit from anything with the tag `lethal` costs a whole life.
    """

    count: Annotated[int, Range(1, 99)] = 3
    """How many the player starts with."""
    safety: Seconds = 2
    """How long nothing can hurt the player after losing one."""
    clears: Pixels = 320
    """Hostile shots this close vanish when one is lost."""

    @hookimpl
    def start(self, world: World) -> None:
        for player in world.players:
            player[LIVES] = self.count

    @hookimpl(tryfirst=True)
    @only("lethal")
    def attack(self, world: World, event: Attack) -> None:
        if event.source and event.source.matches("lethal") and event.target in world.players:
            # Far more than all health, so that neither armor nor an easy setting softens it.
            event.amount = event.target.max_health * 1e4

    @hookimpl(trylast=True)
    @only("character")
    def death(self, world: World, event: Death) -> None:
        player = event.entity
        if player not in world.players or event.cancelled:
            return
        player[LIVES] -= 1
        world.effect("shake", size=0.9)
        world.effect("burst", player.x, player.y, 90, "#ffffff")
        if player[LIVES] <= 0:
            if (
                world.state.get(_LEAKED_AT) == world.tick
                and event.source is None
                and world.players == [player]
            ):
                world.lose("Manatopia was overrun")
            return
        event.cancel()
        player.health = player.max_health
        player.protect(self.safety)
        for shot in world.within(player.x, player.y, self.clears, team="enemy"):
            if shot.role == "shot" and (shot.vx or shot.vy):
                shot.remove()
        world.effect("ripple", player.x, player.y, self.clears, "#ffffff")
        world.effect("flash", size=0.5, color="#ff3050")
        world.sound("neo:life_lost_sound")
        left = int(player[LIVES])
        world.notice("Last life" if left == 1 else f"{left} lives left", "#ff7088", 1.6)


@attrs.frozen(kw_only=True)
class Bottom(Verb):
    """For a mode: an enemy that reaches the bottom edge leaves, and costs every player health.

    Enemies with `neo:descend` make for it. A boss never leaves.
    """

    damage: Amount = 8
    """What each one costs."""

    @hookimpl
    def start(self, world: World) -> None:
        for player in world.players:
            player.y = world.mode.height * 0.78

    def update(self, world: World, group: Group) -> None:
        if world.tick % 20 == 0 or world.state.get(_USHERING):
            world.state[_USHERING] = _usher(world)
        bottom, enemies = world.mode.height, world.group("enemy", "enemy")
        for enemy in enemies.where(enemies["y"] >= bottom):
            if enemy.vy <= 0 or enemy.age < 0.1:
                # It was pushed, or called up beyond the edge: that is not getting through.
                enemy.y = bottom - 1
                continue
            enemy.remove()
            world.state[_LEAKED_AT] = world.tick
            # Steady, or the blink after one leak would let a whole row through for nothing.
            for player in world.players:
                world.hurt(player, self.damage, steady=True)
            world.effect("burst", enemy.x, bottom, 50, enemy.content.color)
            world.effect("ripple", enemy.x, bottom, 170, "#ff3050")
            world.effect("shake", size=0.35)
            world.sound("neo:leak_sound")

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        width, bottom, pen = world.mode.width, world.mode.height, canvas.below
        hurt = world.tick - world.state.get(_LEAKED_AT, -60) < 30
        color = "#ff3050" if hurt else "#8fa4ff"
        for height, alpha in ((26, "14"), (13, "22"), (4, "ff")):
            pen.rect(0, bottom - height, width, height, color + alpha)
        enemies = world.group("enemy", "enemy")
        close = enemies.where((enemies["y"] > bottom - _ALARM) & (enemies["vy"] > 0))
        for x, y in zip(close["x"][:40].tolist(), close["y"][:40].tolist(), strict=True):
            size = 8 + 14 * min(1, 1 - (bottom - y) / _ALARM)
            pen.rect(x - size * 2.5, bottom - 5, size * 5, 5, "#ff3050")
            tip = [(x - size, bottom - 9 - size), (x + size, bottom - 9 - size), (x, bottom - 7)]
            pen.polygon(tip, "#ff3050cc")


def _usher(world: World) -> bool:
    """Keep enemies within reach: one that stayed out of sight would hold a level up for ever.

    Says whether any is still on its way in.
    """
    busy = False
    for kind in ("enemy", "boss"):
        enemies = world.group(kind, "enemy")
        x, y, vy = enemies["x"], enemies["y"], enemies["vy"]
        if (outside := (x < 0) | (x > world.mode.width)).any():
            enemies.where(outside)["x"] = x[outside].clip(0, world.mode.width)
            busy = True
        if kind == "boss" and (sunk := y > world.mode.height).any():
            enemies.where(sunk)["y"] = world.mode.height
            busy = True
        still = (vy == 0) & (enemies["vx"] == 0) & (enemies["steered"] == 0)
        if (stalled := (vy <= 0) & (y < np.where(still, 140, 0))).any():
            for enemy in enemies.where(stalled):
                enemy.y += _USHER_SPEED * STEP * world.ratio(enemy, "speed")
            busy = True
    return busy
