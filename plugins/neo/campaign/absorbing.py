"""Colour as a defence."""

from typing import Annotated

import attrs

from prismcade import (
    Amount,
    Collision,
    Entity,
    Group,
    Pixels,
    Range,
    Summary,
    Verb,
    World,
    hookimpl,
    only,
)
from prismcade.plugins.neo.campaign.chain import Chain
from prismcade.plugins.neo.rules import hues
from prismcade.plugins.neo.rules.hues import HUE, RAINBOW
from prismcade.plugins.neo.rules.lookup import flies, rule
from prismcade.plugins.neo.rules.rewards import Ultimate

ABSORBED = "neo:absorbed"
"""The field that counts the shots that a player has absorbed."""
_DRAINED = "neo:drained"


def absorbs(player: Entity, shot: Entity) -> bool:
    """Whether a hostile shot has the player's colour. A grey or a `lethal` one has none."""
    palette, color = hues.palette(player.world), shot.tint or shot.content.color
    if not palette or shot.role != "shot" or shot.matches("lethal") or hues.is_grey(color):
        return False
    own = hues.nearest(palette, player[HUE])
    return bool(player[RAINBOW]) or hues.nearest(palette, hues.degrees_of(color)) is own


@attrs.frozen(kw_only=True)
class Absorb(Verb):
    """For a mode with `neo:match`: a shot of the player's own colour does no harm, and goes into
    the gauge of `neo:ultimate`. A beam or a blast of that colour passes by, and counts once."""

    reach: Pixels = 42
    """From how far a player draws a shot in."""
    elixirs: Annotated[float, Range(0, 20)] = 0.0625
    """What each adds to the gauge. Rainbow God gains none."""
    score: Amount = 10
    """Points for each, times the multiplier of `neo:chain`."""

    def update(self, world: World, group: Group) -> None:
        for player in world.players:
            for shot in world.within(player.x, player.y, self.reach, "projectile", "enemy"):
                if flies(shot) and absorbs(player, shot):
                    self._take(player, shot)

    @hookimpl(tryfirst=True)
    @only("character")
    def collide(self, world: World, event: Collision) -> None:
        player, shot = event.target, event.source
        if shot.team == "enemy" and player in world.players and absorbs(player, shot):
            event.cancel()
            self._take(player, shot)

    @hookimpl(trylast=True)
    def summary(self, summary: Summary) -> None:
        summary.line("", "Shots absorbed", int(summary.player[ABSORBED]))

    def _take(self, player: Entity, shot: Entity) -> None:
        world = player.world
        if shot.state.get(_DRAINED):
            return
        shot.state[_DRAINED] = True
        elixirs = 0 if player[RAINBOW] else self.elixirs
        event = world.emit("neo:absorbing", player=player, shot=shot, elixirs=elixirs)
        world.effect("burst", shot.x, shot.y, 8, shot.tint or shot.content.color)
        if flies(shot):
            shot.remove()
        if event.cancelled:
            return
        world.sound("neo:absorb_sound")
        player[ABSORBED] += 1
        if ultimate := rule(world, Ultimate):
            ultimate.fill(player, event.elixirs)
        if chain := rule(world, Chain):
            chain.award(player, self.score)
        else:
            world.score += self.score
