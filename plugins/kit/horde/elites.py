"""Elites: one of the horde, grown great under a crown, and worth a prize."""

from functools import partial
from typing import Annotated, ClassVar, Literal

import attrs

from prismcade import Amount, Body, Entity, Range, Ref, Steps, World, hookimpl, only
from prismcade.plugins.kit.deck import draw_lots
from prismcade.plugins.kit.horde.roster import horde
from prismcade.plugins.kit.kinds import Enemy, Layer, Positive, Speed, Team
from prismcade.plugins.kit.scaling import UNCHANGED, Factors, scale_by

ELITE, ELITES = "prismcade:elite", "prismcade:elites"
_CROWNED = "prismcade:crowned"
_A_LONG_TIME = 1e5


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Elite(Body):
    """A crown that makes an enemy an elite. It rides on its wearer, where its verbs and script run.

    Spawned `by` an enemy, it crowns that one. Spawned in any other way, it brings one of the waves.
    """

    pool: ClassVar[str] = ELITES

    team: Team = "enemy"
    turns: Literal["rotate", "flip", "never"] = "never"
    layer: Layer = 15
    aura_marker: bool = attrs.field(default=True, metadata=attrs.fields(Body).aura_marker.metadata)
    wearer: Factors = UNCHANGED
    """Multiplies the figures of the enemy that wears it."""
    armor: Annotated[float, Range(-10, 1)] = 0
    """Added to the wearer's."""
    mass: Positive = 10
    """The least that the wearer's can be. At 10 it walks through a crowd."""
    top_speed: Speed = 60
    """The most that the wearer's speed can be: what cannot be thrown back must be outwalked."""
    worth: Amount = 10
    """Multiplies the wearer's experience."""
    reward: Annotated[str, Ref(needed=False)] = ""
    """What the wearer leaves when it dies."""


def is_elite(enemy: Entity) -> bool:
    return _CROWNED in enemy.state


def _can_wear(content: object) -> bool:
    """Not one of a flock, nor one that would blow itself up and so hand over the prize."""
    if not isinstance(content, Enemy) or content.role != "fighter" or content.pack > 1:
        return False
    return not any(getattr(verb, "then", "") == "die" for _, verb in content.verbs)


@hookimpl(specname="spawn")
@only(ELITE)
def crown(world: World, entity: Entity) -> None:
    """The crown that was spawned gives way to one that is attached to its wearer."""
    elite = entity.content
    if _CROWNED in entity.state or not entity.alive or not isinstance(elite, Elite):
        return
    entity.remove()
    wearer = entity.owner
    if wearer is None or not wearer.matches("enemy"):
        drawn = draw_lots(world, [entry for entry in horde(world) if _can_wear(entry[0])])
        wearer = world.spawn(drawn[0].id, entity.x, entity.y) if drawn else None
    if wearer is None or not (worn := world.spawn(elite.id, wearer.x, wearer.y, wearer, True)):
        return
    worn.state[_CROWNED] = wearer.state[_CROWNED] = True
    scale_by(wearer, elite.wearer)
    wearer.armor += elite.armor
    wearer.mass = max(wearer.mass, elite.mass)
    wearer.speed = min(wearer.speed, elite.top_speed)
    wearer["experience"] *= elite.worth
    worn.radius = wearer.radius * wearer.content.sprite_scale
    world.notice(f"Elite: {elite.name} {wearer.content.name}", elite.color, 2)
    world.run(wearer, partial(_reign, worn=worn, elite=elite))


def _reign(wearer: Entity, worn: Entity, elite: Elite) -> Steps:
    """A script, since a listener for this one death would have to hear of every other."""
    # By now the mode has scaled the wearer to the moment.
    worn.power, worn.attack_speed = wearer.power, wearer.attack_speed
    try:
        while True:
            yield _A_LONG_TIME
    finally:
        if wearer.health <= 0:
            world = wearer.world
            if elite.reward:
                world.spawn(elite.reward, *world.free_place(wearer.x, wearer.y))
            world.effect("ripple", wearer.x, wearer.y, wearer.radius * 6, elite.color)
            world.emit("prismcade:elite_defeated", enemy=wearer, id=elite.id)
