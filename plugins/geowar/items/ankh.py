"""The Ankh saves its holder once for each rank. It keeps its slot when it is spent."""

from prismcade import Death, Entity, World, hookimpl

_SPENT = "geowar:spent"


@hookimpl
def death(world: World, event: Death, entity: Entity) -> None:
    holder, tuning, spent = event.entity, entity.tuning, entity.state.get(_SPENT, 0)
    if holder is not entity.owner or event.cancelled or spent >= entity.rank:
        return
    event.cancel()
    entity.state[_SPENT] = spent + 1
    holder.health = tuning.health * holder.max_health
    holder.protect(tuning.safety)
    blast = {name: tuning[name] for name in ("radius", "knockback", "damage")}
    world.spawn("friendly_blast", holder.x, holder.y, entity, **blast)
    world.notice(f"The Ankh saves you. {entity.rank - spent - 1} left", entity.content.color)
    world.sound(entity.content.sounds.pickup)
