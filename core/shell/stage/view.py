"""How much of the world a window of some shape shows."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

import attrs

from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.definitions import VIEW, Content, Mode

NARROW = 680
"""The width that a scene lays itself out for, if it wants to be large in a tall view."""
_KEYS = "view_width", "view_height", "max_view_width", "max_view_height"


class View(NamedTuple):
    """In logical pixels."""

    least: Point = VIEW
    most: Point = VIEW

    def within(self, size: Point) -> Point:
        """What is shown in an area of these proportions. The rest of the area is left black."""
        scale = min(size[0] / self.least[0], size[1] / self.least[1]) or 1
        width, height = (
            min(max(round(room / scale), least), most)
            for room, least, most in zip(size, self.least, self.most, strict=True)
        )
        return width, height


@functools.lru_cache(maxsize=4)
def view_of(mode: Mode) -> View:
    # A plugin's own kind of mode may have had keys of these names first.
    keys = attrs.fields_dict(type(mode))
    width, height, widest, tallest = (
        getattr(mode, key) if "added" in keys[key].metadata else default
        for key, default in zip(_KEYS, (*VIEW, 0, 0), strict=True)
    )
    return View((width, height), (max(width, widest), max(height, tallest)))


def designer(mode: Mode, content: Mapping[str, Content]) -> Mode:
    """The mode that this one has its view from."""
    line = (mode, *(content.get(id) for id in mode.provenance.parents))
    return [it for it in line if isinstance(it, Mode) and view_of(it) == view_of(mode)][-1]
