"""Time in a run, which is counted in ticks."""

RATE = 60
STEP = 1 / RATE
"""The seconds in a tick."""
NEVER = 2**31 - 1


def ticks(seconds: float) -> int:
    """A time as whole ticks, at least one."""
    if not seconds >= 0:
        raise ValueError(f"a time must be 0 seconds or more, not {seconds}")
    return max(1, round(min(seconds * RATE, NEVER // 2)))
