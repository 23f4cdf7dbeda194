"""Verbs that fill an arena: waves of enemies, and obstacles."""

import math
from typing import Annotated

import attrs

from prismcade import (
    STEP,
    VIEW,
    Amount,
    Body,
    Count,
    Entity,
    Group,
    Pixels,
    Range,
    Seconds,
    Verb,
    World,
    exact,
    hookimpl,
    only,
)
from prismcade.plugins.kit.deck import draw_lots
from prismcade.plugins.kit.geometry import along
from prismcade.plugins.kit.horde.danger import danger_of
from prismcade.plugins.kit.horde.elites import ELITES
from prismcade.plugins.kit.horde.roster import horde
from prismcade.plugins.kit.kinds import Enemy
from prismcade.plugins.kit.players import for_party, middle, top_level
from prismcade.plugins.kit.scaling import ramp, scale
from prismcade.plugins.kit.timing import INSTANT

_OWED = "prismcade:enemies owed"
_MARGIN = 50
#: The seconds before a full arena is counted again.
_RECOUNT = 0.1
#: A player near the edge of a shared view gets this much room.
_CLEARANCE = 300
_TRIES, _GOLDEN_ANGLE = 8, 137.5


def out_of_sight(world: World, angle: float) -> tuple[float, float]:
    """A place just outside the view, as near to a direction from the player as the arena allows.

    In an arena that is no larger than the view, it is a place on the edge, away from the players.
    On a map it is one that can be reached, in another direction if need be.
    """
    if not world.has_walls:
        return _beyond_view(world, angle)
    tried = []
    for turn in range(_TRIES):
        wanted = _beyond_view(world, angle + turn * _GOLDEN_ANGLE)
        x, y = world.free_place(*wanted)
        if exact.hypot(x - wanted[0], y - wanted[1]) < _MARGIN:
            return x, y
        tried.append((x, y))
    return max(
        tried,
        key=lambda it: min(
            (exact.hypot(it[0] - p.x, it[1] - p.y) for p in world.players), default=0
        ),
    )


def _beyond_view(world: World, angle: float) -> tuple[float, float]:
    mode, player = world.mode, world.player
    x, y = middle(world)
    half_x, half_y = VIEW[0] / 2, VIEW[1] / 2
    centre_x = min(max(x, half_x), max(half_x, mode.width - half_x))
    centre_y = min(max(y, half_y), max(half_y, mode.height - half_y))

    def room(place: tuple[float, float]) -> float:
        players = world.players or [player]
        return min(exact.hypot(place[0] - it.x, place[1] - it.y) for it in players)

    places = []
    for turn in (0, 180, 90, 270):
        x, y = along(angle + turn)
        scale = 1 / max(abs(x) / (half_x + _MARGIN), abs(y) / (half_y + _MARGIN))
        x, y = centre_x + x * scale, centre_y + y * scale
        if 0 <= x <= mode.width and 0 <= y <= mode.height and room((x, y)) >= _CLEARANCE:
            return x, y
        places.append((min(max(x, 0), mode.width), min(max(y, 0), mode.height)))
    return max(places[:2], key=room)


def _beats(time: float, every: float) -> int:
    """How many multiples of a period the tick that ends at a time has passed."""
    if not every:
        return 0
    every = max(every, INSTANT)
    return int((time + INSTANT) / every) - int((time - STEP + INSTANT) / every)


