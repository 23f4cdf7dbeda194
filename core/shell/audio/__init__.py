"""Sound effects and music."""

from prismcade.core.shell.audio.player import Audio

__all__ = ["Audio"]
