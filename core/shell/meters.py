"""The overlay on F3: where a frame's time goes, by plugin and by mod."""

import statistics
import time

from prismcade.core.shell import theme
from prismcade.core.shell.pacing import Pacing
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.pixels import fade
from prismcade.core.shell.session import Session
from prismcade.core.sim.model.canvas import Canvas
from prismcade.core.sim.model.clock import STEP
from prismcade.core.sim.runtime.profile import Profile

_LEFT, _TOP, _WIDTH, _LINE = 16, 100, 290, 19
_GRAPH = 40
_EVERY = 0.5
_MOST_SOURCES, _MOST_PARTS = 5, 2


class Meters:
    """Times a session from now until `close`."""

    def __init__(self, session: Session, pacing: Pacing) -> None:
        self.lines: list[tuple[str, str, str]] = []
        """A label, a figure and a colour."""
        self._session, self._pacing = session, pacing
        self._profile = Profile(session.run.guard, session.run.clock, time.perf_counter)
        self._plain = session.drive, session.stage.draw_hooks
        session.drive = self._profile.timed(session.drive)
        session.stage.draw_hooks = self._draw_hooks
        self._drawn = -1
        self._samples: list[tuple[float, float, float]] = []
        self._tick = session.run.tick

    def _draw_hooks(self, canvas: Canvas) -> None:
        """Costs are shown by the tick, so only a tick's first picture counts: a run that waits
        on a card or a pause is drawn many times."""
        hooks, tick = self._plain[1], self._session.run.tick
        (hooks if tick == self._drawn else self._profile.timed(hooks))(canvas)
        self._drawn = tick

    def close(self) -> None:
        self._session.drive, self._session.stage.draw_hooks = self._plain
        self._profile.close()

    def update(self, dt: float) -> None:
        self._samples.append((dt, self._session.tick_seconds, self._pacing.draw_seconds))
        if sum(sample[0] for sample in self._samples) < _EVERY and self.lines:
            return
        run = self._session.run
        costs = self._profile.take()
        if run.tick != self._tick or not self.lines:
            frame, tick, draw = map(statistics.fmean, zip(*self._samples, strict=True))
            work = list(self._pacing.frames)[-len(self._samples) :] or [0]
            entities = int(run.table.live().sum())
            figures = {
                "Frames a second": f"{1 / max(frame, 1e-3):.0f}",
                "Frame": f"{statistics.fmean(work) * 1000:.1f} ms, at most {max(work) * 1000:.0f}",
                "Tick": f"{tick * 1000:.1f} ms",
                "Drawing": f"{draw * 1000:.1f} ms",
                "Detail": f"{self._pacing.quality:.0%}",
                "Entities": f"{entities:,}, {self._session.stage.entities.in_view:,} in view",
            }
            self.lines = [(label, figure, theme.TEXT) for label, figure in figures.items()]
            for cost in costs[:_MOST_SOURCES]:
                self.lines.append((cost.name, f"{cost.milliseconds:.2f} ms", theme.ACCENT))
                self.lines += [
                    (f"   {part.name}", f"{part.milliseconds:.2f} ms", theme.MUTED)
                    for part in cost.parts[:_MOST_PARTS]
                ]
        self._samples, self._tick = [], run.tick

    def draw(self, pen: Painter) -> None:
        height = _GRAPH + len(self.lines) * _LINE + 28
        pen.rect(_LEFT, _TOP, _WIDTH, height, fade(theme.BACKGROUND, 0.85))
        left, right, base = _LEFT + 10, _LEFT + _WIDTH - 10, _TOP + 10 + _GRAPH
        for number, seconds in enumerate(list(self._pacing.frames)[-(right - left) // 3 :]):
            bar = min(1, seconds / (2 * STEP)) * _GRAPH
            color = theme.GOOD if seconds <= STEP else theme.BAD
            pen.rect(left + 3 * number, base - bar, 2, bar, color)
        pen.rect(left, base - _GRAPH / 2, right - left, 1, theme.MUTED)
        for number, (label, figure, color) in enumerate(self.lines):
            y = base + 8 + (number + 0.5) * _LINE
            pen.text(label, left, y, 14, color, width=right - left - pen.measure(figure, 14) - 8)
            pen.text(figure, right, y, 14, color, "right")
