"""One frame of a run, from the floor up."""

import contextlib
import math
from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain, islice

import numpy as np

from prismcade.core.shell.controls.labels import describe
from prismcade.core.shell.expected import of_game
from prismcade.core.shell.paint import DrawList, Painter, Sprites, pixels
from prismcade.core.shell.paint.drawlist import Box, Picture, Ribbon
from prismcade.core.shell.paint.zooming import Baking, Enlarger
from prismcade.core.shell.stage import camera
from prismcade.core.shell.stage.auras import draw_arrows, draw_aura
from prismcade.core.shell.stage.backdrops import Backdrops
from prismcade.core.shell.stage.banners import Notices
from prismcade.core.shell.stage.budget import Budget
from prismcade.core.shell.stage.canvas import Screen
from prismcade.core.shell.stage.comfort import Comfort
from prismcade.core.shell.stage.effects import Effects
from prismcade.core.shell.stage.entities import Entities
from prismcade.core.shell.stage.party import Middle, draw_marks
from prismcade.core.shell.stage.turmoil import Turmoil, draw_beacon, draw_clearing
from prismcade.core.shell.stage.view import View, designer, view_of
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
_RICH_ZONES = 32
_SHADE = (0, 0.84), (0.35, 0.72), (1, 0)
_MOST_EXPECTED = 600


