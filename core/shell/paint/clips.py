"""A sheet's animations as c/animation.h has them, and which of them play by themselves."""

import ctypes
import functools
from ctypes import c_double, c_int, c_int32, c_void_p

import numpy as np

from prismcade.core.sim.model.animation import Sheet, Tag
from prismcade.core.sim.model.clock import RATE
from prismcade.core.sim.model.definitions import Body
from prismcade.core.sim.physics.library import function

_FOREVER = 1e18
_REACTIONS = "wind_up", "attack", "hurt", "death"
_STATES = "idle", "move"


class Clip(ctypes.Structure):
    _fields_ = (
        ("starts", c_void_p),
        *((name, c_double) for name in ("pace", "rate", "cycle", "cycles", "length", "once")),
        *((name, c_int32) for name in ("first", "count", "reverse")),
    )


class Roles(ctypes.Structure):
    _fields_ = tuple((name, Clip) for name in (*_STATES, *_REACTIONS))


_frame_at = function("clip_frame", c_int, ctypes.POINTER(Clip), c_double)


class Clips:
    def __init__(self, sheet: Sheet) -> None:
        self._starts = np.cumsum([0, *(it.seconds * RATE for it in sheet.frames)])
        tags = dict(sheet.tags)
        self.names = list(tags)
        self.all = (Clip * len(tags))(*map(self._clip, tags.values()))
        self.roles = Roles(**{it: self._clip(tags[it]) for it in _REACTIONS if it in tags})
        loops = {it: tags[it]._replace(repeat=0) for it in _STATES if it in tags}
        others = (tag for name, tag in (tags | loops).items() if name not in _REACTIONS)
        usual = next(others, None) or _untagged(sheet)
        for name in _STATES:
            setattr(self.roles, name, self._clip(loops.get(name, usual)))

    def _clip(self, tag: Tag) -> Clip:
        starts = self._starts[tag.first : tag.last + 2]
        span, count = starts[-1] - starts[0], len(starts) - 1
        reverse = tag.direction.endswith("reverse")
        pingpong = tag.direction.startswith("pingpong") and count > 1
        pace = span / (tag.seconds * RATE * count) if tag.seconds else 1
        cycle, length = span, span * (tag.repeat or 1)
        if pingpong:
            # Each way after the first leaves out the frame that it turns on.
            ends = starts[1] - starts[0], starts[-1] - starts[-2]
            near, far = ends[::-1] if reverse else ends
            cycle, ways = 2 * span - near - far, tag.repeat or 2
            length = span * ways - far * (ways // 2) - near * ((ways - 1) // 2)
        lengths = length / pace if tag.repeat else _FOREVER, length / pace
        rates = pace, count / span, cycle, 1 / cycle
        return Clip(starts.ctypes.data, *rates, *lengths, tag.first, count, reverse)


def _untagged(sheet: Sheet) -> Tag:
    """The first run of frames that no tag covers, or else the first tag."""
    free = np.ones(len(sheet.frames) + 1, bool)
    for _, tag in sheet.tags:
        free[tag.first : tag.last + 1] = False
    free[-1] = False
    if not free.any():
        return sheet.tags[0][1]._replace(repeat=0)
    first = int(free.argmax())
    return Tag(first, first + int(free[first:].argmin()) - 1)


@functools.lru_cache(maxsize=256)
def clips_of(body: Body) -> Clips | None:
    """None for a single picture."""
    sheet = body.provenance.sheet
    return Clips(sheet) if sheet else None


def resting_frame(body: Body, seconds: float) -> int:
    """What content shows where it is no entity, as on a card."""
    if not body.provenance.sheet or not (clips := clips_of(body)):
        return 0
    clip = clips.roles.idle
    frame: int = _frame_at(clip, seconds * RATE % clip.length)
    return frame
