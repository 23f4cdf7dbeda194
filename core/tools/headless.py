"""Runs with no window, played by a bot: one, or many across the cores."""

from __future__ import annotations

import contextlib
import functools
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

import attrs

from prismcade.core.errors import Fault, UserError
from prismcade.core.modding.library import Library, Selection
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.clock import RATE
from prismcade.core.sim.model.inputs import Actions, Bot
from prismcade.core.sim.run import Run
from prismcade.core.sim.runtime.profile import Profile
from prismcade.core.storage.interrupts import deferred_interrupt
from prismcade.core.tools.workers import in_workers, load_once

if TYPE_CHECKING:
    from prismcade.core.storage.saved import SavedFiles

Result = dict[str, Any]
#: A run that asks this many questions with no tick between them will never go on.
_ENDLESS_PROMPTS = 100_000


@attrs.frozen(kw_only=True)
class Plan:
    """How to play a run."""

    options: Options
    seconds: float
    idle: bool = False
    record: Path | None = None
    screenshot: Path | None = None
    profile: bool = False


def drive(
    run: Run, seconds: float, idle: bool = False, step: Callable[[Actions], object] | None = None
) -> Iterator[None]:
    """Let the bot play until the run ends or time is up, yielding after each step."""
    bot = None if idle else Bot(Random(run.options.seed))
    step, last, asked = step or run.step, round(seconds * RATE), 0
    while not run.over and (run.tick < last or run.player is None):
        asked = asked + 1 if run.prompts else 0
        if asked > _ENDLESS_PROMPTS:
            raise UserError(f"The prompt '{run.prompts[0][0].title}' comes back without end.")
        step(run.autoplay(bot))
        yield


def simulate(library: Library, plan: Plan, saved: SavedFiles | None = None) -> Result:
    """Play one run to its end. With no `saved`, it starts with no saved data and keeps none."""
    options = saved.start(library.blueprint, plan.options) if saved else plan.options
    run = Run(library.blueprint, options)
    step: Callable[[Actions], object] = run.step
    with contextlib.ExitStack() as stack:
        interrupted: Callable[[], bool] = bool
        if saved:
            interrupted = stack.enter_context(deferred_interrupt())
            stack.callback(saved.finish, run)
        if plan.record:
            from prismcade.core.storage.recorder import Recorder

            step = stack.enter_context(Recorder(run, library, copy=plan.record)).step
        if plan.screenshot:
            from prismcade.core.shell.snapshot import Snapshot

            snapshot = Snapshot()
            run.listeners.append(snapshot.listen)
            snapshot.watch(run)
        profile = Profile(run.guard, run.clock, time.perf_counter) if plan.profile else None
        if profile:
            step = profile.timed(step)
        for _ in drive(run, plan.seconds, plan.idle, step):
            if interrupted():
                break
        if plan.screenshot:
            snapshot.save(run, plan.screenshot)
            for problem in snapshot.problems:
                run.guard.report(Fault("screenshot", "", 0, problem))
        run.stop()
    result = run.result()
    if profile is None:
        return result
    costs = {
        cost.name: {
            "total": cost.milliseconds,
            "parts": {it.name: it.milliseconds for it in cost.parts},
        }
        for cost in profile.take()
    }
    return {**result, "profile": costs}


def simulate_many(selection: Selection, plans: list[Plan]) -> Iterator[Result]:
    """Play runs in other processes, one for each core, and yield their results in order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with in_workers(cores or 1, functools.partial(_work, selection), plans, "run") as results:
        yield from results


def _work(selection: Selection, plan: Plan) -> Result:
    return simulate(load_once(selection), plan)
