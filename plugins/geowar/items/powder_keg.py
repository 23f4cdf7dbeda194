"""The Powder Keg's blasts are its holder's kills too, so they can chain."""

from prismcade import Death, Entity, World, hookimpl
from prismcade.plugins.geowar.arms import explode, is_kill


@hookimpl(trylast=True)
def death(world: World, event: Death, entity: Entity) -> None:
    tuning = entity.tuning
    if is_kill(event, entity.owner) and world.random.random() < tuning.chance * entity.rank:
        explode(entity, event.entity, "friendly_blast", tuning.damage)
        world.sound(entity.content.sounds.pickup)
