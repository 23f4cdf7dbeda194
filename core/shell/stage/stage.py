"""One frame of a run, from the floor up."""

from collections import deque
from collections.abc import Callable
from itertools import islice

import numpy as np

from prismcade.core.shell.controls.labels import describe
from prismcade.core.shell.expected import of_game
from prismcade.core.shell.paint import Painter, Sprites, pixels
from prismcade.core.shell.paint.drawlist import Picture, Ribbon
from prismcade.core.shell.stage import camera
from prismcade.core.shell.stage.auras import draw_arrows, draw_aura
from prismcade.core.shell.stage.backdrop import Floor
from prismcade.core.shell.stage.banners import Notices
from prismcade.core.shell.stage.budget import Budget
from prismcade.core.shell.stage.canvas import Screen
from prismcade.core.shell.stage.comfort import Comfort
from prismcade.core.shell.stage.effects import Effects
from prismcade.core.shell.stage.entities import Entities
from prismcade.core.shell.stage.zones import draw_zone, draw_zone_edge
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.clock import STEP
from prismcade.core.sim.model.definitions import VIEW, marked
from prismcade.core.sim.model.events import Effect
from prismcade.core.sim.run import Run
from prismcade.core.storage.settings import Settings

#: Effects that a crowd makes by the thousand. Only so many are shown in a frame.
_COMMON = frozenset(("spawn", "hit", "death", "pickup", "blocked", "burst", "ripple", "text"))
_MOST_COMMON = 120
#: Of the other effects, which are seldom many.
_MOST_RARE = 200
#: With this many enemies in view, the player is ringed so as not to be lost among them.
_CROWD = 100
_RICH_ZONES = 32
_SHADE = (0, 0.84), (0.35, 0.72), (1, 0)
_MOST_EXPECTED = 600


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
        self._room, self._rare_room = _MOST_COMMON, _MOST_RARE
        self.refresh()

    def refresh(self) -> None:
        """Take in content that has been reloaded into the run."""
        run = self.run
        self.budget = Budget(self._sprites)
        self.entities = Entities(run, self._sprites)
        self._floor = Floor(run.mode.backdrop, (run.mode.width, run.mode.height))
        self._scenery = None
        if run.mode.provenance.map:
            from prismcade.core.shell.stage.scenery import Scenery

            self._scenery = Scenery(run, run.mode.provenance.map)
        self.effects = Effects(run, self._settings, self._floor, self.comfort)
        self._expected: deque[Picture] = deque()
        self._expected_at = 0.0
        self._prominent = {body.id for body in run.prefabs.bodies if marked(body, "aura_marker")}

    def listen(self, effect: Effect) -> None:
        type, x, y, id, _, _, _, _ = effect
        if type == "spawn" and id not in self.effects.heralded:
            return
        if type in _COMMON and id not in self._prominent:
            if self._room <= 0:
                return
            x, y = x - self.corner[0], y - self.corner[1]
            if not (-200 < x < VIEW[0] + 200 and -200 < y < VIEW[1] + 200):
                return
            self._room -= 1
        elif type == "notice":
            self.notices.post(effect.text, effect.color, effect.amount)
            return
        elif type == "sound" or self._rare_room <= 0:
            return
        else:
            self._rare_room -= 1
        self.effects.show(effect, self.quality)
        if effect.type == "death":
            self.entities.acting.bury(effect)

    def advance(self, seconds: float, speed: float = 1) -> None:
        """Let real time pass, in which the game runs at a speed."""
        self.time += seconds
        self._room = round(_MOST_COMMON * max(self.quality, 0.2))
        self._rare_room = _MOST_RARE
        self.comfort.advance(seconds)
        if not self.run.prompts:
            self.notices.advance(seconds * speed)
        self._floor.advance(seconds * speed)
        self.entities.acting.advance(seconds * speed)
        self.effects.advance(seconds * speed, self.quality)

    def to_world(self, x: float, y: float) -> Point:
        """The place in the world under a place on the screen."""
        return x + self.corner[0], y + self.corner[1]

    def plan(self, screen: Painter, between: float = 1) -> Screen:
        """Find all that a frame would hold, and mute what it has no room for. Draws nothing."""
        run = self.run
        # On whole pixels, or things that stand still would shimmer against each other.
        x, y = (
            round((place + shake) * screen.scale) / screen.scale
            for place, shake in zip(camera.corner(run, between), self.comfort.offset, strict=True)
        )
        self.corner = x, y
        canvas = Screen(
            run, between, self.time, self._settings.color_symbols, self.best, self.control
        )
        self._sprites.time = self.time
        self.draw_hooks(canvas)
        self.entities.look(self.world_pen(screen), between)
        scenery = self._scenery.look(self.world_pen(screen)) if self._scenery else {}
        self.budget.begin_frame(canvas.claims | self.entities.claims() | scenery, screen.scale)
        self.entities.leave_out(self.budget.muted)
        return canvas

    def world_pen(self, screen: Painter) -> Painter:
        """Draws in the world's coordinates, as the last frame showed them."""
        return screen.moved(self.corner)

    def draw(self, screen: Painter, between: float = 1, hud: bool = True) -> None:
        """Draw the run a share of the way from its last tick to this one."""
        run, quality, budget, entities = self.run, self.quality, self.budget, self.entities
        canvas, world = self.plan(screen, between), self.world_pen(screen)
        entities.pose(quality, self._settings.flashes)
        rich = len(entities.warnings) <= _RICH_ZONES * quality
        screen.frame.charge, screen.frame.soon = budget.charge, self._expect(screen.scale)

        clock, scenery = max(0, run.tick - 1 + between) * STEP, self._scenery
        if not (scenery and scenery.fill(world)):
            self._floor.draw(world, clock, quality)
        if scenery and scenery.name not in budget.muted:
            scenery.draw(world, clock, above=False)
        self._light_player(world, between)
        canvas.below.paint(world, budget)
        for zone in entities.warnings:
            draw_zone(world, zone, rich)
        for figure in entities.auras:
            draw_aura(screen, figure, self.time, quality > 0.5)
        self.effects.draw_light(world, quality)
        entities.draw_trails(world)
        entities.draw(world, quality)
        self.effects.draw_words(world)
        for zone in entities.warnings:
            draw_zone_edge(world, zone, rich)
        entities.draw_players(world)
        if scenery and scenery.name not in budget.muted:
            scenery.draw(world, clock, above=True)
        self._ring_player(world, between)
        canvas.above.paint(world, budget)
        self.comfort.draw(screen)
        if hud:
            self._shade_edges(screen)
            canvas.paint(screen, budget)
            draw_arrows(screen, entities.auras, self.time)
            if not run.prompts and not run.over:
                self.notices.draw(screen)

    def _expect(self, scale: float) -> deque[Picture]:
        """The pictures that this mode may yet need, and that have not been baked."""
        if scale != self._expected_at:
            bodies = of_game(self.run.prefabs.bodies[1:], self.run.mode)
            self._expected = deque(islice(self.entities.expected(bodies, scale), _MOST_EXPECTED))
            self._expected_at = scale
        return self._expected

    def _light_player(self, pen: Painter, between: float) -> None:
        player = self.run.player
        if player and (shown := _visibility(player)) and self.quality > 0.5:
            color = player.tint or player.content.color
            pen.glow(*camera.position(player, between), 130, color, 0.12 * shown)

    @property
    def _crowding(self) -> float:
        """From 0 on an open field to 1 in a crush."""
        return round(min(1, max(0, self.entities.foes / _CROWD - 1)) * 16) / 16

    def _shade_edges(self, pen: Painter) -> None:
        """What passes under the HUD, along the top and bottom, is darkened: a crowd most."""
        if strength := max(self._crowding, 0.5 * (self.run.mode.height > VIEW[1])):
            left, top, right, bottom = pen.edges
            for y, depth in ((top, 130 * pen.scale), (bottom, -100 * pen.scale)):
                ribs = np.array([(left, y, 0, depth, 1), (right, y, 0, depth, 1)], float)
                pen.add(Ribbon(ribs, [(at, pixels.BLACK, it * strength) for at, it in _SHADE]))

    def _ring_player(self, pen: Painter, between: float) -> None:
        player = self.run.player
        if player and (strength := self._crowding * _visibility(player)):
            x, y = camera.position(player, between)
            radius = player.radius * player.content.sprite_scale + 9
            pen.circle(x, y, radius + 2, pixels.fade("#000000", 0.7 * strength), 6)
            pen.circle(x, y, radius, pixels.fade("#ffffff", 0.9 * strength), 2)


def _visibility(entity: Entity) -> float:
    """From 0 to 1, in steps, since each strength of a light is a picture of its own."""
    drawn = entity.alive and not entity.hidden and entity.content.sprite != "none"
    return round(entity.opacity * 8) / 8 * drawn
