"""Shots of whichever colour an enemy has."""

from typing import Annotated, cast

import attrs

from prismcade import Death, Degrees, Entity, Group, Range, Verb, World, hookimpl
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.rules.hues import hue_of
from prismcade.plugins.neo.rules.motion import may_attack


@attrs.frozen(kw_only=True)
class Spray(Verb):
    """For an enemy: fire the `shot` of its present colour, but never from too close to dodge."""

    every: Annotated[float, Range(0.05, 1e6)] = 3
    """The seconds between two fans."""
    count: Annotated[int, Range(0, 360)] = 1
    """The shots in one."""
    spread: Annotated[float, Range(0, 360)] = 30
    """Its width in degrees. At 360 it is a ring."""
    turn: Degrees = 0
    """How fast it turns, which makes a spiral. At 0 it aims at the nearest foe."""
    speed: Annotated[float, Range(1, 1e4)] = 170
    """Of the shots."""
    parting: Annotated[int, Range(0, 360)] = 0
    """The shots that it fires as it dies."""

    def update(self, world: World, group: Group) -> None:
        for enemy in group.every(self.every):
            angle = 90 + enemy.age * self.turn if self.turn else None
            self._fire(enemy, self.count, self.spread, angle)

    @hookimpl(trylast=True)
    def death(self, event: Death, entity: Entity) -> None:
        if event.entity is entity and not event.cancelled:
            self._fire(entity, self.parting, min(360, 9 * self.parting), None)

    def _fire(self, enemy: Entity, count: int, spread: float, angle: float | None) -> None:
        if count and may_attack(enemy) and (hue := hue_of(enemy)) and hue.shot:
            cast(Actor, enemy).fan(hue.shot, count, spread, angle, self.speed)
