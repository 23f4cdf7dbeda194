"""Errors on screen. They stay up, since the author is looking at an editor when they come."""

from collections.abc import Sequence

import attrs

from prismcade.core.errors import Fault, short_file, stack_lines
from prismcade.core.shell import theme
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.painter import LEADING
from prismcade.core.shell.paint.text import wrap
from prismcade.core.sim.model.definitions import VIEW

_MOST, _CALLS = 3, 4
_WIDTH, _TEXT = 760, 16


def draw_faults(
    pen: Painter, title: str, faults: Sequence[Fault], color: str = theme.BAD, bottom: float = 0
) -> None:
    lines: list[str] = []
    for fault in faults[:_MOST]:
        lines += wrap(str(attrs.evolve(fault, file=short_file(fault))), _TEXT, _WIDTH - 32)[:4]
        calls = [f"    {wrap(it, _TEXT, _WIDTH - 64)[0]}" for it in stack_lines(fault)]
        lines += calls[:_CALLS] + ["    The rest is in the terminal."] * (len(calls) > _CALLS)
    if len(faults) > _MOST:
        lines.append(f"{len(faults) - _MOST} more are in the terminal.")
    height = 52 + len(lines) * _TEXT * LEADING
    top = (bottom or VIEW[1] - 96) - height
    pen.panel(16, top, _WIDTH, height, color)
    pen.text(title, 32, top + 22, 18, color)
    for place, line in enumerate(lines):
        pen.text(line, 32, top + 50 + place * _TEXT * LEADING, _TEXT)
