"""The states of a run, and the field that scrolls past."""

from __future__ import annotations

import math
from collections.abc import Sequence
from random import Random
from typing import Annotated

import attrs

from prismcade import (
    STEP,
    VIEW,
    Entity,
    Group,
    Option,
    Range,
    Seconds,
    Share,
    Verb,
    World,
    hookimpl,
)
from prismcade.plugins.runner import track
from prismcade.plugins.runner.course import Course, Pace, Row, widest
from prismcade.plugins.runner.hues import HueId, Piece, Prize
from prismcade.plugins.runner.patterns import LETTERS
from prismcade.plugins.runner.race import GEARS, ROW, Race, race_of

Speed = Annotated[float, Range(10, 10_000)]

#: Pieces enter and leave this far outside the screen, so that even their glow never pops.
_MARGIN = 80
#: The course is laid this far ahead, so that the next gate can be announced.
LOOKAHEAD = 700
#: The share of its opacity that a passed barrier loses each tick.
_FADE = 0.07
#: The pixels over which a row comes out of the dark.
_DAWN = 50
#: How far a prize lies behind the piece that shares its lane.
_BEHIND = 22
_DISGUISED = "runner:disguised"


@attrs.frozen(kw_only=True)
class Scroll(Verb):
    """Runs the course down the screen, ever faster, and scores the distance."""

    primaries: tuple[HueId, ...] = attrs.field()
    """The hues that stand for `a`, `b` and `c` in patterns: three or more."""
    speed: Speed = 240
    """At the start, in pixels a second."""
    top_speed: Speed = 560
    """The cap."""
    ramp: Annotated[float, Range(1, 1e6)] = 100
    """The seconds from one to the other."""
    reaction: Annotated[float, Range(0.05, 10)] = 0.4
    """The seconds that the course allows for each decision, besides the time to move."""
    top_reaction: Annotated[float, Range(0.05, 10)] = 0.15
    """The same at top speed."""
    slide: Annotated[float, Range(0, 0.5)] = 0.35
    """How fast sliding rows move sideways, as a share of the speed."""
    score: Share = 0.1
    """Points for each pixel."""
    loading: Seconds = 0.6
    """How long the loading graphic shows."""
    hint: str = ""
    """The rule, in a line for the start screen."""

    @primaries.validator
    def _enough(self, _key: object, primaries: tuple[str, ...]) -> None:
        if not len(primaries) == len(set(primaries)) >= len(LETTERS):
            raise ValueError(f"primaries must name {len(LETTERS)} or more different hues")

    @hookimpl
    def start(self, world: World) -> None:
        pace = Pace(self.speed, self.top_speed, self.ramp, head_start=world.time)
        ease = 1 / max(world.difficulty, 0.25)
        reaction = self.reaction * ease, self.top_reaction * ease
        # Its own randomness, so that nothing else that happens changes a seed's course.
        course = Course(Random(world.seed), pace, self.primaries, reaction, self.slide)
        race = race_of(world)
        race.course, race.gear = course, int(pace.progress(0) * GEARS)
        for seat, player in enumerate(players := world.players):
            player.x = track.MIDDLE + (seat - (len(players) - 1) / 2) * track.LANE
            player.y = track.RUNNER_Y

    @hookimpl
    def end(self, world: World) -> None:
        race_of(world).state = "end"

    def update(self, world: World, group: Group) -> None:
        race = race_of(world)
        assert race.course is not None
        race.unseen += race.course.extend(world, race.distance + LOOKAHEAD)
        while race.unseen and race.unseen[0].at - race.distance < track.RUNNER_Y + _MARGIN:
            row = race.unseen.popleft()
            _spawn(world, row, row.prizes, race.distance)
            pieces = _spawn(world, row, row.seen_from(row.at - race.distance), race.distance)
            if min(row.lit_from, row.true_from) < row.at - race.distance:
                race.veiled.append((row, pieces))
        if race.veiled:
            race.veiled = [it for it in race.veiled if _unveil(world, *it, race)]
        if race.state == "play":
            self._scroll(world, race, race.course)
        elif world.retry:
            _set_off(world)
        elif race.state == "boot":
            race.state = "loading"
        elif race.loaded < 1:
            race.loaded = min(1, race.loaded + STEP / max(self.loading, STEP))
        else:
            race.state = "start"
            title, go = world.mode.game or world.mode.name, [Option("Run")]
            world.ask(title, go, lambda _: _set_off(world), text=self.hint, style="start")

    def _scroll(self, world: World, race: Race, course: Course) -> None:
        race.brake += (world.player["runner:brake"] - race.brake) * 4 * STEP
        speed = race.speed = course.pace.speed(race.distance) * (1 - race.brake)
        race.distance += speed * STEP
        world.score += speed * STEP * self.score
        for kind in ("runner:field", "runner:barrier", "runner:prize"):
            if pieces := world.group(kind):
                _move(pieces, speed)
        race.left_behind = []
        while course.rows:
            row = course.rows[0]
            if race.distance < row.at + row.depth / 2 + widest(world) + speed * STEP:
                break
            race.left_behind.append(course.rows.popleft())
        if (gear := int(course.pace.progress(race.distance) * GEARS)) > race.gear:
            race.gear = gear
            world.sound("runner:faster_sound")
            words = "TOP SPEED" if gear == GEARS else "FASTER"
            world.effect("text", world.player.x, track.RUNNER_Y - 50, text=words)
            world.emit("runner:sped_up", gear=gear)


