"""The entities in view, as crowds of sprites with figures between them."""

from collections.abc import Collection, Iterator

import numpy as np

from prismcade.core.shell.paint import Painter, Sprites, pixels
from prismcade.core.shell.paint.drawlist import POSE, Crowd, Owner, Picture
from prismcade.core.shell.stage import scene, work
from prismcade.core.shell.stage.acting import Acting
from prismcade.core.shell.stage.geometry import Figure, draw_figure
from prismcade.core.sim.model.definitions import Body
from prismcade.core.sim.run import Run

#: With more enemies than this in view, glows only blur the crowd, and they triple its cost.
_THRONG = 1200
#: With more than this, and no GPU, they only bob: each angle and scale is a picture to bake.
_CROWD = 100
_RICH_FIGURES = 24
#: A picture with more pixels across than this is not baked before it is needed.
_LARGEST_EXPECTED = 512
_MOST_FRAMES_EXPECTED = 32
_MOST_REMEMBERED = 4096


class Entities:
    """Call `look`, `leave_out` and `pose` once a frame, and then the drawing methods."""

    def __init__(self, run: Run, sprites: Sprites) -> None:
        self._sprites = sprites
        self.acting = Acting(run, sprites)
        self._bodies = self.acting.bodies
        self._scene = scene.Scene(run.table, self.acting.moment)
        self._scene.add_kinds(self._bodies)
        self._scene.styles["drawn"][[0, run.prefabs.index[run.mode.id]]] = False
        self._scene.state.large, self._scene.state.glows = work.LARGE, True
        self._muted: Collection[str] = ()
        self._recipes: dict[int, tuple[Picture, Owner]] = {}
        self.fade_in = True
        """Whether enemies arrive faint, which takes ticks to wear off."""
        self.in_view = 0
        self.foes = 0
        """How many enemy fighters are in view."""
        self.prominent = 0
        """How many of those in view have an aura."""
        self.warnings: list[Figure] = []
        self.auras: list[Figure] = []
        """All that has an aura and is not hidden, in view or not."""
        self._figures: list[tuple[int, Figure]] = []
        self._pictures: list[tuple[Picture, Owner]] = []
        self._poses = self._trails = np.empty(0, POSE)
        self._struck = 0

    def expected(self, bodies: Collection[Body], scale: float) -> Iterator[Picture]:
        """The pictures that these will most likely be drawn with."""
        for body in bodies:
            across = 2 * body.radius * body.sprite_scale * scale
            if body.sprite != "none" and body.shape == "circle" and across <= _LARGEST_EXPECTED:
                hostile = body.role == "shot" and body.team == "enemy"
                size, sheet = scene.step_size(scene.size_step(across)), body.provenance.sheet
                for frame in range(min(len(sheet.frames), _MOST_FRAMES_EXPECTED) if sheet else 1):
                    yield self._sprites.lit(body, size, 0, True, hostile, frame)

    def look(self, pen: Painter, between: float) -> None:
        """Find what is in view."""
        state = self._scene.state
        (state.left, state.top), (state.width, state.height) = pen.origin, pen.view
        (state.x, state.y), state.scale, state.between = pen.edges[:2], pen.scale, between
        self.acting.moment.smooth = pen.frame.for_gpu
        self.acting.begin_frame(between)
        if len(self._bodies) > state.kinds:
            self._scene.add_kinds(self._bodies[state.kinds :])
        self._scene.look_over()

    def claims(self) -> dict[str, float]:
        """The work of painting what is in view, by content id."""
        totals = self._scene.census[:, : scene.SEEN] @ work.ENTITIES
        kinds = totals.nonzero()[0]
        claims: dict[str, float] = {}
        for kind, total in zip(kinds.tolist(), totals.take(kinds).tolist(), strict=True):
            id = self._bodies[kind].id  # A swapped sprite has that of its wearer.
            claims[id] = claims.get(id, 0) + total
        return claims

    def leave_out(self, ids: Collection[str]) -> None:
        census = self._scene.census
        if ids or self._muted:
            muted = self._scene.styles["muted"] = [it.id in ids for it in self._bodies]
            census[muted] = 0
        self._muted = tuple(ids)
        self.prominent = int(census[:, scene.SEEN] @ self._scene.styles["aura"])
        self.in_view, self.foes, self._struck = map(
            int, census.sum(axis=0)[scene.SEEN : scene.SIZE]
        )

    def pose(self, quality: float, flashes: float, friendly: float = 1) -> None:
        """`friendly` is the opacity of the players' own shots."""
        state, census, struck = self._scene.state, self._scene.census, self._struck
        # The limit is lower for glows that are off, so that they never flicker at it.
        state.glows = self.foes <= _THRONG * max(quality, 0.3) * (1 if state.glows else 0.7)
        commonest = census[census[:, scene.FOES].argmax()]
        state.usual_size = commonest[scene.SIZE] if self.foes > 2 * _THRONG else 0
        # Many flashing at once would be one large flash, which only `Comfort` may make.
        state.crowd_flashes = flashes * (1 if struck <= 8 else 0.4 if struck <= 24 else 0)
        state.flashes, state.fade_in, state.friendly = flashes, self.fade_in, friendly
        state.most_trails = round(scene.MOST_TRAILS * quality)
        moment = self.acting.moment
        most = (_THRONG if moment.smooth else _CROWD) * max(quality, 0.3)
        moment.crowded = self.foes > most * (0.7 if moment.crowded else 1)
        self.acting.prepare(census[:, scene.SEEN])
        self._poses, self._trails, rows = self._scene.pose_all()
        self.acting.report_unknown()
        known = self._recipes
        self._pictures = [
            known.get(key) or self._recipe(key) for key in self._scene.pictures.found()
        ]
        self._figures, self.warnings, self.auras = [], [], []
        for kind, part, after, shape, *sizes, color, tint, opacity, age, lifetime, frame in rows:
            colors = pixels.unpack(int(color)), pixels.unpack(int(tint))
            figure = Figure._make(
                (
                    self._bodies[int(kind)],
                    int(shape),
                    *sizes,
                    *colors,
                    opacity,
                    age,
                    lifetime,
                    int(frame),
                )
            )
            if part == scene.AS_FIGURE:
                self._figures.append((int(after), figure))
            else:
                (self.warnings if part == scene.AS_WARNING else self.auras).append(figure)

    def _recipe(self, key: int) -> tuple[Picture, Owner]:
        kind, size, frame, bend = scene.read_key(key)
        body = self._bodies[kind]
        if key & scene.LIGHT:
            recipe: tuple[Picture, Owner] = (pixels.light, size), None
        elif key & scene.SILHOUETTE:
            recipe = self._sprites.silhouette(body, size, frame, bend), body.id
        else:
            looks = bool(key & scene.GLOWING), bool(key & scene.HOSTILE)
            recipe = self._sprites.lit(body, size, 0, *looks, frame, bend), body.id
        if len(self._recipes) >= _MOST_REMEMBERED:
            self._recipes.clear()
        self._recipes[key] = recipe
        return recipe

    def draw_trails(self, pen: Painter) -> None:
        if len(self._trails):
            pen.add(Crowd(self._pictures, self._trails, light=True))

    def draw(self, pen: Painter, quality: float) -> None:
        rich, done = len(self._figures) <= _RICH_FIGURES * quality, 0
        for after, figure in self._figures:
            self._draw_sprites(pen, done, after)
            draw_figure(pen, figure, rich)
            done = after
        self._draw_sprites(pen, done, len(self._poses) - self._scene.state.players)

    def draw_players(self, pen: Painter) -> None:
        """Last, whatever their layer: under their own weapons and warnings they would be lost."""
        self._draw_sprites(pen, len(self._poses) - self._scene.state.players, len(self._poses))

    def _draw_sprites(self, pen: Painter, start: int, stop: int) -> None:
        if stop > start:
            pen.add(Crowd(self._pictures, self._poses[start:stop]))
