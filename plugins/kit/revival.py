"""Bringing back a player who has fallen."""

from collections.abc import Generator
from typing import Annotated

import attrs

from prismcade import (
    STEP,
    Canvas,
    Death,
    Entity,
    Pixels,
    Range,
    Seconds,
    SoundId,
    Steps,
    Verb,
    World,
    hookimpl,
    only,
)
from prismcade.plugins.kit.timing import INSTANT

_PROGRESS = "prismcade:revival"
_FAINT = 0.4


@attrs.frozen(kw_only=True)
class Revival(Verb):
    """For a mode: while another player stands, one who falls is only knocked out, and comes back
    when a friend stays near. Their weapons are put away until then."""

    radius: Pixels = 80
    """How near a friend has to be."""
    seconds: Seconds = 3
    """How long it takes one friend; two take half as long. Left alone, it runs down again."""
    health: Annotated[float, Range(0.01, 1)] = 0.5
    """The share of full health that they come back with."""
    safety: Seconds = 2.5
    """How long nothing can hurt them afterwards."""
    sound: SoundId = ""
    """Played when they come back."""

    # A wrapper, since a spare life or an item that saves its holder comes first.
    @hookimpl(wrapper=True, tryfirst=True)
    @only("character")
    def death(self, world: World, event: Death) -> Generator[None, object, object]:
        results = yield
        player = event.entity
        if not event.cancelled and player in world.party and set(world.players) - {player}:
            event.cancel()
            if player in world.players:
                self._fall(world, player)
        return results

    def _fall(self, world: World, player: Entity) -> None:
        weapons = [(it.content.id, it.rank) for it in player.gear if it.matches("weapon")]
        for id, rank in weapons:
            player.give(id, -rank)
        world.knock_out(player)
        player.state[_PROGRESS], opacity, player.opacity = 0.0, player.opacity, _FAINT

        def lie(_: Entity) -> Steps:
            yield from self._wait_for_friends(world, player)
            del player.state[_PROGRESS]
            player.opacity = opacity
            for id, rank in weapons:
                player.give(id, rank)
            self._rise(world, player)

        world.run(player, lie)
        color = world.color_of(player)
        world.effect("burst", player.x, player.y, 90, color)
        world.notice(f"Player {world.seat_of(player)} is down! Stay close to revive.", color)
        world.emit("prismcade:player_down", player=player)

    def _wait_for_friends(self, world: World, player: Entity) -> Steps:
        """It also ends if some other rule revives the player."""
        spent = 0.0
        while player not in world.players:
            friends = sum(it.distance_to(player) <= self.radius for it in world.players)
            spent = max(0.0, spent + STEP * (friends or -1))
            if friends and spent >= self.seconds - INSTANT:
                return
            player.state[_PROGRESS] = spent / max(STEP, self.seconds)
            yield 0

    def _rise(self, world: World, player: Entity) -> None:
        world.revive(player)
        player.health = self.health * player.max_health
        player.protect(self.safety)
        world.effect("ripple", player.x, player.y, 2 * self.radius, world.color_of(player))
        if self.sound:
            world.sound(self.sound)
        world.emit("prismcade:player_revived", player=player)

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        for player in [it for it in world.party if _PROGRESS in it.state]:
            (x, y), color, share = (
                canvas.position(player),
                world.color_of(player),
                player.state[_PROGRESS],
            )
            canvas.below.circle(x, y, self.radius, f"{color}22")
            canvas.above.circle(x, y, self.radius, f"{color}c0", 2)
            canvas.above.text("Revive", x, y + player.radius + 22, 16, color, "center")
            canvas.above.bar(x - 35, y + player.radius + 36, 70, 8, share, color)
