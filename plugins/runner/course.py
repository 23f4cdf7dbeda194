"""The course generator: lays patterns end to end, with time enough between their rows."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from random import Random
from typing import NamedTuple, TypeVar

import attrs

from prismcade import World
from prismcade.plugins.runner import patterns
from prismcade.plugins.runner.hues import Barrier, Hue, Piece, Prize, Slots
from prismcade.plugins.runner.patterns import EMPTY, LETTERS, Line, Pattern, meet
from prismcade.plugins.runner.track import LANE, LANES, RUNNER_Y
from prismcade.plugins.runner.weather import CALM, Weather

_T = TypeVar("_T")

#: The first row is this far off, so that it is in view while the runner waits.
_RUN_UP = 470
#: How many of the latest patterns are passed over, where there are others.
_RECENT = 2
#: However hard a course gets, it allows this many seconds for a decision.
_LEAST_THOUGHT = 0.05
#: A row that comes out of the dark, or changes, is given this much of the usual time.
_SURPRISE = 1.25
_ANYWHERE = frozenset((hand, lane) for hand in patterns.EVERY_HAND for lane in range(LANES))


@attrs.frozen
class Pace:
    """How a run speeds up. It does so steadily, so the speed at any distance is known ahead."""

    start: float
    top: float
    seconds: float
    head_start: float = 0
    """The seconds of speeding up that are behind it at distance 0."""

    def speed(self, distance: float) -> float:
        gain = max(0, self.top - self.start) / self.seconds
        first = self.start + gain * self.head_start
        return min(self.top, math.sqrt(first * first + 2 * gain * distance))

    def progress(self, distance: float) -> float:
        """From 0 at the starting speed to 1 at the top."""
        if self.top <= self.start:
            return 1
        return (self.speed(distance) - self.start) / (self.top - self.start)


@attrs.frozen
class Row:
    """One line of a pattern, in its colours and its place."""

    at: float
    """The distance at which its middle reaches the runner."""
    pieces: tuple[Piece | None, ...]
    """What is in each lane at that moment."""
    drift: float
    """How far it slides to the right for each pixel that it comes down."""
    cells: tuple[str, ...]
    letters: Mapping[str, str]
    """The pattern's letter for each primary."""
    survivors: frozenset[Slots]
    prizes: tuple[Prize | None, ...]
    ends: float
    """The distance at which the last row of its pattern reaches the runner."""
    lit_from: float = math.inf
    """How near it must be to show in the dark."""
    true_from: float = math.inf
    """How near it must be to show its true colours."""

    def seen_from(self, ahead: float) -> tuple[Piece | None, ...]:
        """What seems to be in each lane."""
        return self.pieces if ahead <= self.true_from else (*self.pieces[1:], self.pieces[0])

    @property
    def depth(self) -> float:
        return _depth(self.pieces)

    @property
    def is_gate(self) -> bool:
        """Whether it takes the right colour to pass it."""
        return all(piece and piece.role == "shot" for piece in self.pieces)

    @property
    def openers(self) -> list[str]:
        """The hues in it that a runner can have and still go on to the pattern's end."""
        return sorted(
            {
                piece.hue
                for piece, cell in zip(self.pieces, self.cells, strict=True)
                if piece and any(meet(hand, cell) for hand in self.survivors)
            }
        )

    def ways(self, slots: Slots) -> list[int]:
        """The lanes by which a runner with these slots can go on to the pattern's end."""
        hand = Slots(*(self.letters.get(primary, "") for primary in slots))
        return [lane for lane, cell in enumerate(self.cells) if meet(hand, cell) in self.survivors]


class Leg(NamedTuple):
    """A pattern to lay, and how."""

    pattern: Pattern | None
    weather: Weather = CALM
    haste: float = 1
    """Multiplies the time to think."""
    as_written: bool = False
    """It is not mirrored, and `a`, `b` and `c` are the mode's first three primaries."""


