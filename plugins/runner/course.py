"""The course generator: lays patterns end to end, with time enough between their rows."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import TypeVar

import attrs

from prismcade import World
from prismcade.plugins.runner import patterns
from prismcade.plugins.runner.hues import Barrier, Hue, Piece, Slots
from prismcade.plugins.runner.patterns import EMPTY, LETTERS, Line, Pattern, meet
from prismcade.plugins.runner.track import LANE, LANES, RUNNER_Y

_T = TypeVar("_T")

#: The first row is this far off, so that it is in view while the runner waits.
_RUN_UP = 470
#: How many of the latest patterns are passed over, where there are others.
_RECENT = 2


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

    @property
    def depth(self) -> float:
        return _depth(self.pieces)

    @property
    def is_gate(self) -> bool:
        """Whether it takes the right colour to pass it."""
        return all(piece and piece.role == "shot" for piece in self.pieces)

    def ways(self, slots: Slots) -> list[int]:
        """The lanes by which a runner with these slots can go on to the pattern's end."""
        hand = Slots(*(self.letters.get(primary, "") for primary in slots))
        return [lane for lane, cell in enumerate(self.cells) if meet(hand, cell) in self.survivors]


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

    def _lay(self, world: World) -> list[Row]:
        pool = [(it, weight) for it, weight in world.pool(Pattern.pool) if isinstance(it, Pattern)]
        pattern = self._draw([it for it in pool if it[0] not in self._recent] or pool)
        if pattern is None:
            return []
        self._recent.append(pattern)
        letters = self._recolour()
        pieces = self._cast(world, letters)
        mirror = self.random.choice((1, -1))
        lines = [self._vary(line, pieces, mirror) for line in pattern.lines]
        survivors = patterns.survivors(tuple(frozenset(line.cells) for line in lines))
        if survivors is None:
            return []

        rows = []
        # Where the runner may be, and with what, if it is to survive. At first, anywhere.
        places = frozenset((hand, lane) for hand in patterns.EVERY_HAND for lane in range(LANES))
        for line, alive in zip(lines, survivors, strict=True):
            lanes, places = _cross(places, line.cells, alive)
            row = tuple(pieces.get(cell) for cell in line.cells)
            self._advance(world, lanes, _depth(row))
            slide = math.fsum(patterns.SLIDES.get(mark, 0) for mark in set(line.marks)) * mirror
            rows.append(Row(self.end, row, slide * self.slide, line.cells, letters, alive))
        return rows

    def _recolour(self) -> dict[str, str]:
        """Every letter gets a new primary, so that the last gate's colour seldom opens the next."""
        while True:
            drawn = self.random.sample(self.primaries, len(LETTERS))
            letters = dict(zip(drawn, LETTERS, strict=True))
            if not letters.items() & self._letters.items():
                self._letters = letters
                return letters

    def _advance(self, world: World, lanes: int, depth: float) -> None:
        """Move the end on by enough for the runner to see a row, and move `lanes` across."""
        if self._last_depth is not None:
            ahead = self.end + RUNNER_Y
            slow, quick = self.reaction
            thought = slow + (quick - slow) * self.pace.progress(ahead)
            slowest = min(it.speed for it in world.players or [world.player])
            seconds = thought + lanes * LANE / max(slowest, LANE) if lanes else thought / 2
            clearance = (self._last_depth + depth) / 2 + 2 * widest(world)
            self.end += clearance + seconds * self.pace.speed(ahead)
        self._last_depth = depth

    def _cast(self, world: World, letters: Mapping[str, str]) -> dict[str, Piece]:
        """A piece for each way of writing a cell."""
        choices: dict[str, list[tuple[Piece, float]]] = {}
        for piece, weight in world.pool(Piece.pool):
            hue = world.content(piece.hue) if isinstance(piece, Piece) else None
            if isinstance(piece, Piece) and isinstance(hue, Hue):
                word = "".join(letters.get(primary, "?") for primary in hue.primaries)
                sign = patterns.BARRIER if isinstance(piece, Barrier) else ""
                # The ways through are worked out for safe primary fields, and all else deadly.
                if (piece.role == "pickup") == (len(sign + word) == 1):
                    for spelling in dict.fromkeys((word, word[::-1])):
                        choices.setdefault(sign + spelling, []).append((piece, weight))
        return {cell: drawn for cell, pool in choices.items() if (drawn := self._draw(pool))}

    def _vary(self, line: Line, pieces: Mapping[str, Piece], mirror: int) -> Line:
        cells = [cell if cell in pieces else EMPTY for cell in line.cells[::mirror]]
        if patterns.SHUFFLE in line.marks:
            self.random.shuffle(cells)
        return Line(tuple(cells), line.marks)

    def _draw(self, pool: Sequence[tuple[_T, float]]) -> _T | None:
        if len(pool) < 2:
            return pool[0][0] if pool else None
        return self.random.choices(pool, [weight for _, weight in pool])[0][0]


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
