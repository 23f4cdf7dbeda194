"""Waiting, doing things at once, and phases."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from prismcade import Entity, Steps, Task

Part = Steps | Callable[[Any], Steps | None]


def wait(self: Entity, seconds: float = 0) -> Steps:
    """Do nothing for a time, which attack speed shortens. It always lasts at least a tick."""
    yield seconds / self.attack_speed


def _steps(self: Entity, part: Part) -> Steps:
    steps = part(self) if callable(part) else part
    if steps is not None:
        yield steps


def _parallel(self: Entity, parts: tuple[Part, ...], until_first: bool) -> Steps:
    tasks = [Task(self.world, _steps(self, part)) for part in parts]
    running = tasks
    try:
        while running := [task for task in running if task.advance()]:
            if until_first and running[0] is not tasks[0]:
                return
            yield
    finally:
        for task in tasks:
            task.cancel()


def together(self: Entity, *parts: Part) -> Steps:
    """Do several things at once, until all have ended. Each is a function of `self`."""
    yield from _parallel(self, parts, until_first=False)


def during(self: Entity, main: Part, *others: Part) -> Steps:
    """Do several things at once, and stop the others when the first one ends."""
    yield from _parallel(self, (main, *others), until_first=True)


def _repeat(self: Entity, phase: Callable[[Any], Steps | None]) -> Steps:
    while True:
        began = self.world.tick
        yield _steps(self, phase)
        if self.world.tick == began:
            yield


def phases(self: Entity, *plan: Callable[[Any], Steps | None] | float) -> Steps:
    """Fight in phases: `phases(calm, 0.5, enraged)` changes over at half health.

    Each phase is a function of `self`, and starts again when it ends. Crossing a threshold stops
    it at once, with all that it does in parallel. One hit cannot take health past the next
    threshold, so no phase is skipped. That holds from the script's first tick, which is the one
    after the entity arrives. The field `phase` counts the phases from 1, and for a boss the
    hook `prismcade:boss_phase` tells of each.
    """
    acts = [it for it in plan[::2] if callable(it)]
    shares = [float(it) for it in plan[1::2] if isinstance(it, int | float)]
    if len(acts) != len(shares) + 1 or len(acts) + len(shares) != len(plan):
        raise ValueError("write phases(first, 0.5, second): functions, with shares between them")
    if any(not higher > lower for higher, lower in pairwise([1.0, *shares, 0.0])):
        hint = ". Write 0.5 for 50%" if max(shares) > 1 else ""  # untranslated
        raise ValueError(f"the shares must fall, between 1 and 0, but they are {shares}{hint}")
    try:
        for number, (act, share) in enumerate(zip(acts, [*shares, 0.0], strict=True), 1):
            self["phase"] = number
            self.health_floor = share * self.max_health
            if self.matches("boss"):
                self.world.emit("prismcade:boss_phase", boss=self, phase=number)
            task = Task(self.world, _repeat(self, act))
            try:
                while True:
                    self.health_floor = share * self.max_health
                    task.advance()
                    yield
                    if share and self.health <= self.health_floor * (1 + 1e-6):
                        break
            finally:
                task.cancel()
    finally:
        self.health_floor = 0
