"""Mana Ward: gems charge a ward, which takes one blow for the Mage and bursts."""

from prismcade import Attack, Canvas, Entity, Pickup, World, hookimpl
from prismcade.plugins.geowar.arms import gauge, is_blow, is_gem, players_like

_GEMS, _BROKE_AT = "geowar:ward gems", "geowar:ward broke at"


def _charge(mage: Entity) -> float:
    tuning = mage.tuning
    return float(min(1, mage.state.get(_GEMS, 0) / max(1, tuning.ward_gems)))


@hookimpl(trylast=True)
def pickup(world: World, event: Pickup, entity: Entity) -> None:
    resting = world.time < entity.state.get(_BROKE_AT, -1e9) + entity.tuning.ward_rest
    if is_gem(event) and not resting and _charge(entity) < 1:
        entity.state[_GEMS] = entity.state.get(_GEMS, 0) + 1
        if _charge(entity) == 1:
            world.sound("ward_sound")


@hookimpl
def attack(world: World, event: Attack, entity: Entity) -> None:
    if is_blow(event, entity) and _charge(entity) == 1:
        event.cancel()
        entity.state[_GEMS], entity.state[_BROKE_AT] = 0, world.time
        entity.protect(entity.safety)
        world.spawn("ward_burst", entity.x, entity.y, entity)


@hookimpl
def draw(world: World, canvas: Canvas) -> None:
    for mage in players_like(world, "ward_gems"):
        if _charge(mage) == 1:
            canvas.above.circle(*canvas.position(mage), 29, "#8ff0ffc0", 2)
        else:
            gauge(canvas, mage, _charge(mage))
