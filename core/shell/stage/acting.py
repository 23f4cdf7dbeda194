"""What c/animation.h needs to know of each kind, of swapped sprites and of those that have died."""

import copy
import ctypes
import math
from ctypes import c_double, c_int32, c_void_p
from pathlib import Path
from typing import get_args

import attrs
import numpy as np
from numpy.typing import NDArray

from prismcade.core.errors import UserError, did_you_mean
from prismcade.core.shell.paint import Sprites
from prismcade.core.shell.paint.clips import Clips, clips_of
from prismcade.core.shell.stage.gaits import BEATS, PHASES, manner_of, stances
from prismcade.core.sim.entities import looks
from prismcade.core.sim.model.animation import Ending
from prismcade.core.sim.model.clock import RATE
from prismcade.core.sim.model.definitions import Body, marked
from prismcade.core.sim.model.events import Effect
from prismcade.core.sim.model.values import SHAPES
from prismcade.core.sim.physics.layout import ROWS, members
from prismcade.core.sim.run import Run

MOST_REMAINS = 128
#: How long a death lasts: of most, and of a player or whatever has an aura.
_DYING, _DYING_GRANDLY = 0.4, 1.2
#: The ticks in which a picture goes most of the way to a new pace or lean.
_EASING = 4
_LENT = "sprite", "color", "glow", "sprite_scale", "turns", "spin"
_ACT = np.dtype(
    members(
        (np.uintp, "roles clips names gait"),
        (float, "rate lean wind_up"),
        (np.int32, "clip_count ending grounded small lacks"),
    ),
    align=True,
)


class Moment(ctypes.Structure):
    _fields_ = members(
        (c_void_p, "acts looks bearings remains"),
        (c_double, "now seconds ease"),
        (c_int32, "swaps remains_count smooth crowded"),
    )


