"""Draws a run. It reads the world and never changes it.

Content asks for an aura with the key `aura_marker`, and to be drawn as a zone of danger, whose
outline lies over everything, with `danger_marker`.

A rectangle, beam or arc whose sprite is a simple shape is drawn as glowing geometry.
"""

from prismcade.core.shell.stage.stage import Stage

__all__ = ["Stage"]
