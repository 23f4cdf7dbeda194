"""The parts of the HUD that tell how the run is going. Each is drawn about a middle `x`."""

from __future__ import annotations

from prismcade import Canvas, World
from prismcade.plugins.kit import ScoreDisplay
from prismcade.plugins.runner.combo import COMBO, Combo, streak_of
from prismcade.plugins.runner.lessons import school_of
from prismcade.plugins.runner.powers import SHIELDS
from prismcade.plugins.runner.race import GEARS, Race, runner_of, verb_of
from prismcade.plugins.runner.swatches import DIM, FAINT, WHITE

_GOLD = "#ffd76a"


def has_combo(world: World) -> bool:
    return verb_of(world, Combo) is not None


def score(world: World, canvas: Canvas, x: float, top: float, size: float) -> None:
    canvas.text("SCORE" if has_combo(world) else "DISTANCE", x, top, 14, DIM, "center")
    ScoreDisplay(x=x, y=top + 14 + size / 2, size=size, align="center").draw(world, canvas)


def combo(world: World, canvas: Canvas, x: float, y: float, width: float) -> None:
    """The multiplier, the count, and a pip for each row that the combo will outlast."""
    if rules := verb_of(world, Combo):
        player, left = world.player, x - width / 2
        times, step = rules.multiplier(player), width / rules.lasts
        color = _GOLD if times > 1 else DIM
        canvas.text(f"×{times}", left, y - 10, 36, color)
        canvas.text("COMBO", left + width, y - 24, 14, DIM, "right")
        canvas.text(f"{player[COMBO]:.0f}", left + width, y - 1, 24, WHITE, "right")
        for pip in range(rules.lasts):
            lit = pip < streak_of(player).rows_left
            canvas.rect(
                left + pip * step + 2, y + 22, step - 4, 7, _GOLD if lit else FAINT, corner=3
            )


def powers(world: World, canvas: Canvas, x: float, y: float, step: float) -> None:
    """A row of the shields, and of the power-ups with the time that each has left."""
    player = world.player
    shown: list[tuple[str, float]] = [("runner:shield", 0)] * min(int(player[SHIELDS]), 5)
    for id, (taken, ends) in runner_of(player).powers.items():
        if world.time < ends:
            shown.append((id, (ends - world.time) / (ends - taken)))
    step *= min(1, 3.6 / max(1, len(shown)))
    for index, (id, left) in enumerate(shown):
        canvas.sprite(id, x + index * step, y, 36)
        if left:
            canvas.bar(x + index * step - 15, y + 20, 30, 5, left, WHITE)


def stage(world: World, canvas: Canvas, race: Race, x: float, y: float, width: float) -> None:
    """The zone or the lesson and how far it has come, or else the gates passed."""
    if visit := race.visit:
        words, color = f"{visit.number}  ·  {visit.zone.name}", visit.zone.color
        share = visit.share(race.distance)
    elif school := school_of(world):
        count, color = len(school.lessons), WHITE
        words, share = f"Lesson {min(count, school.done + 1)} of {count}", school.done / count
    else:
        canvas.text(f"{race.gates} PASSED", x, y + 10, 22, WHITE, "center")
        return
    canvas.text(words, x, y, min(18, max(14, width / 9)), color, "center")
    canvas.bar(x - width / 2, y + 17, width, 6, share, color)


def speed(canvas: Canvas, race: Race, x: float, bottom: float, size: float) -> None:
    if race.course is None or race.course.pace.top <= race.course.pace.start:
        return
    progress = race.course.pace.progress(race.distance)
    canvas.text(
        "TOP" if race.gear == GEARS else "SPEED", x - 72 * size, bottom - 40 * size, 14, DIM
    )
    for gear in range(GEARS):
        left, height = x + ((gear - GEARS / 2) * 30 + 3) * size, (14 + 8 * gear) * size
        canvas.rect(left, bottom - height, 24 * size, height, FAINT, corner=3)
        if (filled := height * min(progress * GEARS - gear, 1)) >= 1:
            canvas.rect(left, bottom - filled, 24 * size, filled, WHITE, corner=3)


def in_brief(world: World, race: Race) -> str:
    """For a view with no room for the rest. The shields show round the runner."""
    if rules := verb_of(world, Combo):
        return f"×{rules.multiplier(world.player)}  COMBO {world.player[COMBO]:.0f}"
    return f"{race.gates} PASSED"