class Stage:
    """Feed it the run's effects through `listen`, `advance` it, and `draw` it."""

    def __init__(self, run: Run, settings: Settings, sprites: Sprites) -> None:
        self.run = run
        self.quality = 1.0
        """The share of the effects that there is time for."""
        self.best, self.replay = 0.0, False
        self.control: Callable[[str], str] = lambda name: describe(run.mode.actions[name].bind)
        self.draw_hooks = run.draw
        self.time = 0.0
        self._baking, self._baked = Baking(), 1.0
        self._pens: tuple[Painter, Painter] | None = None
        """Of the last frame: the one that it was given, and the world's."""
        self._middle = Middle(run)
        self.comfort = Comfort(settings)
        self.notices = Notices()
        self.turmoil = Turmoil()
        self._settings = settings
        self._sprites = sprites
        self._room, self._rare_room = _MOST_COMMON, _MOST_RARE
        self.refresh()
        self._frame(self.view.within(VIEW), 1, 1)

    def refresh(self) -> None:
        """Take in content that has been reloaded into the run."""
        run = self.run
        self.budget = Budget(self._sprites)
        self.entities = Entities(run, self._sprites)
        self._backdrops = Backdrops(run, self._sprites)
        self._scenery = None
        if run.mode.provenance.map:
            from prismcade.core.shell.stage.scenery import Scenery

            self._scenery = Scenery(run, run.mode.provenance.map)
        self.effects = Effects(run, self._settings, self._backdrops.floor, self.comfort)
        self.view = view_of(run.mode)
        self._measuring: set[str] = set()
        self._expected: deque[Picture] = deque()
        self._expected_at = 0.0
        self._prominent = {body.id for body in run.prefabs.bodies if marked(body, "aura_marker")}

    def follow(self) -> None:
        """Listen to the run, which from now on spares itself what a frame has no room for."""
        self.run.listeners.append(self.listen)
        self.run.effects.most = _MOST_COMMON // 2

    def listen(self, effect: Effect) -> None:
        type, x, y, id, _, _, _, _ = effect
        if type == "spawn" and id not in self.effects.heralded:
            return
        if type in _COMMON and id not in self._prominent:
            if self._room <= 0:
                return
            left, top, right, bottom = self._near
            if not (left < x < right and top < y < bottom):
                return
            self._room -= 1
        elif type == "notice":
            self.notices.post(effect.text, effect.color, effect.amount)
            return
        elif type == "sound" or self._rare_room <= 0:
            return
        else:
            self._rare_room -= 1
        self.effects.show(effect, self.quality * (1 - 0.8 * self.turmoil.level))
        if type == "death":
            self.entities.acting.bury(effect)

    def advance(self, seconds: float, speed: float = 1) -> None:
        """Let real time pass, in which the game runs at a speed."""
        self.time += seconds
        self._room = round(_MOST_COMMON * max(self.quality, 0.2))
        self._rare_room = _MOST_RARE
        self.comfort.advance(seconds)
        self.turmoil.advance(seconds)
        self._middle.advance(seconds)
        if not self.run.prompts:
            self.notices.advance(seconds * speed)
        self._backdrops.floor.advance(seconds * speed)
        self.entities.acting.advance(seconds * speed)
        # In a crush, sparks would only hide what hurts.
        self.effects.advance(seconds * speed, self.quality * (1 - 0.5 * self.turmoil.level))

    def to_world(self, x: float, y: float) -> Point:
        """The place in the world under a place of the pen that the last frame was given."""
        if self._pens is None:
            return x / self.camera.zoom + self.corner[0], y / self.camera.zoom + self.corner[1]
        return self._pens[1].logical(*self._pens[0].at(x, y))

    def world_pen(self, pen: Painter) -> Painter:
        """Draws in the world's coordinates, as the last frame showed them."""
        return self._screen(pen).moved(self.corner, self.camera.zoom)

    def _screen(self, pen: Painter) -> Painter:
        """A pen for the part of the frame that shows the view."""
        view = self.view.within(pen.view)
        screen = pen.centred(view)
        if max(screen.view[0] - view[0], screen.view[1] - view[1]) * screen.scale > 2:
            screen.edges = screen.box(0, 0, *view)
        screen.origin = 0, 0
        return screen

    def _frame(self, view: Point, between: float, scale: float) -> None:
        aimed = camera.framing(self.run, between, view, self._middle.focus(between))
        scale, width, height = (scale * aimed.zoom, *(it / aimed.zoom for it in view))
        # On whole pixels, or things that stand still would shimmer against each other.
        x, y = (
            round((place + shake / aimed.zoom) * scale) / scale
            for place, shake in zip(aimed.corner(view), self.comfort.offset, strict=True)
        )
        self.corner = x, y
        """The place in the world at the top left of the last frame, shake included."""
        self.camera = camera.Framing(x + width / 2, y + height / 2, aimed.zoom)
        self._near = x - 200, y - 200, x + width + 200, y + height + 200

    def plan(self, pen: Painter, between: float = 1) -> tuple[Screen, Painter, Painter]:
        """Find all that a frame would hold, and mute what it has no room for. Draws nothing.

        Gives what the hooks drew, and the pens for the screen and the world.
        """
        run, screen, view = self.run, self._screen(pen), self.view.within(pen.view)
        self._frame(view, between, screen.scale)
        world = screen.moved(self.corner, self.camera.zoom)
        self._pens, self._baked = (pen, world), self._baking.follow(self.camera.zoom)
        if self._baked != self.camera.zoom:
            # While the zoom glides, the world is drawn on a list of its own, and then enlarged.
            scale = screen.scale * self._baked
            width, height = (math.ceil(it * scale) for it in world.view)
            frame = DrawList(width, height, pen.frame.for_gpu)
            world = Painter(frame, self._sprites).moved(self.corner)
            world.scale = scale
        symbols, known = self._settings.color_symbols, self._measuring
        canvas = Screen(
            run, between, self.time, symbols, self.best, self.replay, self.control, view, known
        )
        self._sprites.time = self.time
        self.draw_hooks(canvas)
        self.entities.look(world, between)
        scenery = self._scenery.look(world) if self._scenery else {}
        self.budget.begin_frame(canvas.claims | self.entities.claims() | scenery, world.scale)
        self.entities.leave_out(self.budget.muted)
        return canvas, screen, world

    def draw(self, pen: Painter, between: float = 1, hud: bool = True) -> None:
        """Draw the run a share of the way from its last tick to this one."""
        canvas, screen, world = self.plan(pen, between)
        self.turmoil.look(self.entities)
        self.entities.pose(self.quality, self._settings.flashes, 1 - 0.5 * self.turmoil.level)
        screen.frame.charge, screen.frame.soon = self.budget.charge, self._expect(screen.scale)
        with _letterboxed(pen, screen):
            self._draw_field(canvas, screen, world, between)
            self.comfort.draw(screen)
            if hud:
                self._shade_edges(screen)
                canvas.paint(screen, self.budget, self._usual_pens(canvas, screen))
                screen.cover()
                draw_arrows(screen, world, self.entities.auras, self.time)
                if not self.run.prompts and not self.run.over:
                    self.notices.draw(screen)

    def _draw_field(self, canvas: Screen, screen: Painter, world: Painter, between: float) -> None:
        quality, budget, entities, scenery = self.quality, self.budget, self.entities, self._scenery
        rich = len(entities.warnings) <= _RICH_ZONES * quality
        tick = camera.moment(self.run, between)
        self._backdrops.look(tick)
        if self._backdrops.changed or not (scenery and scenery.fill(screen)):
            seen = screen.moved(self.corner, self.camera.zoom)
            self._backdrops.draw_back(screen, seen, self.camera, self._baked, quality)
        if scenery and scenery.name not in budget.muted:
            scenery.draw(world, tick * STEP, above=False)
        self._light_player(world, between)
        canvas.below.paint(world, budget)
        for zone in entities.warnings:
            draw_zone(world, zone, rich)
        for figure in entities.auras:
            draw_aura(world, figure, self.time, quality > 0.5, 1 - 0.6 * self.turmoil.level)
        self.effects.draw_light(world, quality)
        entities.draw_trails(world)
        entities.draw(world, quality)
        self._enlarge(world, screen)
        self._backdrops.draw_front(screen, self.camera, self._baked)
        self.effects.draw_words(world)
        for zone in entities.warnings:
            draw_zone_edge(world, zone, rich)
        self._mark_players(world, between, draw_clearing)
        entities.draw_players(world)
        if scenery and scenery.name not in budget.muted:
            scenery.draw(world, tick * STEP, above=True)
        if self.run.options.players == 1:  # Several have rings of their own.
            self._mark_players(world, between, draw_beacon)
        draw_marks(self.run, world, between)
        canvas.above.paint(world, budget)
        self._enlarge(world, screen)

    def _enlarge(self, world: Painter, screen: Painter) -> None:
        if world.frame is not screen.frame:
            enlarger = Enlarger(self.camera.zoom / self._baked, screen.edges, screen.frame.clip)
            screen.frame.items += map(enlarger.item, world.frame.items)
            world.frame.items.clear()

    def _usual_pens(self, canvas: Screen, screen: Painter) -> dict[str, Painter]:
        """For hooks that know nothing of this mode's view, and draw on a screen of 1280 by 720."""
        mode = self.run.mode
        if self.view == View():
            return {}
        own = designer(mode, self.run.blueprint.content).provenance
        usual = [
            source
            for source, author in canvas.authors.items()
            if source not in self._measuring
            and (author.home != own.source or author.pack not in ("", own.source))
        ]
        if usual and (mode.width, mode.height) == VIEW:
            self.view = View()  # They may count on the screen's places being the arena's.
        return dict.fromkeys(usual, screen.centred())

    def _expect(self, scale: float) -> deque[Picture]:
        """The pictures that this mode may yet need, and that have not been baked."""
        if scale != self._expected_at:
            bodies = of_game(self.run.prefabs.bodies[1:], self.run.mode)
            pictures = islice(self.entities.expected(bodies, scale), _MOST_EXPECTED)
            self._expected = deque(chain(pictures, self._backdrops.expected(scale)))
            self._expected_at = scale
        return self._expected

    def _light_player(self, pen: Painter, between: float) -> None:
        for player in self.run.world.players:
            if (shown := _visibility(player)) and self.quality > 0.5:
                color = player.tint or player.content.color
                pen.glow(*camera.position(player, between), 130, color, 0.12 * shown)

    def _shade_edges(self, pen: Painter) -> None:
        """What passes under the HUD, along the top and bottom, is darkened: a crowd most."""
        if strength := max(self.turmoil.level, 0.5 * (self.run.mode.height > self.view.least[1])):
            left, top, right, bottom = pen.edges
            for y, depth in ((top, 130 * pen.scale), (bottom, -100 * pen.scale)):
                ribs = np.array([(left, y, 0, depth, 1), (right, y, 0, depth, 1)], float)
                pen.add(Ribbon(ribs, [(at, pixels.BLACK, it * strength) for at, it in _SHADE]))

    def _mark_players(self, pen: Painter, between: float, mark: Callable[..., None]) -> None:
        for player in self.run.world.players if self.turmoil.level else ():
            if strength := self.turmoil.level * _visibility(player):
                radius = player.radius * player.content.sprite_scale
                mark(pen, camera.position(player, between), radius, strength)


@contextlib.contextmanager
def _letterboxed(pen: Painter, screen: Painter) -> Iterator[None]:
    if pen.edges == screen.edges:
        yield
        return
    pen.add(Box(pen.edges, pixels.BLACK))
    with screen.clip(0, 0, *screen.view):
        yield


def _visibility(entity: Entity) -> float:
    """From 0 to 1, in steps, since each strength of a light is a picture of its own."""
    drawn = entity.alive and not entity.hidden and entity.content.sprite != "none"
    return round(entity.opacity * 8) / 8 * drawn
