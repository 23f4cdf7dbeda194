"""The zones of a journey, each with its own look, tune, patterns and weather."""

from __future__ import annotations

import math
from collections import deque
from typing import Annotated, ClassVar, NamedTuple

import attrs

from prismcade import (
    Color,
    Content,
    Count,
    Group,
    Range,
    Ref,
    Seconds,
    Share,
    Verb,
    World,
    exact,
    hookimpl,
)
from prismcade.plugins.runner.course import Course, Leg, patterns_of
from prismcade.plugins.runner.patterns import Pattern
from prismcade.plugins.runner.race import race_of
from prismcade.plugins.runner.track import IN_STEP
from prismcade.plugins.runner.weather import CALM, Weather

_ITINERARY = "runner:itinerary"
#: A zone begins this far past the last row of the one before.
_BORDER = 140
_BANNER = 3


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Zone(Content):
    """A stretch of a journey. Its `description` tells the player what is new in it."""

    pool: ClassVar[str] = "runner:zones"

    order: Count = 100
    """Its place in the journey, lowest first."""
    seconds: Annotated[float, Range(1, 3600)] = 30
    """About how long it lasts. Its last pattern is never cut short."""
    color: Color = "#ffffff"
    """Of its name."""
    backdrop: Annotated[str, Ref("backdrop", needed=False)] = ""
    """What passes by. A layer with a `drift_y` of 100 keeps step with the track."""
    music: Annotated[str, Ref("music", needed=False)] = ""
    """What plays in it."""
    opens_with: Annotated[str, Ref("runner:pattern", needed=False)] = ""
    """The pattern that shows its idea gently, on the first lap."""
    familiar: Share = 0.3
    """The share of its patterns that belong to no zone."""
    dark: Annotated[float, Range(0, 0.9)] = 0
    """The share of the track ahead that is hidden. A row still shows in time to be passed."""
    wind: Annotated[float, Range(0, 1000)] = 0
    """How fast gusts push the runner sideways: at most, half as fast as it steers."""
    slip: Annotated[float, Range(0, 1)] = 0
    """The seconds that the runner takes to pick up speed, and to stop."""

    @property
    def weather(self) -> Weather:
        return Weather(self.dark, self.wind, self.slip)


class Visit(NamedTuple):
    """A zone's place on the course."""

    zone: Zone
    number: int
    """Counted from 1, on through the laps."""
    lap: int
    begins: float
    ends: float

    def share(self, distance: float) -> float:
        """How much of it is behind a runner."""
        return min(max((distance - self.begins) / max(1, self.ends - self.begins), 0), 1)


@attrs.frozen(kw_only=True)
class Zones(Verb):
    """Leads the course through the mode's zones, and then round them again, harder each lap."""

    rest: Seconds = 1
    """The open track at the start of each zone."""
    lap_reaction: Annotated[float, Range(0.1, 1)] = 0.75
    """Each lap multiplies the time for a decision by this."""
    lap_familiar: Share = 0.5
    """From the second lap, the share of patterns that may be of any zone, but in the dark."""

    @hookimpl(trylast=True)
    def start(self, world: World) -> None:
        if (zones := zones_of(world)) and (course := race_of(world).course):
            course.guide = world.state[_ITINERARY] = _Itinerary(self, zones, course)
            _enter(world, world.state[_ITINERARY].ahead.popleft())

    def update(self, world: World, group: Group) -> None:
        race, coming = race_of(world), next_visit(world)
        if coming and coming.begins <= race.distance:
            _enter(world, world.state[_ITINERARY].ahead.popleft())
        race.weather = (race.visit.zone.weather if race.visit else CALM).felt(world)


def zones_of(world: World) -> list[Zone]:
    zones = (it for it, _ in world.pool(Zone.pool) if isinstance(it, Zone))
    return sorted(zones, key=lambda it: it.order)


def next_visit(world: World) -> Visit | None:
    """The next zone, once the course has been laid that far."""
    itinerary: _Itinerary | None = world.state.get(_ITINERARY)
    return itinerary.ahead[0] if itinerary and itinerary.ahead else None


def _enter(world: World, visit: Visit) -> None:
    race, zone = race_of(world), visit.zone
    race.visit, world.state["runner:zone"] = visit, visit.number
    race.banner = zone.name, zone.description, world.time + _BANNER
    world.backdrop(zone.backdrop, 1.2 if race.distance else 0, race.speed / IN_STEP)
    world.music(zone.music, 1.5)
    world.emit("runner:zone_entered", zone=zone.id, number=visit.number)


class _Itinerary:
    """The course's guide. It is some way ahead of the runner."""

    def __init__(self, rules: Zones, zones: list[Zone], course: Course) -> None:
        self._rules, self._zones = rules, zones
        laps, into = divmod(course.pace.head_start, math.fsum(it.seconds for it in zones))
        self._count = int(laps) * len(zones)
        for zone in zones[:-1]:
            if into < zone.seconds:
                break
            self._count, into = self._count + 1, into - zone.seconds
        self.ahead: deque[Visit] = deque()
        self._open(course, 0, into)

    def _open(self, course: Course, begins: float, skipped: float = 0) -> None:
        lap, place = divmod(self._count, len(self._zones))
        zone, self._count = self._zones[place], self._count + 1
        ends = begins + (zone.seconds - skipped) * course.pace.speed(begins)
        self._visit, self._fresh = Visit(zone, self._count, lap, begins, ends), not lap
        self.ahead.append(self._visit)

    def __call__(self, world: World, course: Course) -> Leg:
        if course.end >= self._visit.ends:
            self._open(course, course.end + _BORDER)
            course.end += _BORDER + self._rules.rest * course.pace.speed(course.end)
        zone, lap = self._visit.zone, self._visit.lap
        haste = exact.pow(self._rules.lap_reaction, lap)
        return Leg(self._pattern(world, course, zone, lap), zone.weather.felt(world), haste)

    def _pattern(self, world: World, course: Course, zone: Zone, lap: int) -> Pattern | None:
        fresh, self._fresh = self._fresh, False
        if fresh and zone.opens_with and isinstance(it := world.content(zone.opens_with), Pattern):
            return it
        pool, lot = patterns_of(world), course.random.random()
        # Another zone's patterns may need more than one row to be in sight.
        if lap and not zone.dark and lot < self._rules.lap_familiar:
            return course.pick(pool)
        own, plain = ([it for it in pool if it[0].zone == id] for id in (zone.id, ""))
        return course.pick((plain if lot < zone.familiar else own) or own or plain)
