"""Fury: the Valkyrie's wounds are her strength."""

from prismcade import Canvas, Entity, Pickup, Steps, World, hookimpl
from prismcade.plugins.geowar.arms import gauge, is_gem, players_like


def _lost(valkyrie: Entity) -> float:
    """In steps of 5%, so that her stats do not change with every kill."""
    return int(20 - 20 * valkyrie.health / valkyrie.max_health) / 20


def script(self: Entity) -> Steps:
    boost, before = None, 0.0
    while True:
        if (lost := _lost(self)) != before:
            if boost:
                boost.remove()
            boost = self.modify("power", multiply=1 + self.tuning.fury * lost)
            if before < 0.6 <= lost:
                self.world.sound("fury_sound")
            before = lost
        yield 0.2


@hookimpl(trylast=True)
def pickup(event: Pickup, entity: Entity) -> None:
    room = entity.tuning.heals_up_to * entity.max_health - entity.health
    if is_gem(event) and entity.health and room > 0:
        entity.health += min(room, entity.tuning.gem_heals)


@hookimpl
def draw(world: World, canvas: Canvas) -> None:
    for valkyrie in players_like(world, "fury"):
        gauge(canvas, valkyrie, _lost(valkyrie))
