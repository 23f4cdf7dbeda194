"""How one rule finds another, and a few questions that several of them ask."""

from functools import lru_cache
from typing import TypeVar, cast

from prismcade import Entity, Mode, Verb, World

_Rule = TypeVar("_Rule", bound=Verb)


def rule(world: World, verb: type[_Rule]) -> _Rule | None:
    """The running mode's use of a verb, if it has one."""
    return cast("_Rule | None", _rules(world.mode).get(verb))


@lru_cache(maxsize=2)
def _rules(mode: Mode) -> dict[type, Verb]:
    """Under each class that it is an instance of. The first of a class wins."""
    return {kind: it for _, it in reversed(mode.verbs) for kind in type(it).__mro__}


def is_foe(entity: Entity) -> bool:
    return entity.role == "fighter" and entity.team == "enemy"


def foes(world: World) -> list[Entity]:
    """The enemies and bosses in play."""
    return [*world.find("enemy", "enemy"), *world.find("boss", "enemy")]


def player_behind(entity: Entity) -> Entity:
    """The player who holds, fired or summoned something, even through a minion."""
    players = entity.world.party
    link: Entity | None = entity
    while link is not None and link not in players:
        link = link.owner
    return link or entity.world.player


def enemy_shots(world: World) -> list[Entity]:
    """The hostile shots that fly, as a beam or a black hole does not."""
    return [it for it in world.find("projectile", "enemy") if flies(it)]


def flies(shot: Entity) -> bool:
    return shot.role == "shot" and bool(shot.vx or shot.vy)


def in_arena(entity: Entity) -> bool:
    mode = entity.world.mode
    return 0 <= entity.x <= mode.width and 0 <= entity.y <= mode.height
