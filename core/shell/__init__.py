"""Window, input, drawing, sound and menus. It reads the world and never changes it."""

import sys

from prismcade.core.errors import UserError

# Both packages install into the folder `pygame`, so adding or removing the other breaks ours.
try:
    from pygame import IS_CE  # noqa: F401
except ImportError as error:
    raise UserError(
        f"Prismcade needs pygame-ce, and plain pygame has taken its place or broken it ({error}). "
        f"Run: {sys.executable} -m pip install --force-reinstall pygame-ce"
    ) from None
