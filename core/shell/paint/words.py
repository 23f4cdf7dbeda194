"""Measures and wraps English as the player will read it."""

from prismcade.core.language import Verbatim, translate
from prismcade.core.shell.paint import text as typeset


def measure(text: str, size: float) -> float:
    return typeset.measure(translate(text), size)


def wrap(text: str, size: float, width: float) -> tuple[str, ...]:
    """The lines are not translated again when they are drawn."""
    return tuple(map(Verbatim, typeset.wrap(translate(text), size, width)))
