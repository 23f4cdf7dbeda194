"""One frame of a run, from the floor up."""

import math
from collections.abc import Callable

import pygame
from pygame import Surface

from prismcade.core.shell import theme
from prismcade.core.shell.controls.labels import describe
from prismcade.core.shell.paint import Painter, Sprites, pixels
from prismcade.core.shell.paint.outlines import curve
from prismcade.core.shell.stage import camera
from prismcade.core.shell.stage.backdrop import Floor
from prismcade.core.shell.stage.banners import Notices
from prismcade.core.shell.stage.canvas import Screen
from prismcade.core.shell.stage.comfort import Comfort
from prismcade.core.shell.stage.effects import Effects
from prismcade.core.shell.stage.entities import Entities
from prismcade.core.shell.stage.geometry import Figure, draw_zone, draw_zone_edge
from prismcade.core.sim import columns as c
from prismcade.core.sim.canvas import Point
from prismcade.core.sim.definitions import VIEW
from prismcade.core.sim.events import Effect
from prismcade.core.sim.run import Run
from prismcade.core.storage.settings import Settings

#: Effects that a crowd makes by the thousand. Only so many are shown in a frame.
_COMMON = frozenset(("spawn", "hit", "death", "pickup", "blocked", "burst", "ripple", "text"))
_MOST_COMMON = 120
#: With this many in view, the player is ringed so as not to be lost among them.
_CROWD = 150
_RICH_ZONES = 32


