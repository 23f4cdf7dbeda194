"""The bottom edge that the players defend."""

import attrs
import numpy as np

from prismcade import STEP, Amount, Canvas, Group, Verb, World, hookimpl

LEAKED_AT, _USHERING = "neo:leaked_at", "neo:ushering"
#: Enemies this close to the bottom are marked on it.
_ALARM = 230
_USHER_SPEED = 120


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
        if max(enemies["y"].tolist(), default=0) < bottom:
            return
        for enemy in enemies.where(enemies["y"] >= bottom):
            if enemy.vy <= 0 or enemy.age < 0.1:
                # It was pushed, or called up beyond the edge: that is not getting through.
                enemy.y = bottom - 1
                continue
            event = world.emit("neo:escaped", enemy=enemy, damage=self.damage)
            enemy.remove()
            if event.cancelled:
                continue
            world.state[LEAKED_AT] = world.tick
            # Steady, or the blink after one leak would let a whole row through for nothing.
            for player in world.players:
                world.hurt(player, max(0, event.damage), steady=True)
            world.effect("burst", enemy.x, bottom, 50, enemy.content.color)
            world.effect("ripple", enemy.x, bottom, 170, "#ff3050")
            world.effect("shake", size=0.35)
            world.sound("neo:leak_sound")

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        width, bottom, pen = world.mode.width, world.mode.height, canvas.below
        hurt = world.tick - world.state.get(LEAKED_AT, -60) < 30
        color = "#ffb0ba" if hurt else "#8fa4ff"
        for height, alpha in ((26, "14"), (13, "22"), (4, "ff")):
            pen.rect(0, bottom - height, width, height, color + alpha)
        enemies = world.group("enemy", "enemy")
        close = enemies.where((enemies["y"] > bottom - _ALARM) & (enemies["vy"] > 0))
        for x, y in zip(close["x"][:40].tolist(), close["y"][:40].tolist(), strict=True):
            size = 8 + 14 * min(1, 1 - (bottom - y) / _ALARM)
            pen.rect(x - size * 2.5, bottom - 5, size * 5, 5, "#ff8c9e")
            tip = [(x - size, bottom - 9 - size), (x + size, bottom - 9 - size), (x, bottom - 7)]
            pen.polygon(tip, "#ff3050cc")
            pen.polygon(tip, "#ffffff", 1.5)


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
