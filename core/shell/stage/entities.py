"""The entities in view, read from the columns in bulk."""

import math
from collections.abc import Collection

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from prismcade.core.shell.paint import Painter, Sprites, pixels
from prismcade.core.shell.paint.sprites import Look
from prismcade.core.shell.stage import work
from prismcade.core.shell.stage.batch import Batch, Floats
from prismcade.core.shell.stage.budget import Budget
from prismcade.core.shell.stage.geometry import Figure, draw_figure
from prismcade.core.sim.model.clock import STEP
from prismcade.core.sim.model.definitions import VIEW, Body, marked
from prismcade.core.sim.model.values import SHAPES
from prismcade.core.sim.physics import layout as c
from prismcade.core.sim.physics.layout import Mask, Rows
from prismcade.core.sim.run import Run

Keys = NDArray[np.int64]

#: With more enemies than this in view, glows only blur the crowd, and they triple its cost.
_THRONG = 1200
#: In a throng, no more than this many are drawn on one spot.
_DEEPEST = 2
#: A plain circle larger than this is an area, not a thing.
_AREA = 56
_RICH_FIGURES = 24
_TURNS = 64
_ARRIVAL_TICKS = 18
_TAIL = 7
_NOTHING = pixels.blank(1, 1)
#: A picture's key holds these, from the lowest bit up, with the kind above them.
_BITS = {"size": 9, "turn": 6, "flip": 1, "fade": 3, "hit": 2, "hostile": 1, "glow": 1, "tint": 16}
_SHIFTS = {name: sum(list(_BITS.values())[:n]) for n, name in enumerate((*_BITS, "kind"))}
#: Sizes are exact up to here, and then go in steps of 3%, so that a growing thing reuses pictures.
_EXACT, _GROWTH = 64, math.log(1.03)