@attrs.frozen(kw_only=True)
class Waves(Verb):
    """For a mode: enemies from the pool `waves` come from out of sight, ever more and stronger."""

    rate: Annotated[float, Range(0, 1e5)] = 1
    """Enemies a second, at the start."""
    rate_per_minute: Annotated[float, Range(0, 1e5)] = 0.8
    """Added to the rate each minute."""
    rate_per_level: Annotated[float, Range(0, 1e5)] = 0.05
    """Added to the rate for each of the player's levels."""
    rate_per_player: Amount = 0
    """The share that the rate grows by for each standing player after the first."""
    most: Count = 600
    """No more arrive while this many are alive."""
    health_per_minute: Amount = 0.2
    """The share that their health grows by each minute."""
    health_per_level: Amount = 0.02
    """The same for each of the player's levels."""
    health_ramp: tuple[Amount, ...] = ()
    """Multiplies both shares: at 0:00, 1:00, 2:00 and so on, evenly in between. The last stays."""
    power_per_minute: Amount = 0.08
    """The share that their damage grows by each minute."""
    surge_every: Seconds = 0
    """How often a ring of one kind closes in; 0 for never."""
    surge: Seconds = 8
    """How many seconds' worth of enemies that ring is."""
    elite_every: Seconds = 0
    """How often one from the pool `prismcade:elites` comes; 0 for never."""
    first_elite: Seconds = 120
    """When the first does."""

    def update(self, world: World, group: Group) -> None:
        gained, now, danger = top_level(world) - 1, world.time, danger_of(world)
        rate = self.rate + self.rate_per_minute * now / 60 + self.rate_per_level * gained
        rate *= danger.horde * for_party(world, self.rate_per_player)
        owed = world.state.get((_OWED, id(self)), 1.0) + rate * STEP
        if rate and owed >= 1:
            room = self.most - world.count("enemy")
            pause = rate * _RECOUNT if room <= 0 else 0
            while owed >= 1 and room > 0 and (sent := self._send_pack(world)):
                owed, room = owed - sent, room - sent
            owed = min(owed, 0.99 - pause)
        world.state[_OWED, id(self)] = owed
        if surges := _beats(now, self.surge_every):
            size = round(rate * self.surge) * surges
            self._surge(world, size, max(0, self.most - world.count("enemy")))
        # A patch that has stopped the waves by their rate or their number has stopped elites too.
        if self.elite_every and now > self.first_elite - INSTANT and rate and self.most:
            every = self.elite_every / danger.elites
            if _beats(now - self.first_elite + every, every):
                for elite in draw_lots(world, world.pool(ELITES)):
                    world.spawn(elite.id, *out_of_sight(world, world.random.uniform(0, 360)))

    def _send_pack(self, world: World) -> int:
        for content in draw_lots(world, horde(world)):
            count = content.pack if isinstance(content, Enemy) else 1
            x, y = out_of_sight(world, world.random.uniform(0, 360))
            spread = world.rng.uniform(-1, 1, (2, count)) * 14 * math.sqrt(count - 1)
            if world.has_walls:  # None of the pack lands on the far side of one.
                spread *= [world.free_share(x, y, dx, dy, 8) for dx, dy in spread.T.tolist()]
            world.spawn_many(content.id, x + spread[0], y + spread[1])
            return count
        return 0

    def _surge(self, world: World, size: int, room: int) -> None:
        for content in draw_lots(world, horde(world)):
            event = world.emit("prismcade:surge", id=content.id, count=min(size, room))
            count = 0 if event.cancelled else min(int(event.count), room)
            for place in range(count):
                world.spawn(content.id, *out_of_sight(world, 360 * place / count))

    @hookimpl
    @only("enemy")
    def spawn(self, world: World, entity: Entity) -> None:
        """Every enemy is scaled to the moment, whoever spawned it."""
        if entity["generation"] or entity.team != "enemy" or not entity.matches("enemy"):
            return
        minutes, gained = world.time / 60, top_level(world) - 1
        growth = self.health_per_minute * minutes + self.health_per_level * gained
        health = 1 + growth * ramp(self.health_ramp, minutes)
        scale(entity, health=health, power=1 + self.power_per_minute * minutes)


@attrs.frozen(kw_only=True)
class Scatter(Verb):
    """For a mode: strew the arena with things from a pool when the run starts."""

    pool: str = "obstacles"
    """The pool to draw from."""
    count: Annotated[int, Range(0, 2000)] = 40
    """How many, if there is room."""
    gap: Pixels = 110
    """The least space between two, and to the arena's edge. Half of it is kept to walls."""
    clearing: Pixels = 180
    """The space kept free round each player."""

    @hookimpl
    def start(self, world: World) -> None:
        taken = [(it.x, it.y, self.clearing - self.gap) for it in world.players]
        enough = len(taken) + self.count
        for _ in range(self.count * 10):
            drawn = draw_lots(world, world.pool(self.pool))
            if len(taken) >= enough or not drawn or not isinstance(body := drawn[0], Body):
                return
            size = exact.hypot(body.width, body.height) / 2 if body.shape == "rect" else body.radius
            edge = size + self.gap
            x = world.random.uniform(edge, world.mode.width - edge)
            y = world.random.uniform(edge, world.mode.height - edge)
            # Ways round walls know nothing of obstacles, so none may narrow a passage.
            if world.has_walls and world.free_place(x, y, size + self.gap / 2) != (x, y):
                continue
            if all(exact.hypot(x - at_x, y - at_y) >= edge + other for at_x, at_y, other in taken):
                world.spawn(body.id, x, y)
                taken.append((x, y, size))