class Acting:
    """A kind is dressed when it is first seen. Each swapped sprite counts as one more kind."""

    def __init__(self, run: Run, sprites: Sprites) -> None:
        self._run, self._sprites = run, sprites
        self.bodies = list(run.prefabs.bodies)
        self._first_swap = len(self.bodies)
        self._lenders: dict[int, Body] = {}
        self._acts = np.zeros(len(self.bodies) + looks.MOST_NAMES, _ACT)
        self._dressed = np.zeros(len(self._acts))
        self._dying: dict[int, float] = {}
        self._sheets: dict[int, tuple[Clips, NDArray[np.int32]]] = {}
        self._gaits: list[object] = []
        self._named = 0
        self._reported: set[tuple[int, int]] = set()
        self._bearings = np.zeros((ROWS, 4), np.int32)
        self._remains = np.zeros((MOST_REMAINS, 10))
        self._fallen = 0
        self._last_ends = 0.0
        blocks = self._acts, run.looks.columns, self._bearings, self._remains
        self.moment = Moment(*(it.ctypes.data for it in blocks))

    def advance(self, seconds: float) -> None:
        self.moment.seconds += seconds
        if self.moment.seconds > self._last_ends:
            self.moment.remains_count = self._fallen = 0

    def begin_frame(self, between: float) -> None:
        """After this, `bodies` may be longer."""
        moment, now = self.moment, self._run.tick - 1 + between
        moment.now, moment.ease = now, -math.expm1(-abs(now - moment.now) / _EASING)
        self._take_swaps()

    def _take_swaps(self) -> None:
        swaps, known = self._run.looks.swaps, len(self.bodies) - self._first_swap
        if len(swaps) > known:
            self.moment.swaps = self._first_swap
            for swap in list(swaps)[known:]:
                self.bodies.append(self._swapped(swap))

    def _swapped(self, swap: looks.Swap) -> Body:
        blueprint, text = self._run.blueprint, swap.text
        wearer = self.bodies[self._run.prefabs.index.get(swap.id, 0)]
        try:
            if text in SHAPES or "." in text:
                return blueprint.restyle(wearer, text, swap.home) if wearer.id else wearer
            homes = swap.home or wearer.provenance.source
            ids = [*map(blueprint.current_id, self._run.prefabs.spellings(text, homes))]
            lender = next(filter(None, map(blueprint.content.get, ids)), None)
            if isinstance(lender, Body):
                self._lenders[len(self.bodies)] = lender
                return _disguised(wearer, lender)
            if not any(id in blueprint.off or id in blueprint.absent for id in ids):
                hint = did_you_mean(text, [*SHAPES, *self._run.prefabs.index])
                raise UserError(f"It is no file, shape or id of content with a picture.{hint}")
        except UserError as error:
            self._sprites.report(f"{wearer.id}: a script set its sprite to '{text}'. {error}")
        return wearer

    def prepare(self, seen: NDArray[np.float64]) -> None:
        """Get ready to pose the kinds of which some are seen."""
        for kind in (seen > self._dressed[: len(seen)]).nonzero()[0].tolist():
            self._dress(kind)
        if self._named != len(self._run.looks.animations):
            self._named = len(self._run.looks.animations)
            for kind in self._sheets:
                self._name(kind)

    def _dress(self, kind: int) -> None:
        body, act = self.bodies[kind], self._acts[kind]
        manner, clips = manner_of(self._lenders.get(kind, body), body), clips_of(body)
        self._dressed[kind] = math.inf
        act["rate"] = manner.rate * PHASES / BEATS / RATE
        act["lean"], act["wind_up"] = manner.lean, manner.wind_up
        act["grounded"] = body.turns != "rotate"
        act["small"] = self._sprites.pictures.may_be_pixel_art(body)
        act["ending"] = get_args(Ending).index(manner.death)
        if (table := stances(manner)) is not None:
            self._gaits.append(table)
            act["gait"] = table.ctypes.data
        if manner.death != "none":
            grand = marked(body, "aura_marker") or body.team == "player"
            self._dying[kind] = _DYING_GRANDLY if grand else _DYING
        if clips:
            self._sheets[kind] = clips, (names := np.zeros(len(clips.names), np.int32))
            act["roles"], act["clips"] = map(ctypes.addressof, (clips.roles, clips.all))
            act["names"], act["clip_count"] = names.ctypes.data, len(names)
            self._name(kind)
            if clips.roles.death.count:
                self._dying[kind] = clips.roles.death.once / RATE

    def _name(self, kind: int) -> None:
        clips, numbers = self._sheets[kind]
        numbers[:] = [self._run.looks.animations.get(it, 0) for it in clips.names]

    def report_unknown(self) -> None:
        """Tell of the animations that the last frame was asked for in vain, each once."""
        if not self._named:
            return
        lacks = self._acts["lacks"][: len(self.bodies)]
        for kind in np.flatnonzero(lacks).tolist():
            number, lacks[kind] = int(lacks[kind]), 0
            if (kind, number) not in self._reported:
                self._reported.add((kind, number))
                body, name = self.bodies[kind], list(self._run.looks.animations)[number - 1]
                hint = (
                    did_you_mean(name, self._sheets[kind][0].names) if kind in self._sheets else ""
                )
                picture = Path(body.sprite).name
                self._sprites.report(f"{body.id}: {picture} has no animation '{name}'.{hint}")

    def bury(self, effect: Effect) -> None:
        """Keep the picture of one that has died. In a screenshot its row has gone by now."""
        table, cells = self._run.table, self._run.looks.columns
        kind, top = self._run.prefabs.index.get(effect.id, 0), table.top
        if self._run.looks.swaps:
            self._take_swaps()
            row = int((cells[looks.ID] == effect.entity).argmax())
            kind = self._first_swap + int(swap) - 1 if (swap := cells[looks.SPRITE, row]) else kind
        if not self._dressed[kind]:
            self._dress(kind)
        if not (seconds := self._dying.get(kind)):
            return
        row = int((table.i["id"][:top] == effect.entity).argmax())
        angle, tint = table.f["angle"].item(row), table.i["tint"].item(row)
        opacity = table.f["opacity"].item(row) * (not table.i["hidden"].item(row)) if row else 1
        body, began = self.bodies[kind], self.moment.seconds
        spun = body.spin * (self._run.tick - table.i["born"].item(row)) / RATE
        place = effect.x, effect.y, effect.amount, angle, spun
        self._remains[self._fallen % MOST_REMAINS] = kind, *place, tint, opacity, began, seconds
        self._fallen += 1
        self._last_ends = max(self._last_ends, began + seconds)
        self.moment.remains_count = min(self._fallen, MOST_REMAINS)


def _disguised(wearer: Body, lender: Body) -> Body:
    """It keeps its id, so it still pays for its own painting."""
    body = copy.copy(wearer)
    provenance = attrs.evolve(wearer.provenance, sheet=lender.provenance.sheet)
    for key, value in (*((it, getattr(lender, it)) for it in _LENT), ("provenance", provenance)):
        object.__setattr__(body, key, value)
    return body
