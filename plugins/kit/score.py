"""The part of a HUD that any game with a score needs."""

from typing import Annotated, Literal

import attrs

from prismcade import VIEW, Canvas, Color, Pixels, Range, Verb, World, hookimpl

_DIM, _RECORD = "#9aa6d0", "#ffe62e"
_RIGHT = VIEW[0] - 24


@attrs.frozen(kw_only=True)
class ScoreDisplay(Verb):
    """For a mode: show the score, and under it the player's best."""

    x: Pixels = _RIGHT
    """Its place on the screen. By default it keeps to the right of a view of any width."""
    y: Pixels = 30
    """The middle of its figures."""
    size: Annotated[float, Range(8, 200)] = 32
    """The height of its figures."""
    color: Color = "#ffffff"
    """Their colour."""
    align: Literal["left", "center", "right"] = "right"
    """Which part of it is at `x`."""

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        # Cut, not rounded, as the results and the table of scores have it.
        score, best = int(world.score), int(canvas.best)
        x = canvas.width - 24 if self.x == _RIGHT else self.x
        canvas.text(f"{score:,}", x, self.y, self.size, self.color, self.align)
        if best:
            words, color = ("New best", _RECORD) if score > best else (f"Best {best:,}", _DIM)
            y, size = self.y + self.size * 0.9, max(16, round(self.size * 0.36))
            canvas.text(words, x, y, size, color, self.align)
