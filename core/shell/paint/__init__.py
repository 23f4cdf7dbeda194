"""A `Painter` makes a `DrawList`, in logical pixels. `Gpu` or `Software` paints it."""

from prismcade.core.shell.paint.drawlist import DrawList
from prismcade.core.shell.paint.painter import Painter
from prismcade.core.shell.paint.sprites import Sprites

__all__ = ["DrawList", "Painter", "Sprites"]
