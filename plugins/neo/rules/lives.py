"""The kit's lives, as Neo has them."""

from typing import ClassVar

import attrs

from prismcade import Death, World, hookimpl, only
from prismcade.plugins.kit import Lives
from prismcade.plugins.neo.rules.bottom import LEAKED_AT


@attrs.frozen(kw_only=True)
class NeoLives(Lives):
    """For a mode: the kit's `lives` with Neo's sound, counted in the field `neo:lives`."""

    field: ClassVar[str] = "neo:lives"

    icons: bool = False
    """Whether it shows them, at the left of the screen. `neo:hud` does so by itself."""

    @hookimpl(trylast=True)
    @only("character")
    def death(self, world: World, event: Death) -> None:
        if event.cancelled:
            return
        super().death(world, event)
        overrun = world.state.get(LEAKED_AT) == world.tick and event.source is None
        if event.cancelled:
            world.sound("neo:life_lost_sound")
        elif overrun and world.players == [event.entity]:
            world.lose("Manatopia was overrun")
