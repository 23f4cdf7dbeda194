"""The Leech Fang feeds on kills at close quarters."""

from prismcade import Death, Entity, World, hookimpl
from prismcade.plugins.geowar.arms import is_kill


@hookimpl(trylast=True)
def death(world: World, event: Death, entity: Entity) -> None:
    holder, tuning = entity.owner, entity.tuning
    near = holder and is_kill(event, holder) and holder.distance_to(event.entity) <= tuning.range
    if holder and near and holder.health and world.random.random() < tuning.chance * entity.rank:
        holder.heal(tuning.heal)
