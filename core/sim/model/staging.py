"""What scripts ask of the stage. No rule reads it, and the state hash leaves it out.

It is kept as state, and not sent as effects, so it is right for whoever joins a run late: a replay
after a seek, a resumed run, or a screenshot. Times are in ticks.
"""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING, NamedTuple

from prismcade.core.sim.model.clock import RATE, Clock
from prismcade.core.sim.model.events import checked

if TYPE_CHECKING:
    from prismcade.core.sim.entities.entity import Entity

LONGEST_FADE = 60
ZOOMS = 0.25, 4
#: Of glides that have each begun before the last was over.
_MOST_GLIDES = 64


class Tune(NamedTuple):
    """The music that is wanted."""

    id: str = ""
    """Empty for the mode's own."""
    fade: float = 0.5
    volume: float = 1
    source: str = ""
    """Who asked for it."""


class Aim(NamedTuple):
    """What the camera looks at. What is None is as it would be for the players."""

    x: float | None = None
    y: float | None = None
    zoom: float = 1
    follow: Entity | None = None


class Span(NamedTuple):
    """The time that a change takes."""

    began: int = 0
    length: float = 0

    def share(self, tick: float) -> float:
        """How far it has come, from 0 to 1."""
        return min(max((tick - self.began) / self.length, 0), 1) if self.length else 1


class Drift(NamedTuple):
    """The clock by which backdrops drift."""

    since: int = 0
    ticks: float = 0
    speed: float = 1

    def seconds(self, tick: float) -> float:
        return (self.ticks + (tick - self.since) * self.speed) / RATE


class Staging:
    """The latest wishes of one run."""

    def __init__(self, clock: Clock) -> None:
        self.tune = Tune()
        self.glides: list[tuple[Aim, Span]] = []
        """Each leads from wherever the earlier ones have the camera."""
        self.backdrop = self.last_backdrop = ""
        """Ids, or empty for the mode's own."""
        self.fade = Span()
        self.drift = Drift()
        self._clock = clock
        self._camera_source = self._backdrop_source = ""

    def _span(self, seconds: float) -> Span:
        """A frame shows a moment between the last tick and this one. What takes a tick, and is
        asked for in each, is then as smooth as an entity."""
        tick = self._clock.tick
        return Span(tick - 1, max(1, seconds * RATE) if tick or seconds else 0)

    def aim(self, aim: Aim, seconds: float, source: str) -> None:
        self._camera_source, span = source, self._span(seconds)
        if seconds and aim == (self.glides[-1][0] if self.glides else Aim()):
            return
        over = [at for at, (_, it) in enumerate(self.glides) if it.share(span.began) == 1]
        glides = self.glides[max(over, default=0) :]
        if len(glides) >= _MOST_GLIDES:
            del glides[1]
        self.glides = [*glides, (aim, span)]

    def pace(self, speed: float) -> None:
        if speed != self.drift.speed:
            since = max(0, self._clock.tick - 1)
            self.drift = Drift(since, self.drift.seconds(since) * RATE, speed)

    def show(self, id: str, seconds: float, speed: float, source: str) -> None:
        self._backdrop_source, span = source, self._span(seconds)
        self.pace(speed)
        if id != self.backdrop:
            if self.fade.share(span.began) >= 0.5:
                self.last_backdrop = self.backdrop
            self.backdrop, self.fade = id, span

    def drop_sources(self, off: Container[str]) -> None:
        """What has been switched off cannot take back what it asked for."""
        if self.tune.source in off:
            self.tune = Tune()
        if self._camera_source in off:
            self.aim(Aim(), 0.5, "")
        if self._backdrop_source in off:
            self.show("", 0.5, 1, "")


def within(name: str, value: float, low: float, high: float) -> float:
    if not low <= (value := checked(name, value)) <= high:
        raise ValueError(f"{name} must be from {low:g} to {high:g}, not {value:g}")
    return value
