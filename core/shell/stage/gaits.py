"""The key `motion`, worked out: each gait's figures, and its cycle as a table of stances."""

import functools
from typing import NamedTuple

import attrs
import numpy as np
from numpy.typing import NDArray

from prismcade.core.sim.model.animation import Ending, Gait, Motion
from prismcade.core.sim.model.definitions import Body, Character, has_body_key
from prismcade.core.sim.model.values import SHAPES

PHASES = 64
"""In a cycle, which is two steps: one to each side."""
BEATS = 2


class Manner(NamedTuple):
    """A `Motion` with nothing left out."""

    gait: Gait
    rate: float
    bob: float
    squash: float
    sway: float
    lean: float
    wind_up: float
    death: Ending


_GAITS = (
    Manner("still", 2, 0, 0, 0, 0, 0, "none"),
    Manner("walk", 4.5, 0.07, 0.06, 6, 5, 0.7, "topple"),
    Manner("lumber", 2.4, 0.05, 0.06, 8, 3, 0.7, "topple"),
    Manner("hop", 1.9, 0.3, 0.22, 0, 4, 0.8, "melt"),
    Manner("float", 0.7, 0.09, 0.04, 3, 7, 0.7, "fade"),
    Manner("flap", 4.5, 0.09, 0.22, 0, 10, 0.7, "spin"),
    Manner("pulse", 1.2, 0, 0.05, 0, 0, 0.6, "pop"),
)


def manner_of(body: Body, wearer: Body) -> Manner:
    """How a picture moves on some content, which is its own unless a script has swapped it."""
    motion = body.motion if has_body_key(type(body), "motion") else Motion()
    sheet, gait = body.provenance.sheet, motion.gait
    if not gait and (wearer.role != "fighter" or (sheet and len(sheet.frames) > 1)):
        gait = "still"
    elif not gait:
        gait = "pulse" if body.sprite in SHAPES or body.turns == "rotate" or body.spin else "walk"
    manner = next(it for it in _GAITS if it.gait == gait)
    if body.turns == "rotate":
        manner = manner._replace(lean=0)
    if isinstance(wearer, Character):  # Weapons attack all the time.
        manner = manner._replace(wind_up=manner.wind_up / 3)
    given = attrs.asdict(motion, filter=lambda _, value: value is not None)
    return manner._replace(**given)


@functools.lru_cache(maxsize=256)
def stances(manner: Manner) -> NDArray[np.float32] | None:
    """A cycle standing and a cycle moving, in rows as `Stance` has them. None if it is still."""
    gait, _, bob, squash, sway, lean, *_ = manner
    if not (bob or squash or sway or lean):
        return None
    side = np.arange(PHASES) * (2 * np.pi / PHASES)
    beat, none = side * BEATS, np.zeros(PHASES)
    rock, arch = np.sin(side) * sway, np.abs(np.sin(side))

    def cycle(rise: NDArray[np.float64], *rest: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.stack([none, -rise, *rest], 1)

    def on_foot(rise: NDArray[np.float64], *bent: NDArray[np.float64]) -> NDArray[np.float64]:
        """Its feet stay where they are as it stretches."""
        angle, stretch = bent
        return cycle(rise + stretch / 2, angle, 1 - 0.8 * stretch, 1 + stretch)

    if gait in ("walk", "lumber", "hop"):
        standing = on_foot(none, none, np.sin(side) * min(squash * 0.6, 0.08))
        if gait == "hop":
            # It is on the ground for the first third of each hop.
            share = side / np.pi % 1
            down, up = np.sin(np.minimum(share * 3, 1) * np.pi), np.maximum(share * 1.5 - 0.5, 0)
            height = 4 * up * (1 - up)
            moving = on_foot(bob * height, rock, squash * (0.6 * np.sqrt(height) - down))
        else:
            moving = on_foot(bob * arch, rock, squash * (2 * arch - 1.2))
    else:
        wave = np.sin(beat)
        if gait == "flap":
            across, down = 1 + squash * (wave - 1) / 2, 1 - squash * wave * 0.8
        else:
            across, down = 1 + squash * wave * (-1 if gait == "float" else 1), 1 + squash * wave
        standing = moving = cycle(bob * np.cos(beat), rock, across, down)
    return np.array([standing, moving], np.float32)
