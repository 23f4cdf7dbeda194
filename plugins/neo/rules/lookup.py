"""How one rule finds another, and a few questions that several of them ask."""

from typing import TypeVar

from prismcade import Entity, Verb, World

_Rule = TypeVar("_Rule", bound=Verb)


def rule(world: World, verb: type[_Rule]) -> _Rule | None:
    """The running mode's use of a verb, if it has one."""
    return next((it for _, it in world.mode.verbs if isinstance(it, verb)), None)


def is_foe(entity: Entity) -> bool:
    return entity.role == "fighter" and entity.team == "enemy"


def foes(world: World) -> list[Entity]:
    """The enemies and bosses in play."""
    return [*world.find("enemy", "enemy"), *world.find("boss", "enemy")]


def in_arena(entity: Entity) -> bool:
    mode = entity.world.mode
    return 0 <= entity.x <= mode.width and 0 <= entity.y <= mode.height
