"""The memory in which c/poses.c lays out the entities of a frame."""

import ctypes
from collections.abc import Sequence
from ctypes import c_double, c_int, c_int32, c_int64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prismcade.core.shell.paint import pixels
from prismcade.core.shell.paint.bending import Bend
from prismcade.core.shell.paint.drawlist import POSE
from prismcade.core.shell.paint.mesh import Distinct, routine
from prismcade.core.shell.stage.acting import MOST_REMAINS, Moment
from prismcade.core.sim.entities.columns import Table
from prismcade.core.sim.model.definitions import Body, marked
from prismcade.core.sim.model.values import SHAPES
from prismcade.core.sim.physics.layout import ROWS, members
from prismcade.core.sim.physics.library import function

AS_FIGURE, AS_SPRITE, AS_WARNING, AS_PLAYER, AS_AURA = range(5)
"""The part that an entity plays in a frame."""
GLOWING, HOSTILE, SILHOUETTE, LIGHT = (1 << bit for bit in range(8, 12))
"""In a picture's key, above the step of its size."""
SEEN, FOES, STRUCK, SIZE = range(5, 9)
"""The columns of the census that come after the measures of painting."""
MOST_TRAILS = 250
_TAIL, _MOST_AURAS, _SPOTS, _FIGURE_COLUMNS = 7, 16, 1 << 15, 18
_STYLE = np.dtype(
    members(
        (float, "scale spin"),
        (np.int32, "layer color drawn warning aura simple round rotates flips trail muted"),
    ),
    align=True,
)

size_step = function("size_step", c_int, c_double)
step_size = routine("step_size")
_look_over, _pose_all = routine("look_over"), routine("pose_all")


class _Scene(ctypes.Structure):
    _fields_ = members(
        (c_void_p, "styles census found rows poses trails figures pictures depths moment"),
        (c_double, "left top width height x y scale"),
        (c_double, "between large flashes crowd_flashes usual_size friendly"),
        (c_int32, "kinds opacity fade_in glows most_trails"),
        (c_int32, "seen auras posed players figured trailed"),
        (c_int32 * _MOST_AURAS, "aura_rows"),
    )


assert function("scene_size", c_int64)() == ctypes.sizeof(_Scene), "the kernel must be built again"


def read_key(key: int) -> tuple[int, int, int, Bend]:
    """A picture's kind, size and frame, and how it is bent."""
    across, down = (((key >> at & 31) ^ 16) / 16 for at in (54, 59))
    bend = Bend((key >> 22 & 63) * 360 / 64, across, down)
    return key >> 32 & (1 << 22) - 1, step_size(key & 255), key >> 12 & 1023, bend


def _style(body: Body) -> tuple[float, ...]:
    warning = marked(body, "danger_marker")
    return (
        *(body.sprite_scale, body.spin, body.layer, pixels.pack(pixels.rgba(body.color))),
        *(body.sprite != "none" or warning, warning, marked(body, "aura_marker")),
        *(body.sprite in SHAPES, body.sprite in ("circle", "ring")),
        *(body.turns == "rotate", body.turns == "flip", body.trail, False),
    )


class Scene:
    """Set the view in `state`, and call `look_over`; set the rest, and call `pose_all`."""

    def __init__(self, table: Table, moment: Moment) -> None:
        self.state = _Scene(moment=ctypes.addressof(moment), opacity=table.at["opacity"])
        self._table = table
        self._blocks: dict[str, NDArray[Any]] = {}
        self.styles: NDArray[Any] = np.empty(0, _STYLE)
        self.census: NDArray[Any] = np.empty((0, SIZE + 1))
        self._share("found", np.empty(ROWS, np.int32))
        self._share("rows", np.empty(ROWS, np.int32))
        self._share("depths", np.empty(_SPOTS, np.uint8))
        # An entity that has just been hit has a second pose, for its flash.
        self._poses = self._share("poses", np.empty(2 * ROWS + MOST_REMAINS, POSE))
        self._trails = self._share("trails", np.empty((MOST_TRAILS + 1) * _TAIL, POSE))
        self._figures = self._share("figures", np.empty((ROWS + _MOST_AURAS, _FIGURE_COLUMNS)))
        self.pictures = Distinct()
        self.state.pictures = self.pictures.address

    def _share(self, name: str, block: NDArray[Any]) -> NDArray[Any]:
        self._blocks[name] = block
        setattr(self.state, name, block.ctypes.data)
        return block

    def add_kinds(self, bodies: Sequence[Body]) -> None:
        styles = np.append(self.styles, np.array([_style(it) for it in bodies], _STYLE))
        self.styles, self.state.kinds = self._share("styles", styles), len(styles)
        self.census = self._share("census", np.zeros((len(styles), SIZE + 1)))

    def look_over(self) -> None:
        _look_over(ctypes.byref(self._table.kernel.sim), ctypes.byref(self.state))

    def pose_all(self) -> tuple[NDArray[np.void], NDArray[np.void], list[list[float]]]:
        """The poses, those of the trails, and a row for each figure."""
        state = self.state
        state.most_trails = min(state.most_trails, MOST_TRAILS)
        _pose_all(ctypes.byref(self._table.kernel.sim), ctypes.byref(state))
        poses, trails = (
            np.frombuffer(it.tobytes(), POSE)  # NumPy would copy them field by field.
            for it in (self._poses[: state.posed], self._trails[: state.trailed])
        )
        return poses, trails, self._figures[: state.figured].tolist()
