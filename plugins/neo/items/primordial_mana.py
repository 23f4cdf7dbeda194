"""Primordial Mana shows what it was worth."""

from prismcade import Pickup, World, hookimpl


@hookimpl(trylast=True)
def pickup(world: World, event: Pickup) -> None:
    if not event.cancelled:
        item = event.item
        world.effect("text", item.x, item.y - 40, color="#ffffff", text=f"+{event.value:g}")
        world.effect("burst", item.x, item.y, 60, item.content.color)
