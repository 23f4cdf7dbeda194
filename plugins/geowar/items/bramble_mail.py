"""Bramble Mail answers each blow with a ring of thorns."""

from prismcade import Attack, World, hookimpl
from prismcade.plugins.geowar.arms import is_blow
from prismcade.plugins.kit import Actor


@hookimpl(trylast=True)
def attack(world: World, event: Attack, entity: Actor) -> None:
    if is_blow(event, entity.owner):
        for thorn in entity.ring("thorn", entity.tuning.thorns):
            thorn.damage = entity.tuning.damage * entity.rank
        world.sound(entity.content.sounds.pickup)
