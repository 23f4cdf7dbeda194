"""The rule that the game is named for: only its own colour hurts an enemy."""

from typing import Annotated

import attrs
import numpy as np

from prismcade import Attack, Canvas, Entity, Lint, Range, Ref, Verb, World, exact, hookimpl
from prismcade.plugins.neo.rules import hues
from prismcade.plugins.neo.rules.hues import ALSO, COMING, HUE, PALETTE, RAINBOW, STOCK, Hue
from prismcade.plugins.neo.rules.lookup import is_foe, player_behind

#: In a horde, those nearest to the player get a symbol.
_MARKED = 250


@attrs.frozen(kw_only=True)
class Match(Verb):
    """For a mode: the player's side hurts only enemies of its own colour.

    An enemy counts as the hue nearest to its `color`. A shot keeps the colour that it was fired
    with; whatever stays with the player, such as a blade or a beam, has the player's.
    """

    hues: tuple[Annotated[str, Ref("hue", needed=False)], ...] = STOCK
    """The colours that enemies come in."""
    tolerance: Annotated[float, Range(0, 180)] = 25
    """How many degrees of hue two colours may be apart and still match."""

    def lint(self, check: Lint) -> None:
        owners: dict[str, str] = {}
        for hue in (it for it in map(check.content.get, self.hues) if isinstance(it, Hue)):
            if (owner := owners.setdefault(hue.sprite, hue.id)) != hue.id:
                for id in (hue.id, owner):
                    check.warn("sprite", f"{hue.id} has the same symbol as {owner}.", id)

    def _palette(self, world: World) -> list[Hue]:
        # The player, and what it starts with, is spawned before the `start` hook.
        if PALETTE not in world.state:
            found = (it for it in map(world.content, self.hues) if isinstance(it, Hue))
            world.state[PALETTE] = sorted(set(found), key=lambda hue: (hue.degrees, hue.id))
        palette: list[Hue] = world.state[PALETTE]
        return palette

    @hookimpl(tryfirst=True)
    def start(self, world: World) -> None:
        if palette := self._palette(world):
            for player in world.players:
                player[HUE] = palette[0].degrees

    @hookimpl
    def spawn(self, world: World, entity: Entity) -> None:
        if not (palette := self._palette(world)):
            return
        if is_foe(entity):
            own = entity[HUE] if entity[HUE] >= 0 else hues.degrees_of(entity.content.color)
            entity[HUE] = hues.nearest(palette, own).degrees
        elif entity.role == "shot" and entity.team == "player" and (entity.vx or entity.vy):
            if entity[HUE] < 0:
                caster = player_behind(entity)
                entity[HUE], entity[RAINBOW] = caster[HUE], caster[RAINBOW]
            # The colour goes with the time of casting, so a stream is one steady gradient.
            rainbow = hues.spectrum(world.time * 420) if entity[RAINBOW] else ""
            entity.tint = rainbow or hues.color_at(palette, entity[HUE])

    @hookimpl(tryfirst=True)
    def attack(self, world: World, event: Attack) -> None:
        source, target = event.source, event.target
        if source is None or source.team != "player" or target[HUE] < 0:
            return
        caster = caster_of(source)
        if not caster[RAINBOW] and hues.apart(caster[HUE], target[HUE]) > self.tolerance:
            event.cancel()

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        if not (palette := hues.palette(world)):
            return
        player = world.player
        enemies = world.group(team="enemy")
        enemies = enemies.where((enemies[HUE] >= 0) & (enemies["hidden"] == 0))
        away = exact.hypot(enemies["x"] - player.x, enemies["y"] - player.y)
        reach = np.sort(away)[_MARKED] if len(away) > _MARKED else np.inf
        for enemy in enemies.where(away < reach):
            _mark(canvas, enemy, hues.nearest(palette, enemy[HUE]))


def caster_of(source: Entity) -> Entity:
    """Whose colour a hit has: that of the shot, or else of the player behind it."""
    return source if source[HUE] >= 0 else player_behind(source)


def _mark(canvas: Canvas, enemy: Entity, hue: Hue) -> None:
    x, y = canvas.position(enemy)
    size = enemy.radius * enemy.content.sprite_scale
    also, coming = enemy.state.get(ALSO), enemy.state.get(COMING, ())
    if (enemy.tint or enemy.content.color) != hue.color and not also:
        # Its own picture does not say which colour it counts as.
        canvas.below.circle(x, y, size + 5, hue.color, 3)
    badge = min(34, max(21, size * 0.85))
    y -= size + badge * 0.45
    if canvas.symbols:
        shown = sorted({hue, also or hue}, key=lambda it: it.degrees)
        for place, it in enumerate(shown):
            canvas.above.sprite(it.id, x + (place - (len(shown) - 1) / 2) * badge, y, badge)
    for place, it in enumerate(coming[:3]):
        left = x + badge / 2 + 9 + place * 15
        if canvas.symbols:
            canvas.above.sprite(it.id, left, y + 3, 15)
        else:
            canvas.above.circle(left, y + 3, 5, it.color)
