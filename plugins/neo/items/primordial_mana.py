"""Primordial Mana shows what it was worth."""

from prismcade import Pickup, World, hookimpl


@hookimpl(trylast=True)
def pickup(world: World, event: Pickup) -> None:
    if not event.cancelled:
        world.effect("text", event.item.x, event.item.y, color="#ffffff", text=f"+{event.value:g}")
