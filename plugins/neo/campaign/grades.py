"""The grade of a stage: its report on the screen, and the best that the player has had."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from prismcade import VIEW, Canvas, Progress, hookimpl
from prismcade.plugins.neo.campaign.stage import CampaignStage

#: From the lowest.
GRADES = "DCBAS"  # untranslated
COLORS = dict(zip(GRADES, ("#aab4dc", "#7dffb0", "#5cd8ff", "#ff8ad8", "#ffd54a"), strict=True))
_PAGE = "Stages"


class Report(NamedTuple):
    stage: CampaignStage
    grade: str
    score: int
    lines: tuple[tuple[str, str], ...]
    next_grade: str
    """What the next better grade takes."""
    time: float


def _table(parent: Mapping[Any, Any], *keys: str) -> Mapping[Any, Any]:
    """The file may have been edited into any shape."""
    for key in keys:
        parent = found if isinstance(found := parent.get(key), dict) else {}
    return parent


def best(saved: Mapping[Any, Any], stage: CampaignStage) -> tuple[str, int]:
    """The best grade and score in a stage. The grade is empty if it has never been cleared."""
    table = _table(saved, "highest", "stages", stage.id)
    rank, score = (it if isinstance(it := table.get(key), int) else 0 for key in ("grade", "score"))
    return GRADES[rank - 1] if 1 <= rank <= len(GRADES) else "", score


def keep(saved: dict[Any, Any], report: Report) -> None:
    """Under `highest`, so that of two runs at once the better one counts."""
    grade, score = best(saved, report.stage)
    rank = 1 + max(GRADES.index(grade or GRADES[0]), GRADES.index(report.grade))
    record = {report.stage.id: {"grade": rank, "score": max(score, report.score)}}
    stages = {**_table(saved, "highest", "stages"), **record}
    saved["highest"] = {**_table(saved, "highest"), "stages": stages}


def reached(saved: Mapping[Any, Any], stages: list[CampaignStage]) -> int:
    """How many stages may be started at: all up to the one after the furthest that was cleared."""
    cleared = [number for number, it in enumerate(stages, 1) if best(saved, it)[0]]
    return min(len(stages), max(cleared, default=0) + 1)


def draw_report(canvas: Canvas, report: Report, age: float) -> None:
    """Its lines come one by one, and the grade last."""
    x, y, color = VIEW[0] / 2 - 330, 170, COLORS[report.grade]
    canvas.rect(x, y, 660, 320, "#0b0d26e8", corner=16)
    canvas.rect(x, y, 660, 320, report.stage.color, 2, 16)
    canvas.text(report.stage.name, VIEW[0] / 2, y + 40, 32, align="center")
    for place, (label, value) in enumerate(report.lines[: int(age * 4)]):
        canvas.text(label, x + 40, y + 98 + place * 34, 21, "#aab4dc")
        canvas.text(value, x + 400, y + 98 + place * 34, 21, align="right")
    if age > 1.6:
        canvas.text("Stage score", x + 40, y + 280, 25)
        canvas.text(f"{report.score:,}", x + 400, y + 280, 25, color, "right")
        canvas.circle(x + 535, y + 165, 74, color + "24")
        canvas.circle(x + 535, y + 165, 74, color, 4)
        canvas.text(report.grade, x + 535, y + 167, 100, color, "center")
        canvas.text(report.next_grade, x + 535, y + 280, 17, "#aab4dc", "center")


@hookimpl(specname="progress")
def show(progress: Progress) -> None:
    stages = sorted((it for it in progress.cast if isinstance(it, CampaignStage)), key=in_order)
    if not stages:
        return
    saved, data = progress.saved, {}
    for number, stage in enumerate(stages, 1):
        (grade, score), open = best(saved, stage), number <= reached(saved, stages)
        progress.entry(
            _PAGE,
            stage.name,
            f"Grade {grade}" if grade else "" if open else "Not reached",
            stage.description,
            stage.boss,
            state="done" if grade else "open" if open else "hidden",
            facts=[("Best score", f"{score:,}" * bool(grade)), ("For an S", f"{stage.par:,.0f}")],
        )
        data[stage.id] = {"reached": open, "grade": grade, "score": score}
    progress.page(_PAGE, f"{len([it for it in data.values() if it['grade']])} / {len(stages)}")
    progress.data["stages"] = data


def in_order(stage: CampaignStage) -> tuple[int, str]:
    return stage.order, stage.id
