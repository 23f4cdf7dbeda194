"""Where things are on the screen."""

from prismcade import VIEW

LANES = 5
LANE = 112
WIDTH = LANES * LANE
MIDDLE = VIEW[0] / 2
LEFT = MIDDLE - WIDTH / 2
RIGHT = MIDDLE + WIDTH / 2
RUNNER_Y = 590
#: The thickness of the wall on each side.
WALL = 36
#: The `drift_y` of a backdrop's layer that keeps step with the track.
IN_STEP = 100


def lane_x(lane: int) -> float:
    """The middle of a lane, counted from 0 at the left."""
    return LEFT + (lane + 0.5) * LANE