@attrs.define
class Course:
    """The rows ahead of the runner. There are always more than the screen shows."""

    random: Random
    pace: Pace
    primaries: Sequence[str]
    reaction: tuple[float, float]
    """The seconds to think before each move, at the starting speed and at the top."""
    slide: float
    rows: deque[Row] = attrs.field(factory=deque)
    """Those that the runner has not yet left behind."""
    end: float = _RUN_UP
    """The distance up to which it is laid."""
    guide: Callable[[World, Course], Leg] | None = None
    """Chooses what comes next. Without one, it is any of the mode's patterns."""
    _letters: dict[str, str] = attrs.field(init=False)
    _last_depth: float | None = None
    _recent: deque[Pattern] = attrs.field(factory=lambda: deque(maxlen=_RECENT))

    @_letters.default
    def _in_order(self) -> dict[str, str]:
        # The first pattern then does not ask for the first primary, which a runner may start as.
        return dict(zip(self.primaries, LETTERS, strict=False))

    def extend(self, world: World, until: float) -> list[Row]:
        """Lay patterns until the course reaches a distance, and return the new rows."""
        laid: list[Row] = []
        while self.end < until:
            if rows := self._lay(world):
                laid += rows
            else:
                # Content is switched off, so that nothing passable came up: leave open track.
                self.end += RUNNER_Y / 4
        self.rows += laid
        return laid

    def pick(self, pool: Sequence[tuple[Pattern, float]]) -> Pattern | None:
        """One of some patterns by its weight, and if possible none of the latest."""
        return self._draw([it for it in pool if it[0] not in self._recent] or pool)

    def _lay(self, world: World) -> list[Row]:
        leg = self.guide(world, self) if self.guide else Leg(self.pick(patterns_of(world)))
        if leg.pattern is None:
            return []
        self._recent.append(leg.pattern)
        letters = self._in_order() if leg.as_written else self._recolour()
        pieces = self._cast(world, letters)
        mirror = 1 if leg.as_written else self.random.choice((1, -1))
        lines = [self._vary(line, pieces, mirror) for line in leg.pattern.lines]
        survivors = patterns.survivors(tuple(frozenset(line.cells) for line in lines))
        if survivors is None:
            return []

        rows: list[Callable[..., Row]] = []
        # Where the runner may be, and with what, if it is to survive.
        places = _ANYWHERE
        for line, alive in zip(lines, survivors, strict=True):
            if changes := patterns.CHANGES in line.marks:
                # Until it changes, it may have drawn the runner to any lane.
                places = frozenset((hand, lane) for hand, _ in places for lane in range(LANES))
            lanes, places = _cross(places, line.cells, alive)
            row = tuple(pieces.get(cell) for cell in line.cells)
            notice = self._advance(world, leg, lanes, _depth(row))
            slide = math.fsum(patterns.SLIDES.get(mark, 0) for mark in set(line.marks)) * mirror
            prizes = tuple(self._prize(world, mark) if mark else None for mark in line.prizes)
            lit = max(notice, leg.weather.sight) if leg.weather.dark else math.inf
            known = self.end, row, slide * self.slide, line.cells, letters, alive, prizes
            rows.append(
                partial(Row, *known, lit_from=lit, true_from=notice if changes else math.inf)
            )
        return [row(ends=self.end) for row in rows]

    def _prize(self, world: World, mark: str) -> Prize | None:
        pool = [(it, weight) for it, weight in world.pool(Prize.pool) if isinstance(it, Prize)]
        return self._draw([it for it in pool if it[0].power_up == (mark == patterns.POWER_UP)])

    def _recolour(self) -> dict[str, str]:
        """Every letter gets a new primary, so that the last gate's colour seldom opens the next."""
        while True:
            drawn = self.random.sample(self.primaries, len(LETTERS))
            letters = dict(zip(drawn, LETTERS, strict=True))
            if not letters.items() & self._letters.items():
                self._letters = letters
                return letters

    def _advance(self, world: World, leg: Leg, lanes: int, depth: float) -> float:
        """Move the end on by enough for the runner to see a row, and move `lanes` across.

        Returns how far off the runner has to see it for that.
        """
        ahead = self.end + RUNNER_Y
        slow, quick = self.reaction
        thought = slow + (quick - slow) * self.pace.progress(ahead)
        thought = max(thought * leg.haste, min(thought, _LEAST_THOUGHT))
        slowest = min(it.speed for it in world.players or [world.player]) - leg.weather.wind
        seconds = thought + lanes * LANE / max(slowest, LANE) if lanes else thought / 2
        run_up = (seconds + 2 * leg.weather.slip) * self.pace.speed(ahead)
        radius = widest(world)
        if self._last_depth is not None:
            self.end += (self._last_depth + depth) / 2 + 2 * radius + run_up
        self._last_depth = depth
        return depth / 2 + radius + _SURPRISE * run_up

    def _cast(self, world: World, letters: Mapping[str, str]) -> dict[str, Piece]:
        """A piece for each way of writing a cell."""
        choices: dict[str, list[tuple[Piece, float]]] = {}
        for piece, weight in world.pool(Piece.pool):
            if isinstance(piece, Piece) and isinstance(hue := world.content(piece.hue), Hue):
                word = "".join([letters.get(primary, "?") for primary in hue.primaries])
                sign = patterns.BARRIER if isinstance(piece, Barrier) else ""
                # The ways through are worked out for safe primary fields, and all else deadly.
                if (piece.role == "pickup") == (len(sign + word) == 1):
                    for spelling in dict.fromkeys((word, word[::-1])):
                        choices.setdefault(sign + spelling, []).append((piece, weight))
        return {cell: drawn for cell, pool in choices.items() if (drawn := self._draw(pool))}

    def _vary(self, line: Line, pieces: Mapping[str, Piece], mirror: int) -> Line:
        cells = [cell if cell in pieces else EMPTY for cell in line.cells]
        order = list(range(LANES))[::mirror]
        if patterns.SHUFFLE in line.marks:
            self.random.shuffle(order)
        prizes = tuple(line.prizes[it] for it in order)
        return Line(tuple(cells[it] for it in order), line.marks, prizes)

    def _draw(self, pool: Sequence[tuple[_T, float]]) -> _T | None:
        if len(pool) < 2:
            return pool[0][0] if pool else None
        return self.random.choices(pool, [weight for _, weight in pool])[0][0]


def patterns_of(world: World) -> list[tuple[Pattern, float]]:
    """Those that may turn up by now, with their weights."""
    return [(it, weight) for it, weight in world.pool(Pattern.pool) if isinstance(it, Pattern)]


def widest(world: World) -> float:
    """The radius of the largest runner."""
    return max(it.radius for it in world.players or [world.player])


def _depth(pieces: Sequence[Piece | None]) -> float:
    return max((piece.height for piece in pieces if piece), default=0)


_Places = frozenset[tuple[Slots, int]]


@lru_cache(maxsize=4096)
def _cross(places: _Places, cells: tuple[str, ...], alive: frozenset[Slots]) -> tuple[int, _Places]:
    """The most lanes that anyone has to move to get through a row, and where they may end up."""
    ways = {
        hand: [
            (after, lane)
            for lane, cell in enumerate(cells)
            if (after := meet(hand, cell)) is not None and after in alive
        ]
        for hand in {hand for hand, _ in places}
    }
    lanes = max(min(abs(lane - way) for _, way in ways[hand]) for hand, lane in places)
    return lanes, frozenset(place for options in ways.values() for place in options)
