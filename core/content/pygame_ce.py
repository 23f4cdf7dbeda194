"""pygame-ce and pygame install into one folder, so adding or removing the other breaks ours."""

import sys

from prismcade.core.errors import UserError


def check_pygame() -> None:
    """Raises UserError with the cure, unless pygame-ce can be imported."""
    try:
        from pygame import IS_CE  # noqa: F401
    except Exception as error:
        cause = " ".join(str(error).split())
        raise UserError(
            f"Prismcade needs pygame-ce, and plain pygame has taken its place or broken it "
            f"({cause}). Run: {sys.executable} -m pip install --force-reinstall pygame-ce"
        ) from None
