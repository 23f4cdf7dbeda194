"""Time in a run, which is counted in ticks."""

import math

import attrs

RATE = 60
STEP = 1 / RATE
"""The seconds in a tick."""
NEVER = 2**31 - 1


@attrs.define
class Clock:
    """How many ticks a run has played."""

    tick: int = 0
    lag: float = 0
    """How far after this tick the running script or timer was really due, as a share of one."""


def carry(seconds: float, lag: float) -> tuple[int, float]:
    """A wait as whole ticks, at least one, and the fraction of a tick that the next wait owes.

    `lag` is that fraction from the last wait. Handing it on keeps a loop of waits at its rate.
    """
    if not seconds >= 0:
        raise ValueError(f"a time must be 0 seconds or more, not {seconds}")
    if seconds < STEP:
        return 1, lag
    exact = (seconds * RATE if seconds * RATE <= NEVER // 2 else NEVER // 2) + lag
    whole = math.floor(exact + 0.5) if exact >= 0.5 else 1
    return whole, exact - whole


def ticks(seconds: float) -> int:
    """A time as whole ticks, at least one."""
    return carry(seconds, 0)[0]
