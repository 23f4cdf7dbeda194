"""The combo: gates, near misses and prisms in a row multiply what each one scores."""

from __future__ import annotations

from typing import Annotated

import attrs

from prismcade import (
    Amount,
    Entity,
    Event,
    Group,
    Pickup,
    Pixels,
    Range,
    Verb,
    World,
    exact,
    hookimpl,
)
from prismcade.plugins.runner import track
from prismcade.plugins.runner.hues import Prize
from prismcade.plugins.runner.powers import is_spared
from prismcade.plugins.runner.race import count, race_of, runner_of
from prismcade.plugins.runner.rules import threat

COMBO = "runner:combo"
_STREAK = "runner:streak"


class Streak:
    """What a player's combo needs besides its count."""

    def __init__(self) -> None:
        self.best = 0
        self.rows_left = 0
        self.fed = False
        """Whether the row that is going by has added to it."""
        self.grazed = False


def streak_of(player: Entity) -> Streak:
    streak: Streak = player.state.get(_STREAK) or player.state.setdefault(_STREAK, Streak())
    return streak


@attrs.frozen(kw_only=True)
class Combo(Verb):
    """Scores gates, near misses and prizes, the more for each one in a row."""

    gate: Amount = 40
    """The points for a gate."""
    near_miss: Amount = 30
    """The points for a near miss."""
    near: Annotated[Pixels, Range(0, 60)] = 18
    """How near to a wrong colour that is."""
    lasts: Annotated[int, Range(1, 12)] = 4
    """The combo ends after this many rows that add nothing to it, or with a wrong touch."""
    step: Annotated[int, Range(1, 1000)] = 5
    """So many more in the combo raise the multiplier by one."""
    most: Annotated[int, Range(1, 1000)] = 8
    """The highest multiplier."""

    def multiplier(self, player: Entity) -> int:
        return min(self.most, 1 + int(player[COMBO]) // self.step)

    @hookimpl(specname="runner:gate_passed")
    def gate_passed(self, event: Event) -> None:
        self._add(event.player, self.gate)

    @hookimpl(specname="runner:wrong_touch")
    def wrong_touch(self, event: Event) -> None:
        _end(event.player)

    @hookimpl(trylast=True)
    def pickup(self, event: Pickup) -> None:
        prize = event.item.content
        if not event.cancelled and isinstance(prize, Prize) and prize.points:
            self._add(event.collector, prize.points, above=26)

    def update(self, world: World, group: Group) -> None:
        race = race_of(world)
        for player in world.players:
            streak = streak_of(player)
            if is_spared(player):
                streak.grazed = False
            elif not streak.grazed and self._grazes(player):
                streak.grazed, runner_of(player).scared_at = True, world.time
            for _ in race.left_behind:
                self._close_row(player, streak)

    def _grazes(self, player: Entity) -> bool:
        for piece in player.world.within(player.x, player.y, 150, team="enemy"):
            if threat(piece, player) and track.LEFT - 30 < piece.x < track.RIGHT + 30:
                across = max(0, abs(piece.x - player.x) - piece.content.width / 2)
                along = max(0, abs(piece.y - player.y) - piece.content.height / 2)
                if exact.hypot(across, along) - player.radius < self.near:
                    return True
        return False

    def _close_row(self, player: Entity, streak: Streak) -> None:
        world = player.world
        if streak.grazed:
            count(world, "runner:near_misses")
            self._add(player, self.near_miss, "CLOSE! ", above=52)
            world.sound("runner:near_sound")
            world.emit("runner:near_miss", player=player)
        if not streak.fed and streak.rows_left:
            streak.rows_left -= 1
            if not streak.rows_left:
                world.sound("runner:fizzle_sound")
                _end(player)
        streak.fed = streak.grazed = False

    def _add(self, player: Entity, points: float, word: str = "", above: float = 0) -> None:
        world, streak, before = player.world, streak_of(player), self.multiplier(player)
        player[COMBO] += 1
        streak.best = max(streak.best, int(player[COMBO]))
        streak.rows_left, streak.fed = self.lasts, True
        points *= self.multiplier(player)
        world.score += points
        world.effect("text", player.x, player.y - 44 - above, text=f"{word}+{points:,.0f}")
        if self.multiplier(player) > before:
            world.sound("runner:combo_sound")
            world.effect("ripple", player.x, player.y, 110, "#ffffff")


def _end(player: Entity) -> None:
    streak = streak_of(player)
    player[COMBO], streak.rows_left, streak.grazed = 0, 0, False