def _set_off(world: World) -> None:
    race_of(world).state = "play"
    world.sound("runner:go_sound")
    world.emit("runner:set_off")


def _move(pieces: Group, speed: float) -> None:
    pieces["vx"], pieces["vy"] = pieces["runner:drift"] * speed, speed
    if passed := pieces.where(pieces["intangible"] > 0):
        passed["opacity"] = passed["opacity"] - _FADE
    if gone := pieces.where((pieces["y"] > VIEW[1] + _MARGIN) | (pieces["opacity"] <= 0)):
        gone.remove()


def _unveil(world: World, row: Row, pieces: list[Entity], race: Race) -> bool:
    """Light a row and change its colours as it comes near. Returns whether more is to come."""
    ahead = row.at - race.distance
    if ahead <= row.true_from and pieces and pieces[0].state[_DISGUISED]:
        for piece in pieces:
            piece.remove()
        pieces[:] = _spawn(world, row, row.pieces, race.distance)
        for piece in (it for it in pieces if track.LEFT < it.x < track.RIGHT):
            world.effect("ripple", piece.x, piece.y, 44, piece.content.color)
        world.sound("runner:change_sound")
    for piece in (it for it in pieces if it.alive):
        piece.opacity = min(max((row.lit_from + _DAWN - ahead) / _DAWN, 0.01), 1)
    return ahead > min(row.lit_from, row.true_from)


def _spawn(
    world: World, row: Row, things: Sequence[Piece | Prize | None], distance: float
) -> list[Entity]:
    """A sliding row is a belt: it has extra pieces on both sides, out of sight behind the rails."""
    ahead, spawned = row.at - distance, []
    before = math.ceil(abs(row.drift) * ahead / track.LANE)
    after = math.ceil(abs(row.drift) * (VIEW[1] - track.RUNNER_Y) / track.LANE)
    left, right = (after, before) if row.drift > 0 else (before, after)
    for lane in range(-left, track.LANES + right):
        thing, guard = things[lane % track.LANES], row.pieces[lane % track.LANES]
        x, y = track.lane_x(lane) - row.drift * ahead, track.RUNNER_Y - ahead
        if isinstance(thing, Prize) and guard:
            y -= guard.height / 2 + _BEHIND
        if thing and (entity := world.spawn(thing.id, x, y)):
            entity["runner:drift"] = row.drift
            entity.state.update({ROW: row, _DISGUISED: things is not row.pieces})
            spawned.append(entity)
    return spawned
