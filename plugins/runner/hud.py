"""The score, the slots, the mixing chart and the sign for the next gate."""

from __future__ import annotations

from collections.abc import Sequence

from prismcade import VIEW, Canvas, World
from prismcade.plugins.kit import ScoreDisplay
from prismcade.plugins.runner import track
from prismcade.plugins.runner.hues import Hue
from prismcade.plugins.runner.race import GEARS, Race, hue_named, mixtures
from prismcade.plugins.runner.swatches import DIM, FAINT, INK, WHITE, faded, swatch

#: The least room beside the track in which the HUD goes there, and not above and below it.
_SIDE = 170


def draw(world: World, canvas: Canvas, race: Race) -> None:
    side, band = (canvas.width - track.WIDTH) / 2, (canvas.height - VIEW[1]) / 2
    if side >= _SIDE:
        _sides(world, canvas, race, side * 5 / 12 + max(0, 360 - side) / 24)
    else:
        _bands(world, canvas, race, band)
    # What stands on the track moves off it, as far as a tall view has room.
    if mixtures(world):
        _slots(world, canvas, race, band + VIEW[1] - 48 + min(band, 88))
    if race.state == "play":
        _next_gate(world, canvas, race, max(30, band - 32))


def _sides(world: World, canvas: Canvas, race: Race, left: float) -> None:
    """They are empty halfway down, where the start screen's title goes."""
    right = canvas.width - left
    canvas.text("DISTANCE", left, 50, 16, DIM, "center")
    ScoreDisplay(x=left, y=96, size=min(56, left * 0.42), align="center").draw(world, canvas)
    canvas.text("PASSED", left, 440, 16, DIM, "center")
    canvas.text(str(race.gates), left, 478, 36, WHITE, "center")
    canvas.text("TOP SPEED" if race.gear == GEARS else "SPEED", left, 570, 16, DIM, "center")
    _speed(canvas, race, left, 636, 1)
    canvas.text("STEER", right, 60, 16, DIM, "center")
    canvas.text(canvas.control("move"), right, 90, 18, WHITE, "center")
    canvas.text(f"or hold {canvas.control('follow')}", right, 116, 16, DIM, "center")
    if secondaries := mixtures(world):
        canvas.text("MIXES", right, 440, 16, DIM, "center")
        step, width = min(68, 230 / len(secondaries)), min(236, 2 * left - 12)
        for index, hue in enumerate(secondaries):
            _mix(world, canvas, race, hue, right, 492 + index * step, width, step - 8)
    else:
        canvas.text("YOU ARE", right, 440, 16, DIM, "center")
        swatch(world, canvas, race.worn, right, 512, 88)
        if race.worn:
            canvas.text(race.worn.name.upper(), right, 584, 22, WHITE, "center")


def _bands(world: World, canvas: Canvas, race: Race, band: float) -> None:
    middle, top = canvas.width / 2, max(0, band - 150)
    left, right = middle - track.WIDTH / 2 + 16, middle + track.WIDTH / 2 - 16
    canvas.text("DISTANCE", left, top + 18, 16, DIM)
    ScoreDisplay(x=left, y=top + 50, size=36, align="left").draw(world, canvas)
    canvas.text("PASSED", right, top + 18, 16, DIM, "right")
    canvas.text(str(race.gates), right, top + 50, 36, WHITE, "right")
    if band < 140:
        return
    _speed(canvas, race, middle, top + 64, 0.8)
    y = band + VIEW[1] + 88 + min(band - 88, 80) / 2
    if secondaries := mixtures(world):
        width = min(186, track.WIDTH / len(secondaries))
        for index, hue in enumerate(secondaries):
            x = middle + (index - (len(secondaries) - 1) / 2) * width
            _mix(world, canvas, race, hue, x, y, width - 14, 46)
    elif race.worn:
        swatch(world, canvas, race.worn, middle, y - 64, 64)
        canvas.text(race.worn.name.upper(), middle, y - 8, 22, WHITE, "center")


def _speed(canvas: Canvas, race: Race, middle: float, bottom: float, size: float) -> None:
    progress = race.course.pace.progress(race.distance) if race.course else 0
    for gear in range(GEARS):
        x, height = middle + ((gear - GEARS / 2) * 30 + 3) * size, (14 + 8 * gear) * size
        canvas.rect(x, bottom - height, 24 * size, height, FAINT, corner=3)
        if (filled := height * min(progress * GEARS - gear, 1)) >= 1:
            canvas.rect(x, bottom - filled, 24 * size, filled, WHITE, corner=3)


def _slots(world: World, canvas: Canvas, race: Race, y: float) -> None:
    """Under the runner, where the eyes already are."""
    x = canvas.width / 2
    _plate(canvas, x, y + 8, 290, 72)
    merged = race.worn if race.worn and race.worn.mixes else None
    hues = [*(hue_named(world, id) for id in race.slots), merged]
    _sum(world, canvas, hues, x, y, 40, 96)
    for index, name in enumerate(("FIRST", "SECOND", "MERGED")):
        canvas.text(name, x + (index - 1) * 96, y + 32, 13, DIM, "center")


def _mix(world: World, canvas: Canvas, race: Race, hue: Hue, *box: float) -> None:
    """One line of the mixing chart, by its middle and size."""
    x, y, width, height = box
    if hue is race.worn:
        canvas.rect(x - width / 2, y - height / 2, width, height, WHITE, stroke=2, corner=12)
    hues = [*(hue_named(world, id) for id in hue.mixes), hue]
    _sum(world, canvas, hues, x, y, round(min(width / 5.36, height - 4)), round(width / 2.95))


def _next_gate(world: World, canvas: Canvas, race: Race, y: float) -> None:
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
    x = canvas.width / 2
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