class Entities:
    """Call `look` and `leave_out` once a frame, then the drawing methods, lowest layer first."""

    def __init__(self, run: Run, budget: Budget) -> None:
        self._run, self._budget = run, budget
        self._bodies = bodies = run.prefabs.bodies
        self._warning = np.array([marked(it, "danger_marker") for it in bodies])
        self._aura = np.array([marked(it, "aura_marker") for it in bodies])
        self._drawn = np.array([it.sprite != "none" for it in bodies]) | self._warning
        self._drawn[[0, run.prefabs.index[run.mode.id]]] = False
        self._simple = np.array([it.sprite in SHAPES for it in bodies])
        self._round = np.array([it.sprite in ("circle", "ring") for it in bodies])
        self._layer = np.array([it.layer for it in bodies], np.int8)
        self._scale = np.array([it.sprite_scale for it in bodies], np.float32)
        self._spin = np.array([it.spin for it in bodies], np.float32)
        self._rotates = np.array([it.turns == "rotate" for it in bodies])
        self._flips = np.array([it.turns == "flip" for it in bodies])
        self._trail = np.array([it.trail for it in bodies])
        self._color = np.array([pixels.pack(pixels.rgba(it.color)) for it in bodies], np.int64)
        self._between = 1.0
        self._glows = True
        self.fade_in = True
        """Whether enemies arrive faint, which takes ticks to wear off."""
        self.foes = 0
        """How many enemy fighters are in view."""
        self._rows = self._aura_rows = np.empty(0, np.intp)
        self._x: Floats = np.empty(0)
        self._y: Floats = np.empty(0)

    @property
    def in_view(self) -> int:
        return len(self._rows)

    def look(self, pen: Painter, between: float) -> None:
        """Find what is in view, and sort it by layer."""
        table, top = self._run.table, self._run.table.top
        f, i = table.f, table.i
        self._between = between
        kinds = i["kind"][:top]
        shown = table.live() & self._drawn.take(kinds)
        shown &= ((i["hidden"][:top] | i["rank"][:top]) == 0) & (f["opacity"][:top] > 0.02)
        self._aura_rows = (shown & self._aura.take(kinds)).nonzero()[0]
        reach = (f["radius"][:top] + (f["width"][:top] + f["height"][:top]) / 2) * 1.5
        reach = reach * np.maximum(self._scale, 1).take(kinds) + f["length"][:top] + 40
        for name, start, size in zip("xy", pen.origin, VIEW, strict=True):
            shown &= np.abs(f[name][:top] - (start + size / 2)) < reach + size / 2
        rows = shown.nonzero()[0]
        self._rows = rows.take(self._layer.take(kinds.take(rows)).argsort(kind="stable"))
        self._x, self._y = self._places(pen, self._rows)

    def claims(self) -> dict[str, float]:
        """The work of painting what is in view, by content id."""
        f, i, rows = self._run.table.f, self._run.table.i, self._rows
        kinds = i["kind"].take(rows)
        costs = work.sprites(f["radius"].take(rows) * self._scale.take(kinds))
        if len(at := (self._is_figure() | self._warning.take(kinds)).nonzero()[0]):
            radius, length = (f[name].take(rows[at]) for name in ("radius", "length"))
            shapes = i["shape"].take(rows[at])
            scale = np.where(shapes == c.RECT, np.maximum(self._scale.take(kinds[at]), 1), 1)
            width, height = (f[name].take(rows[at]) * scale for name in ("width", "height"))
            costs[at] = work.figures(shapes, radius, width, height, length)
        totals = np.bincount(kinds, costs)
        return {self._bodies[kind].id: float(totals[kind]) for kind in totals.nonzero()[0].tolist()}

    def leave_out(self, ids: Collection[str]) -> None:
        i = self._run.table.i
        if ids:
            kept = np.array([it.id not in ids for it in self._bodies])
            at = kept.take(i["kind"].take(self._rows))
            self._rows, self._x, self._y = self._rows[at], self._x[at], self._y[at]
        foes = (i["team"].take(self._rows) == c.ENEMY) & (i["role"].take(self._rows) == c.FIGHTER)
        self.foes = int(np.count_nonzero(foes))

    def _is_figure(self) -> Mask:
        i, rows = self._run.table.i, self._rows
        kinds, shapes = i["kind"].take(rows), i["shape"].take(rows)
        area = self._round.take(kinds) & (self._run.table.f["radius"].take(rows) > _AREA)
        figure: Mask = np.where(shapes == c.ARC, self._simple.take(kinds), shapes != c.CIRCLE)
        figure |= area & (i["role"].take(rows) != c.FIGHTER)
        return figure

    def _places(self, pen: Painter, rows: Rows) -> tuple[Floats, Floats]:
        f = self._run.table.f
        x, y = (
            (f[name].take(rows) - self._step(name, rows) * (1 - self._between) - start) * pen.scale
            for name, start in zip("xy", pen.origin, strict=True)
        )
        return np.asarray(x, np.float32), np.asarray(y, np.float32)

    def _step(self, axis: str, rows: Rows) -> Floats:
        f = self._run.table.f
        step: Floats = f[axis].take(rows) - f[f"prev_{axis}"].take(rows)
        return step

    def _ages(self, rows: Rows) -> Floats:
        """In ticks."""
        born = self._run.table.i["born"].take(rows)
        return np.asarray(np.maximum(self._run.tick - born - 1 + self._between, 0), np.float32)

    def auras(self, pen: Painter) -> list[Figure]:
        """All that has an aura and is not hidden, in view or not."""
        rows = self._aura_rows[:16]
        return self._figures(pen, rows, *self._places(pen, rows))

    def draw(self, pen: Painter, quality: float, flashes: float) -> None:
        rows, figure = self._rows, self._is_figure()
        kinds = self._run.table.i["kind"].take(rows)
        plain = ~self._warning.take(kinds) & ~self._is_player()
        at = (plain & ~figure).nonzero()[0]
        # The limit is lower for glows that are off, so that they never flicker at it.
        self._glows = self.foes <= _THRONG * max(quality, 0.3) * (1 if self._glows else 0.7)
        if self.foes > 2 * _THRONG:
            at = at[~self._buried(pen, at)]
        keys = self._keys(pen, rows.take(at), self._glows)
        # Many flashing at once would be one large flash, which only `Comfort` may make.
        struck = np.count_nonzero(keys >> _SHIFTS["hit"] & 3)
        flashes *= 1 if struck <= 8 else 0.4 if struck <= 24 else 0
        batch = Batch(
            keys, self._x.take(at), self._y.take(at), lambda key: self._picture(pen, key, flashes)
        )
        between = (plain & figure).nonzero()[0]
        figures = self._figures(pen, rows[between], self._x[between], self._y[between])
        rich, done = len(figures) <= _RICH_FIGURES * quality, 0
        for shape, stop in zip(figures, np.searchsorted(at, between).tolist(), strict=True):
            if stop > done:
                batch.draw(pen.surface, pixels.OVER, done, stop)
            self._budget.paint(shape.body.id, draw_figure, pen, shape, rich)
            done = stop
        batch.draw(pen.surface, pixels.OVER, done)

    def draw_player(self, pen: Painter, flashes: float) -> None:
        """Last, whatever its layer: under its own weapons and the warnings it would be lost."""
        at = self._is_player().nonzero()[0]
        keys = self._keys(pen, self._rows[at], glow=True)
        batch = Batch(keys, self._x[at], self._y[at], lambda key: self._picture(pen, key, flashes))
        batch.draw(pen.surface, pixels.OVER)

    def _is_player(self) -> Mask:
        mask: Mask = self._run.table.i["seat"].take(self._rows) > 0
        return mask

    def _buried(self, pen: Painter, at: Rows) -> Mask:
        """Which common enemies have several of their own size drawn right over them."""
        f, i, rows = self._run.table.f, self._run.table.i, self._rows.take(at)
        kinds = i["kind"].take(rows)
        size = f["radius"].take(rows) * self._scale.take(kinds)
        usual = max(float(np.median(size[::16])), 4)
        buried = (i["role"].take(rows) == c.FIGHTER) & (i["team"].take(rows) == c.ENEMY)
        buried &= (np.abs(size - usual) < usual / 3) & ~self._aura.take(kinds)
        across, down = (
            (it.take(at) / (usual * 1.2 * pen.scale)).astype(int) for it in (self._x, self._y)
        )
        cells = (across & 511) << 8 | down & 255
        topmost = np.empty(512 << 8, np.intp)
        for _ in range(_DEEPEST):
            left = buried.nonzero()[0]
            topmost[cells.take(left)] = left
            buried[topmost.take(cells.take(left))] = False
        mask: Mask = buried
        return mask

    def warnings(self, pen: Painter) -> list[Figure]:
        at = self._warning.take(self._run.table.i["kind"].take(self._rows)).nonzero()[0]
        return self._figures(pen, self._rows[at], self._x[at], self._y[at])

    def draw_trails(self, pen: Painter, quality: float) -> None:
        """A row of fading lights behind each, along the way that it came."""
        table = self._run.table
        at = self._trail.take(table.i["kind"].take(self._rows)).nonzero()[0]
        at = at[: round(250 * quality)]
        if not len(at):
            return
        rows = self._rows[at]
        dx, dy = self._step("x", rows), self._step("y", rows)
        speed, radius = np.hypot(dx, dy) + 1e-6, np.clip(table.f["radius"].take(rows), 3, 30)
        ticks = np.minimum(np.minimum(self._ages(rows), 8), radius * _TAIL / speed)
        links = np.arange(1, _TAIL + 1)[:, None]
        back = (ticks * pen.scale * links / _TAIL).astype(np.float32)
        moving = (speed * ticks > radius) & (table.f["opacity"].take(rows) > 0.4)
        sizes = np.rint(radius * pen.scale).astype(np.int64)
        keys = (self._colors(rows) & 0xF0F0F0) << 16 | sizes << 4 | links

        def light(key: int) -> Surface:
            left = 1 - (key & 15) / (_TAIL + 2)
            size = round((key >> 4 & 0xFFF) * (0.5 + left) + 1)
            return pen.sprites.cache.get(pixels.light, size, pixels.unpack(key >> 16), left * 0.6)

        x, y = self._x.take(at) - dx * back, self._y.take(at) - dy * back
        batch = Batch(keys[:, moving].ravel(), x[:, moving].ravel(), y[:, moving].ravel(), light)
        batch.draw(pen.surface, pygame.BLEND_RGB_ADD)

    def _colors(self, rows: Rows) -> Keys:
        """Each one's colour, multiplied by its tint."""
        i = self._run.table.i
        own, tint = self._color.take(i["kind"].take(rows)), i["tint"].take(rows)
        tint = np.where(tint, tint, 0xFFFFFF)
        red, green, blue = ((own >> n & 255) * (tint >> n & 255) // 255 << n for n in (16, 8, 0))
        colors: Keys = red | green | blue
        return colors

    def _keys(self, pen: Painter, rows: Rows, glow: bool) -> Keys:
        f, i, tick = self._run.table.f, self._run.table.i, self._run.tick
        kinds, angle, ages = i["kind"].take(rows), f["angle"].take(rows), self._ages(rows)
        role, foe = i["role"].take(rows), i["team"].take(rows) == c.ENEMY
        hostile = foe & (role == c.SHOT)
        size = np.maximum(f["radius"].take(rows) * self._scale.take(kinds) * (2 * pen.scale), 2)
        size = np.where(size > _EXACT, _EXACT + np.log(size / _EXACT) / _GROWTH, size)
        turn = angle * self._rotates.take(kinds) + self._spin.take(kinds) * ages * STEP
        opacity = f["opacity"].take(rows)
        opacity *= np.where(
            foe & (role == c.FIGHTER) & self.fade_in, np.minimum(0.3 + ages / _ARRIVAL_TICKS, 1), 1
        )
        opacity *= np.where(f["safe_until"].take(rows) > tick, 0.7, 1)
        tint = i["tint"].take(rows)
        parts = {
            "size": np.minimum(size + 0.5, 180),
            "turn": turn % 360 * (_TURNS / 360) + 0.5,
            # A little past the vertical, so that one that walks straight down does not flicker.
            "flip": self._flips.take(kinds) & (np.cos(np.radians(angle)) < -0.05),
            "fade": np.minimum((1 - opacity) * 8 + 0.5, 7),
            "hit": np.maximum((i["hit_at"].take(rows) - tick + 8) // 2 - 1, 0),
            "hostile": hostile,
            "glow": glow | ~foe | (role != c.FIGHTER) | self._aura.take(kinds),
            "tint": tint >> 9 & 0xFC00 | tint >> 6 & 0x3E0 | tint >> 3 & 0x1F,
        }
        keys: Keys = kinds.astype(np.int64) << _SHIFTS["kind"]
        for name, part in parts.items():
            keys |= (part.astype(np.int64) & (1 << _BITS[name]) - 1) << _SHIFTS[name]
        return keys

    def _picture(self, pen: Painter, key: int, flashes: float) -> Surface:
        body, pose = self._bodies[key >> _SHIFTS["kind"]], key & (1 << _SHIFTS["kind"]) - 1
        recipe = _bake, pen.sprites, body, pose, flashes, pen.scale
        return self._budget.paint(body.id, pen.sprites.cache.get, *recipe) or _NOTHING

    def _figures(self, pen: Painter, rows: Rows, xs: Floats, ys: Floats) -> list[Figure]:
        if not len(rows):
            return []
        f, i = self._run.table.f, self._run.table.i
        sizes = (f[name].take(rows) * pen.scale for name in ("radius", "width", "height", "length"))
        shapes, tints = i["shape"].take(rows), i["tint"].take(rows)
        lifetimes = (i["expires"].take(rows) - i["born"].take(rows)) * STEP
        columns = (
            [self._bodies[kind] for kind in i["kind"].take(rows).tolist()],
            *(it.tolist() for it in (shapes, xs, ys, f["angle"].take(rows) % 360, *sizes)),
            np.where(shapes == c.ARC, f["arc"].take(rows), 360).tolist(),
            map(pixels.unpack, self._colors(rows).tolist()),
            map(pixels.unpack, np.where(tints, tints, 0xFFFFFF).tolist()),
            *(it.tolist() for it in (f["opacity"].take(rows), self._ages(rows) * STEP, lifetimes)),
        )
        return list(map(Figure._make, zip(*columns, strict=True)))


def _bake(sprites: Sprites, body: Body, key: int, flashes: float, scale: float) -> Surface:
    part = {name: key >> _SHIFTS[name] & (1 << bits) - 1 for name, bits in _BITS.items()}
    size = part["size"]
    if size > _EXACT:
        size = round(_EXACT * math.exp((size - _EXACT) * _GROWTH))
    red, green, blue = ((part["tint"] >> n & 31) * 255 // 31 for n in (10, 5, 0))
    tint = (red, green, blue, 255) if part["tint"] else pixels.WHITE
    # The larger it is, the less it reacts: a boss under fire must not be a strobe.
    hit = part["hit"] / 3 * min(1, 44 * scale / size) ** 1.5
    look = Look(
        angle=part["turn"] * 360 / _TURNS,
        flipped=bool(part["flip"]),
        # A throng is dimmed, so that shots and bosses stand out from it.
        tint=tint if part["glow"] else pixels.mix(tint, pixels.BLACK, 0.25),
        opacity=1 - part["fade"] / 8,
        flash=hit * 0.85 * flashes,
        squash=hit * 0.2,
        glow=bool(part["glow"]),
        hostile=bool(part["hostile"]),
    )
    return sprites.bake(body, size, 0, look)
