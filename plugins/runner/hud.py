"""The score, the slots, the mixing chart and the sign for the next gate. None is over the track."""

from __future__ import annotations

from collections.abc import Sequence

from prismcade import VIEW, Canvas, World
from prismcade.plugins.runner import gauges, track
from prismcade.plugins.runner.hues import Hue
from prismcade.plugins.runner.race import Race, hue_named, mixtures
from prismcade.plugins.runner.swatches import DIM, FAINT, INK, WHITE, plate, swatch

#: The least room beside the track in which the HUD goes there.
_SIDE = 196
#: The least room above and below it in which the HUD goes there.
_BAND = 84
#: With room for neither, the track ends here, behind the runner, and the HUD has the rest.
_DASHBOARD = 644


def draw(world: World, canvas: Canvas, race: Race) -> None:
    side, band = (canvas.width - track.WIDTH) / 2, (canvas.height - VIEW[1]) / 2
    if side >= _SIDE:
        _sides(world, canvas, race, side)
    elif band >= _BAND:
        _bands(world, canvas, race, band)
    else:
        _dashboard(world, canvas, race, band + _DASHBOARD)


def _sides(world: World, canvas: Canvas, race: Race, side: float) -> None:
    """Close to the track, where the eyes are. The middle is left to the scenery."""
    width = min(216, side - track.WALL - 12)
    left = side - track.WALL - min(14, side - track.WALL - width - 4) - width / 2
    right = canvas.width - left
    plate(canvas, left, 70, width, 116)
    gauges.score(world, canvas, left, 30, min(44, width / 4.6))
    if gauges.has_combo(world) and race.distance:
        plate(canvas, left, 178, width, 84)
        gauges.combo(world, canvas, left, 178, width - 24)
    gauges.powers(world, canvas, left + width / 2 - 20, 560, -42)
    plate(canvas, left, 650, width, 116)
    gauges.stage(world, canvas, race, left, 612, width - 24)
    gauges.speed(canvas, race, left, 696, min(0.8, width / 180))
    plate(canvas, right, 58, width, 92)
    _next_gate(world, canvas, race, right, 70, width - 12)
    plate(canvas, right, track.RUNNER_Y - 42, width, 84)
    _slots(world, canvas, race, right, track.RUNNER_Y - 52, width - 12)
    if secondaries := mixtures(world):
        plate(canvas, right, 653, width, 110)
        step = 102 / len(secondaries)
        for index, hue in enumerate(secondaries):
            _mix(world, canvas, race, hue, right, 602 + (index + 0.5) * step, width * 0.8, step)
    if race.distance < 1000 and not canvas.replay:
        plate(canvas, right, 146, width, 64)
        canvas.text(f"Steer: {canvas.control('move')}", right, 134, 16, WHITE, "center")
        canvas.text(f"or hold {canvas.control('follow')}", right, 158, 14, DIM, "center")


def _bands(world: World, canvas: Canvas, race: Race, band: float) -> None:
    middle, bottom = canvas.width / 2, band + VIEW[1]
    left, right = middle - 196, middle + 196
    gauges.score(world, canvas, left, band - 76 - min(24, band - _BAND), 28)
    _next_gate(world, canvas, race, middle, band - 32, 204)
    if gauges.has_combo(world):
        gauges.combo(world, canvas, right, band - 42, 140)
    else:
        gauges.stage(world, canvas, race, right, band - 56, 140)
    _slots(world, canvas, race, middle, bottom + 34, 230)
    gauges.powers(world, canvas, left + 50, bottom + 40, -36)
    gauges.speed(canvas, race, right, bottom + 62, 0.8)
    if band >= 140 and gauges.has_combo(world):
        gauges.stage(world, canvas, race, middle, band - 122, 300)
    if band >= 140 and (secondaries := mixtures(world)):
        width = min(186, track.WIDTH / len(secondaries))
        for index, hue in enumerate(secondaries):
            x = middle + (index - (len(secondaries) - 1) / 2) * width
            _mix(world, canvas, race, hue, x, bottom + 112, width - 14, 46)


def _dashboard(world: World, canvas: Canvas, race: Race, top: float) -> None:
    middle = canvas.width / 2
    canvas.rect(middle - track.WIDTH / 2, top, track.WIDTH, canvas.height - top, INK)
    canvas.rect(middle - track.WIDTH / 2, top, track.WIDTH, 2, FAINT)
    canvas.text(f"{int(world.score):,}", middle - 200, top + 24, 26, WHITE, "center")
    canvas.text(gauges.in_brief(world, race), middle - 200, top + 58, 14, DIM, "center")
    _slots(world, canvas, race, middle - 10, top + 28, 190)
    _next_gate(world, canvas, race, middle + 190, top + 50, 160)


def _slots(world: World, canvas: Canvas, race: Race, x: float, y: float, width: float) -> None:
    size, step = round(min(42, width / 4.6)), round(width / 2.85)
    if not mixtures(world):
        swatch(world, canvas, race.worn, x, y, size)
        name = race.worn.name.upper() if race.worn else "WHITE"
        canvas.text(f"YOU ARE {name}", x, y + 35, 14, DIM, "center")
        return
    merged = race.worn if race.worn and race.worn.mixes else None
    _sum(world, canvas, [*(hue_named(world, id) for id in race.slots), merged], x, y, size, step)
    names = ("FIRST", "SECOND", "MERGED") if step >= 66 else ("1ST", "2ND", "MIX")
    for index, name in enumerate(names):
        canvas.text(name, x + (index - 1) * step, y + 35, 13 if step >= 66 else 14, DIM, "center")


def _mix(world: World, canvas: Canvas, race: Race, hue: Hue, *box: float) -> None:
    """One line of the mixing chart, by its middle and size."""
    x, y, width, height = box
    if hue is race.worn:
        canvas.rect(x - width / 2, y - height / 2, width, height, WHITE, stroke=2, corner=12)
    hues = [*(hue_named(world, id) for id in hue.mixes), hue]
    _sum(world, canvas, hues, x, y, round(min(width / 5.36, height - 8)), round(width / 2.95))


def _next_gate(world: World, canvas: Canvas, race: Race, x: float, y: float, width: float) -> None:
    hues = [hue for id in race.next_hues if (hue := hue_named(world, id))]
    size, step = round(min(44, width / 4.4)), round(width / 2.85)
    canvas.text("NEXT", x, y - size / 2 - 16, 16, WHITE, "center")
    if len(hues) == 1 and hues[0].mixes:
        parts = [*(hue_named(world, id) for id in hues[0].mixes), hues[0]]
        _sum(world, canvas, parts, x, y, size, step)
        return
    apart = min(size + 10, width / max(1, len(hues)))
    for index, hue in enumerate(hues):
        swatch(world, canvas, hue, x + (index - (len(hues) - 1) / 2) * apart, y, apart - 10)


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
