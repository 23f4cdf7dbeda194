"""Where things are on the screen."""

from prismcade import VIEW

LANES = 5
LANE = 112
WIDTH = LANES * LANE
MIDDLE = VIEW[0] / 2
LEFT = MIDDLE - WIDTH / 2
RIGHT = MIDDLE + WIDTH / 2
RUNNER_Y = 590


def lane_x(lane: int) -> float:
    """The middle of a lane, counted from 0 at the left."""
    return LEFT + (lane + 0.5) * LANE
