"""The score, the slots, the mixing chart and the sign for the next gate."""

from __future__ import annotations

from collections.abc import Sequence

from prismcade import VIEW, Canvas, World
from prismcade.plugins.kit import ScoreDisplay
from prismcade.plugins.runner import track
from prismcade.plugins.runner.hues import Hue
from prismcade.plugins.runner.race import GEARS, Race, hue_named, mixtures
from prismcade.plugins.runner.swatches import DIM, FAINT, INK, WHITE, faded, swatch

_LEFT = (track.LEFT - 60) / 2
_RIGHT = VIEW[0] - _LEFT
_SCORE = ScoreDisplay(x=_LEFT, y=96, size=56, align="center")


def draw(world: World, canvas: Canvas, race: Race) -> None:
    """The sides are empty halfway down, where the start screen's title goes."""
    _score(world, canvas, race)
    if secondaries := mixtures(world):
        _slots(world, canvas, race)
        _chart(world, canvas, race, secondaries)
    else:
        _colour(world, canvas, race)
    if race.state == "play":
        _next_gate(world, canvas, race)
    canvas.text("STEER", _RIGHT, 60, 16, DIM, "center")
    canvas.text(canvas.control("move"), _RIGHT, 90, 18, WHITE, "center")
    canvas.text(f"or hold {canvas.control('follow')}", _RIGHT, 116, 16, DIM, "center")


def _score(world: World, canvas: Canvas, race: Race) -> None:
    canvas.text("DISTANCE", _LEFT, 50, 16, DIM, "center")
    _SCORE.draw(world, canvas)
    canvas.text("PASSED", _LEFT, 440, 16, DIM, "center")
    canvas.text(str(race.gates), _LEFT, 478, 36, WHITE, "center")
    canvas.text("TOP SPEED" if race.gear == GEARS else "SPEED", _LEFT, 570, 16, DIM, "center")
    progress = race.course.pace.progress(race.distance) if race.course else 0
    for gear in range(GEARS):
        x, height = _LEFT + (gear - GEARS / 2) * 30 + 3, 14 + 8 * gear
        canvas.rect(x, 636 - height, 24, height, FAINT, corner=3)
        if (filled := height * min(progress * GEARS - gear, 1)) >= 1:
            canvas.rect(x, 636 - filled, 24, filled, WHITE, corner=3)


def _slots(world: World, canvas: Canvas, race: Race) -> None:
    """Under the runner, where the eyes already are."""
    x, y = track.MIDDLE, VIEW[1] - 48
    _plate(canvas, x, y + 8, 290, 72)
    merged = race.worn if race.worn and race.worn.mixes else None
    hues = [*(hue_named(world, id) for id in race.slots), merged]
    _sum(world, canvas, hues, x, y, 40, 96)
    for index, name in enumerate(("FIRST", "SECOND", "MERGED")):
        canvas.text(name, x + (index - 1) * 96, y + 32, 13, DIM, "center")


def _chart(world: World, canvas: Canvas, race: Race, secondaries: Sequence[Hue]) -> None:
    canvas.text("MIXES", _RIGHT, 440, 16, DIM, "center")
    step = min(68, 230 / len(secondaries))
    for index, hue in enumerate(secondaries):
        y = 492 + index * step
        if hue is race.worn:
            canvas.rect(_RIGHT - 118, y - step / 2 + 4, 236, step - 8, WHITE, stroke=2, corner=12)
        hues = [*(hue_named(world, id) for id in hue.mixes), hue]
        _sum(world, canvas, hues, _RIGHT, y, min(44, step - 12), 80)


def _colour(world: World, canvas: Canvas, race: Race) -> None:
    canvas.text("YOU ARE", _RIGHT, 440, 16, DIM, "center")
    swatch(world, canvas, race.worn, _RIGHT, 512, 88)
    if race.worn:
        canvas.text(race.worn.name.upper(), _RIGHT, 584, 22, WHITE, "center")


def _next_gate(world: World, canvas: Canvas, race: Race) -> None:
    """Fields have to be chosen before their gate is in sight, so it is announced until then."""
    rows, top = list(race.course.rows if race.course else ()), race.distance + track.RUNNER_Y
    # With no field left before it, a gate in sight is settled: the one after it matters now.
    if rows and rows[0].at < top:
        del rows[0]
    gate = next((row for row in rows if row.is_gate), None)
    if gate is None or gate.at < top:
        return
    ids = sorted({piece.hue for piece in gate.pieces if piece})
    hues = [hue for id in ids if (hue := hue_named(world, id))]
    x, y = track.MIDDLE, 30
    spelt_out = len(hues) == 1 and hues[0].mixes
    width = 86 + (156 if spelt_out else 42 * len(hues))
    _plate(canvas, x, y, width, 48)
    left = x - width / 2
    canvas.text("NEXT", left + 40, y, 16, WHITE, "center")
    if spelt_out:
        parts = [*(hue_named(world, id) for id in hues[0].mixes), hues[0]]
        _sum(world, canvas, parts, left + 154, y, 34, 58)
    else:
        for index, hue in enumerate(hues):
            swatch(world, canvas, hue, left + 97 + 42 * index, y, 34)


def _sum(
    world: World,
    canvas: Canvas,
    hues: Sequence[Hue | None],
    x: float,
    y: float,
    size: float,
    step: float,
) -> None:
    """Three swatches, as one + two = three."""
    for index, hue in enumerate(hues):
        swatch(world, canvas, hue, x + (index - 1) * step, y, size)
    canvas.text("+", x - step / 2, y, 20, DIM, "center")
    canvas.text("=", x + step / 2, y, 20, DIM, "center")


def _plate(canvas: Canvas, x: float, y: float, width: float, height: float) -> None:
    box = x - width / 2, y - height / 2, width, height
    canvas.rect(*box, faded(INK, 0.92), corner=12)
    canvas.rect(*box, FAINT, stroke=2, corner=12)
