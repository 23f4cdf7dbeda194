"""A mine deals its damage as a blast, and not to the one who trod on it alone."""

from prismcade import Attack, Entity, World, hookimpl
from prismcade.plugins.geowar.arms import explode


@hookimpl(tryfirst=True)
def attack(world: World, event: Attack, entity: Entity) -> None:
    if event.source is entity:
        event.amount = 0
        explode(entity, entity, "friendly_blast", entity.damage)
        world.sound(entity.content.sounds.death)
