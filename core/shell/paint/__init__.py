"""Drawing in logical pixels on a surface of any size."""

from prismcade.core.shell.paint.painter import Painter
from prismcade.core.shell.paint.sprites import Sprites

__all__ = ["Painter", "Sprites"]
