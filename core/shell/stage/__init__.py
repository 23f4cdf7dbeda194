"""Draws a run. It reads the world and never changes it.

Two labels, as a tag or as a kind, are the display's contract with content:

- `warning`: drawn in its shape and colour as a danger zone that fills up as its lifetime runs
  out. Its outline lies over everything.
- `boss`: has an aura, and an arrow points to it while it is off the screen.

A rectangle, beam or arc whose sprite is a simple shape is drawn as glowing geometry.
"""

from prismcade.core.shell.stage.stage import Stage

__all__ = ["Stage"]