class Stage:
    """Feed it the run's effects through `listen`, `advance` it, and `draw` it."""

    def __init__(self, run: Run, settings: Settings, sprites: Sprites) -> None:
        self.run = run
        self.quality = 1.0
        """The share of the effects that there is time for."""
        self.best = 0.0
        self.control: Callable[[str], str] = lambda name: describe(run.mode.actions[name].bind)
        self.draw_hooks = run.draw
        self.time = 0.0
        self.corner = camera.corner(run, 1)
        """The place in the world at the top left of the last frame, shake included."""
        self.comfort = Comfort(settings)
        self.notices = Notices()
        self._settings = settings
        self._sprites = sprites
        self._room = _MOST_COMMON
        self.refresh()

    def refresh(self) -> None:
        """Take in content that has been reloaded into the run."""
        run = self.run
        self.entities = Entities(run)
        self._floor = Floor(run.mode.backdrop, (run.mode.width, run.mode.height))
        self.effects = Effects(run, self._settings, self._floor, self.comfort)
        self._bosses = {body.id for body in run.kinds.bodies if body.matches("boss")}

    def listen(self, effect: Effect) -> None:
        if effect.type == "notice":
            self.notices.post(effect.text, effect.color, effect.amount)
            return
        if effect.type in _COMMON and effect.id not in self._bosses:
            x, y = effect.x - self.corner[0], effect.y - self.corner[1]
            if self._room <= 0 or not (-200 < x < VIEW[0] + 200 and -200 < y < VIEW[1] + 200):
                return
            self._room -= 1
        self.effects.show(effect, self.quality)

    def advance(self, seconds: float, speed: float = 1) -> None:
        """Let real time pass, in which the game runs at a speed."""
        self.time += seconds
        self._room = round(_MOST_COMMON * max(self.quality, 0.2))
        self.comfort.advance(seconds)
        if not self.run.prompts:
            self.notices.advance(seconds * speed)
        self._floor.advance(seconds * speed)
        self.effects.advance(seconds * speed, self.quality)

    def to_world(self, x: float, y: float) -> Point:
        """The place in the world under a place on the screen."""
        return x + self.corner[0], y + self.corner[1]

    def draw(self, surface: Surface, between: float = 1, hud: bool = True) -> None:
        """Draw the run a share of the way from its last tick to this one."""
        run, quality = self.run, self.quality
        screen = Painter(surface, self._sprites)
        # On whole pixels, or things that stand still would shimmer against each other.
        x, y = (
            round((place + shake) * screen.scale) / screen.scale
            for place, shake in zip(camera.corner(run, between), self.comfort.offset, strict=True)
        )
        self.corner = x, y
        world = Painter(surface, self._sprites, self.corner)
        canvas = Screen(
            run, between, self.time, self._settings.color_symbols, self.best, self.control
        )
        self.draw_hooks(canvas)
        self.entities.look(world, between)
        bosses, zones = self.entities.bosses(world), self.entities.warnings(world)
        rich = len(zones) <= _RICH_ZONES * quality

        self._floor.draw(world, max(0, run.tick - 1 + between) * c.STEP, quality)
        self._light_player(world, between)
        canvas.below.paint(world)
        for zone in zones:
            draw_zone(world, zone, rich)
        for boss in bosses:
            self._aura(screen, boss)
        self.effects.draw_light(world, quality)
        self.entities.draw_trails(world, quality)
        self.entities.draw(world, quality, self._settings.flashes)
        self.effects.draw_words(world)
        for zone in zones:
            draw_zone_edge(world, zone, rich)
        self._ring_player(world, between)
        canvas.above.paint(world)
        self.comfort.draw(screen)
        if hud:
            self._shade_edges(screen)
            canvas.paint(screen)
            for boss in bosses:
                self._arrow(screen, boss)
            if not run.prompts and not run.over:
                self.notices.draw(screen)

    def _light_player(self, pen: Painter, between: float) -> None:
        player = self.run.player
        if player and player.alive and not player.hidden and self.quality > 0.5:
            color = player.tint or player.content.color
            pen.glow(*camera.position(player, between), 130, color, 0.12)

    @property
    def _crowding(self) -> float:
        """From 0 on an open field to 1 in a crush."""
        return round(min(1, max(0, self.entities.in_view / _CROWD - 1)) * 16) / 16

    def _shade_edges(self, pen: Painter) -> None:
        """A crowd is darkened along the top and bottom, where it would drown the HUD."""
        if self._crowding:
            for top, depth in ((True, 130), (False, 100)):
                size = pen.surface.width, round(depth * pen.scale)
                shade = self._sprites.cache.get(_shade, size, top, self._crowding)
                place = 0, 0 if top else pen.surface.height - shade.height
                pen.surface.blit(shade, place, special_flags=pixels.OVER)

    def _ring_player(self, pen: Painter, between: float) -> None:
        player = self.run.player
        if player and player.alive and not player.hidden and (strength := self._crowding):
            x, y = camera.position(player, between)
            radius = player.radius * player.content.sprite_scale + 9
            pen.circle(x, y, radius + 2, pixels.fade("#000000", 0.7 * strength), 6)
            pen.circle(x, y, radius, pixels.fade("#ffffff", 0.9 * strength), 2)

    def _aura(self, pen: Painter, boss: Figure) -> None:
        radius = min(boss.radius * boss.body.sprite_scale, 400 * pen.scale)
        if not pen.surface.get_rect().inflate(6 * radius, 6 * radius).collidepoint(boss.x, boss.y):
            return
        strength = (0.5 + 0.1 * math.sin(self.time * 3)) * boss.opacity
        x, y, size = boss.x / pen.scale, boss.y / pen.scale, round(radius / pen.scale / 4) * 4
        pen.glow(x, y, size * 2.6, pixels.code(boss.color), strength)
        color = pixels.mix(pixels.BLACK, boss.color, 0.85 * boss.opacity)
        for reach, speed, dashes in ((1.35, 50, 3), (1.55, -32, 5)) if self.quality > 0.5 else ():
            for dash in range(dashes):
                turn = self.time * speed + dash * 360 / dashes
                line = curve(boss.x, boss.y, radius * reach, turn, 220 / dashes)
                pygame.draw.aalines(pen.surface, color, False, line)

    def _arrow(self, pen: Painter, boss: Figure) -> None:
        middle = pygame.Vector2(VIEW) / 2
        away = pygame.Vector2(boss.x, boss.y) / pen.scale - middle
        radius = boss.radius / pen.scale
        if abs(away.x) < middle.x + radius and abs(away.y) < middle.y + radius:
            return
        # Kept well inside the top and bottom, where games put their HUDs.
        margin = 185 if away.y < 0 else 100
        place = middle + away / max(
            abs(away.x) / (middle.x - 56), abs(away.y) / (middle.y - margin)
        )
        color, way = pixels.code(boss.color), away.normalize()
        reach = 44 + round(3 * math.sin(self.time * 6))
        tip = [place + way * reach, *(place + way.rotate(it) * (reach - 14) for it in (24, -24))]
        pen.polygon([(x, y) for x, y in tip], color)
        pen.circle(place.x, place.y, 24, pixels.fade(theme.BACKGROUND, 0.85))
        pen.circle(place.x, place.y, 24, color, 2)
        pen.picture(boss.body, place.x, place.y, 32)


def _shade(size: tuple[int, int], top: bool, strength: float) -> Surface:
    ramp = pixels.blank(1, 3)
    for y, alpha in enumerate((220, 190, 0) if top else (0, 170, 200)):
        ramp.set_at((0, y), (0, 0, 0, round(alpha * strength)))
    return pygame.transform.smoothscale(ramp, size)
