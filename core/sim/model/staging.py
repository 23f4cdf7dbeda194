"""What scripts ask of the stage. No rule reads it, and the state hash leaves it out.

It is kept as state, and not sent as effects, so it is right for whoever joins a run late: a replay
after a seek, a resumed run, or a screenshot.
"""

from collections.abc import Container
from typing import NamedTuple

from prismcade.core.sim.model.events import checked

LONGEST_FADE = 60


class Tune(NamedTuple):
    """The music that is wanted."""

    id: str = ""
    """Empty for the mode's own."""
    fade: float = 0.5
    volume: float = 1
    source: str = ""
    """Who asked for it."""


class Staging:
    """The latest wishes of one run."""

    def __init__(self) -> None:
        self.tune = Tune()

    def drop_sources(self, off: Container[str]) -> None:
        """What has been switched off cannot take back what it asked for."""
        if self.tune.source in off:
            self.tune = Tune()


def within(name: str, value: float, low: float, high: float) -> float:
    if not low <= (value := checked(name, value)) <= high:
        raise ValueError(f"{name} must be from {low:g} to {high:g}, not {value:g}")
    return value
