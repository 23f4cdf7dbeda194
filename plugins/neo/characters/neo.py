"""Neo wears the colour that he casts."""

from prismcade import Canvas, World, hookimpl
from prismcade.plugins.neo.rules.hues import palette
from prismcade.plugins.neo.rules.wheel import worn


@hookimpl(trylast=True)
def draw(world: World, canvas: Canvas) -> None:
    for neo in world.players or [world.player]:
        if neo.matches("neo:neo") and not neo.hidden and world.content("neo:mantle"):
            color = worn(neo, canvas) if palette(world) else "#5a66ff"
            size = neo.radius * 2 * neo.content.sprite_scale
            canvas.below.sprite("neo:mantle", *canvas.position(neo), size, tint=color)
