"""Power-ups, and the fields that they raise."""

from __future__ import annotations

from typing import Annotated

import attrs

from prismcade import STEP, Collision, Entity, Group, Pickup, Range, Verb, World, hookimpl
from prismcade.plugins.runner import track
from prismcade.plugins.runner.hues import Hue, Prize
from prismcade.plugins.runner.race import count, race_of, runner_of
from prismcade.plugins.runner.rules import pass_gate, shatter, threat

SHIELDS, RAINBOW, MAGNET = "runner:shields", "runner:rainbow", "runner:magnet"
#: The track that a runner is spared for, past the last row of a pattern.
_CLEAR = 70


@attrs.frozen(kw_only=True)
class Powers(Verb):
    """Gives prizes their effects, and makes shields, rainbows and magnets work."""

    shields: Annotated[int, Range(0, 100)] = 0
    """How many each player starts with."""

    @hookimpl(tryfirst=True)
    def start(self, world: World) -> None:
        for player in world.players:
            player.modify(SHIELDS, add=self.shields)

    @hookimpl(trylast=True)
    def pickup(self, world: World, event: Pickup) -> None:
        prize, player = event.item.content, event.collector
        if event.cancelled or not isinstance(prize, Prize):
            return
        for field, amount in prize.add.items():
            # One that is over the cap must not be kept in reserve.
            before = player[field]
            modifier = player.modify(field, add=amount, seconds=prize.seconds or None)
            if player[field] == before and not prize.seconds:
                modifier.remove()
        if prize.seconds:
            runner_of(player).powers[prize.id] = world.time, world.time + prize.seconds
        if prize.power_up:
            world.effect("text", player.x, player.y - 76, text=prize.name.upper())

    @hookimpl
    def collide(self, world: World, event: Collision) -> None:
        piece, player = event.source, event.target
        if event.cancelled or player not in world.players or not (hue := threat(piece, player)):
            return
        if player[RAINBOW] > 0:
            pass_gate(player, piece, hue)
        elif is_spared(player):
            shatter(world, piece, hue)
        elif player[SHIELDS] >= 1:
            player.modify(SHIELDS, add=-1)
            spare(player, piece, hue)
        else:
            return
        event.cancel()

    def update(self, world: World, group: Group) -> None:
        for player in world.players:
            if player[RAINBOW] > 0:
                _spare_for_the_pattern(player)
            if reach := player[MAGNET]:
                for prize in world.within(player.x, player.y, reach, "runner:prize"):
                    if track.LEFT < prize.x < track.RIGHT:
                        prize.x += (player.x - prize.x) * 16 * STEP


def is_spared(player: Entity) -> bool:
    return race_of(player.world).distance < runner_of(player).spared_until


def spare(player: Entity, piece: Entity, hue: Hue) -> None:
    """Let a player live through a wrong touch."""
    world = player.world
    shatter(world, piece, hue)
    _spare_for_the_pattern(player)
    count(world, "runner:hits")
    runner_of(player).scared_at = world.time
    world.effect("ripple", player.x, player.y, 130, "#ffffff")
    world.effect("shake", size=0.45)
    world.sound("runner:shield_sound")
    world.emit("runner:wrong_touch", player=player, piece=piece)


def _spare_for_the_pattern(player: Entity) -> None:
    """With the wrong colours the rest of a pattern may have no way through. The next always has."""
    race = race_of(player.world)
    ends = race.course.rows[0].ends if race.course and race.course.rows else race.distance
    runner_of(player).spared_until = ends + _CLEAR
