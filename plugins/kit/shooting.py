"""Verbs that fire shots. They serve enemies and held weapons alike."""

import math
from typing import Annotated, Literal

import attrs
import numpy as np

from prismcade import (
    STEP,
    Body,
    Count,
    Degrees,
    Entity,
    Group,
    Pixels,
    Range,
    Ref,
    SoundId,
    Verb,
    World,
)
from prismcade.plugins.kit.geometry import along
from prismcade.plugins.kit.scripting.shots import arm, fan, fire, ring

Shot = Annotated[str, Ref("projectile")]
#: The seconds for which a shooter is seen to draw back.
_WIND_UP = 0.4


def _count(entity: Entity, count: int) -> int:
    return max(0, min(1000, count + int(entity["extra_shots"] + 1e-3)))


@attrs.frozen(kw_only=True)
class Shoot(Verb):
    """Fire at intervals, while a foe is in range. The field `extra_shots` adds to the count."""

    shot: Shot = "prismcade:bullet"
    """What to fire."""
    every: Annotated[float, Range(0.01, 1e6)] = 1.5
    """Seconds between volleys, before attack speed."""
    range: Pixels = 520
    """How near a foe must be."""
    count: Annotated[int, Range(1, 1000)] = 1
    """Shots in a volley."""
    aim: Literal["nearest", "each", "around", "facing"] = "nearest"
    """A fan at the nearest foe, a shot at each of the nearest, a ring, or a ring that starts the
    way that it or its holder faces."""
    gap: Degrees = 12
    """The angle between the shots of a fan."""
    attach: bool = False
    """The shots move with the shooter, as a sword's sweep does. Range then grows with `area`."""
    sound: SoundId = ""
    """Played once for each volley."""

    def update(self, world: World, group: Group) -> None:
        for entity in group.every(self.every):
            reach = self.range * (entity["area"] if self.attach else 1)
            if entity.hidden or not (foe := entity.nearest_foe(in_sight=self._stopped(world))):
                continue
            beyond = entity.distance_to(foe) - foe.radius
            if beyond <= reach:
                self._volley(world, entity, foe)
                if self.sound:
                    world.sound(self.sound)
            pause = self.every / entity.attack_speed
            if entity.role == "fighter" and beyond - entity.speed * pause <= reach:
                seconds = min(_WIND_UP, pause / 2)
                world.wind_up(entity, seconds, after=pause - seconds)

    def _stopped(self, world: World) -> bool:
        """Whether there are walls that stop its shots."""
        shot = world.content(self.shot) if world.has_walls and not self.attach else None
        return isinstance(shot, Body) and not shot.phasing

    def _volley(self, world: World, entity: Entity, foe: Entity) -> None:
        count, toward = _count(entity, self.count), entity.angle_to(foe)
        if self.aim == "facing":
            toward = ((entity.held and entity.owner) or entity).angle
        if self.aim in ("around", "facing"):
            ring(entity, self.shot, count, toward, attach=self.attach)
            return
        if self.aim == "each" and count > 1:
            near = world.group(team=foe.team)
            near = near.where((near["hidden"] == 0) & (near["intangible"] == 0))
            dx, dy = near["x"] - entity.x, near["y"] - entity.y
            squares = dx * dx + dy * dy
            limit = min(self.range * self.range, np.sort(squares)[: count * 2][-1])
            others = [it for it in near.where(squares <= limit) if it.role == "fighter"]
            if self._stopped(world):
                others = [
                    it for it in others if world.line_of_sight(entity.x, entity.y, it.x, it.y)
                ]
            others.sort(key=entity.distance_to)
            for other in [it for it in others if it is not foe][: count - 1]:
                fire(entity, self.shot, entity.angle_to(other), attach=self.attach)
                count -= 1
        fan(entity, self.shot, count, self.gap * (count - 1), toward, attach=self.attach)


def _keep(entity: Entity, verb: Verb, shot: str, count: int) -> list[Entity]:
    """The lasting shots that a verb keeps attached to an entity, made up to a count."""
    kept = [it for it in entity.state.get(id(verb), ()) if it.alive]
    while len(kept) > count:
        kept.pop().remove()
    while len(kept) < count and (new := fire(entity, shot, 0, attach=True)):
        new.lifetime, new.pierce = math.inf, -1
        kept.append(new)
    entity.state[id(verb)] = kept
    ids = [it.id for it in kept]
    figures = (entity.damage, entity.power, entity.attack_speed, entity["area"], ids)
    if entity.state.get((id(verb), "figures")) != figures:
        entity.state[id(verb), "figures"] = figures
        for it in kept:
            arm(entity, it)
            it.power, it.radius = entity.power, it.content.radius * entity["area"]
            it.rehit = (it.content.rehit or 0.5) / entity.attack_speed
    return kept


@attrs.frozen(kw_only=True)
class Orbit(Verb):
    """Keep shots circling, hurting what they pass. Attack speed turns them faster."""

    shot: Shot
    """What circles. Its `rehit` is how often it hurts one foe."""
    count: Count = 1
    """How many, before `extra_shots`."""
    distance: Pixels = 80
    """From the centre, before `area`."""
    turn: Degrees = 200
    """Degrees a second."""
    sound: SoundId = ""
    """Played once for each turn."""

    def update(self, world: World, group: Group) -> None:
        for entity in group:
            blades = _keep(entity, self, self.shot, _count(entity, self.count))
            key = (id(self), "angle")
            angle = entity.state.get(key, 0) + self.turn * entity.attack_speed * STEP
            entity.state[key] = angle % 360
            if self.sound and not 0 <= angle < 360:
                world.sound(self.sound)
            distance = self.distance * entity["area"]
            for place, blade in enumerate(blades):
                blade.offset_x, blade.offset_y = along(angle + 360 * place / len(blades), distance)


@attrs.frozen(kw_only=True)
class Ray(Verb):
    """Hold an unbroken beam on the nearest foe. It hurts all that it crosses."""

    shot: Shot
    """A projectile with the shape `beam`. Its `rehit` is how often it hurts."""
    range: Pixels = 300
    """How far it reaches, before `area`."""
    sound: SoundId = ""
    """Played when it lights up."""

    def update(self, world: World, group: Group) -> None:
        for entity in group:
            for beam in _keep(entity, self, self.shot, 1):
                foe = entity.nearest_foe(self.range * entity["area"], not beam.phasing)
                if self.sound and foe and beam.hidden:
                    world.sound(self.sound)
                beam.hidden = beam.intangible = foe is None
                if foe is not None:
                    beam.angle, beam.length = entity.angle_to(foe), entity.distance_to(foe)
