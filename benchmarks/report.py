"""A measured figure, against what it must reach."""

from typing import Literal

import attrs


@attrs.frozen
class Figure:
    name: str
    value: float
    unit: str
    sense: Literal["at least", "at most"] = "at least"
    must: float | None = None
    aim: float | None = None
    detail: str = ""

    def reaches(self, goal: float | None) -> bool:
        if goal is None:
            return True
        return self.value >= goal if self.sense == "at least" else self.value <= goal

    def row(self) -> str:
        verdict = "reached" if self.reaches(self.must) else "FALLS SHORT"
        if self.aim is not None and self.reaches(self.aim):
            verdict = "aim reached"
        must = "" if self.must is None else f"{self.sense} {self.must:g}{self.unit}"
        aim = "" if self.aim is None else f"{self.aim:g}{self.unit}"
        cells = (self.name, f"{self.value:.3g}{self.unit}", must, aim, verdict, self.detail)
        return f"| {' | '.join(cells)} |"


HEADER = "| Measure | Result | Must be | Aim | Verdict | Detail |\n|---|---|---|---|---|---|"
