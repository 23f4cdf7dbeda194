"""Runs with no window, played by a bot: one, or many across the cores."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

import attrs

from prismcade.core import language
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
    from prismcade.core.storage.playback import Playback
    from prismcade.core.storage.recorder import Recorder
    from prismcade.core.storage.replay import Replay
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
    run: Run,
    seconds: float,
    idle: bool = False,
    step: Callable[[Actions], object] | None = None,
    bot: Bot | None = None,
) -> Iterator[None]:
    """Let the bot play until the run ends or time is up, yielding after each step."""
    bot = None if idle else bot or Bot(Random(run.options.seed))
    step, last, asked = step or run.step, round(seconds * RATE), 0
    while not run.over and (run.tick < last or run.player is None):
        asked = asked + 1 if run.prompts else 0
        if asked > _ENDLESS_PROMPTS:
            raise UserError(f"The prompt '{run.prompts[0][0].title}' comes back without end.")
        step(run.autoplay(bot))
        yield


def simulate(
    library: Library, plan: Plan, saved: SavedFiles | None = None, keep: bool = False
) -> Result:
    """Play one run to its end. With no `saved`, it starts with no saved data and keeps none.

    To `keep` a run that is saved and recorded is to let it pay out when it is continued.
    """
    options = saved.start(library.blueprint, plan.options) if saved else plan.options
    run, recorder = Run(library.blueprint, options), None
    if plan.record:
        from prismcade.core.storage.recorder import Recorder

        keeper = saved.kept.keep if saved and keep else None
        recorder = Recorder(run, library, copy=plan.record, keep=keeper)
        if saved and keep:
            saved.follow(recorder)
    return _play(run, plan, recorder, saved)


def go_on(
    library: Library,
    plan: Plan,
    playback: Playback,
    saved: SavedFiles | None,
    track: Callable[[Iterable[object], int], Iterable[object]],
    tell: Callable[[str], object],
) -> Result:
    """Play a replay's inputs, and let the bot go on from there. `track` can show how far it is."""
    from prismcade.core.storage.recorder import Recorder
    from prismcade.core.storage.resuming import Resumption

    last, replay = round(plan.seconds * RATE), playback.replay
    # To stop short of the replay's end must not set a kept run back.
    payer = saved if last >= replay.result.ticks else None

    def record(run: Run, library: Library, resumes: Replay, guest: bool) -> Recorder:
        keeper = payer.kept.keep if payer and not guest else None
        return Recorder(run, library, copy=plan.record, keep=keeper, resumes=resumes, guest=guest)

    resumption = Resumption(playback, library, payer, record)
    run = resumption.recorder.run
    bot = None if plan.idle else Bot(Random(run.options.seed))

    def step() -> bool:
        early = last < replay.result.ticks and run.tick >= last and run.player is not None
        # The bot looks on, so that it remembers what it would in the unbroken run.
        return not early and resumption.step(lambda: run.autoplay(bot))

    try:
        for _ in track(iter(step, False), replay.steps):
            pass
        resumption.recorder.go_on()
    except BaseException:
        resumption.cancel()
        raise
    if payer and resumption.own:
        payer.follow(resumption.recorder)
        return _play(run, plan, resumption.recorder, payer, bot)
    resumption.cancel()
    if saved and not payer:
        tell(
            f"--seconds is the whole run's length. {playback.path} is longer, so it earns nothing."
        )
    elif saved:
        tell(f"{playback.path} is not your kept run as you left it, so it earns nothing.")
    return _play(run, plan, resumption.recorder, None, bot)


def _play(
    run: Run,
    plan: Plan,
    recorder: Recorder | None,
    saved: SavedFiles | None,
    bot: Bot | None = None,
) -> Result:
    step: Callable[[Actions], object] = run.step
    with contextlib.ExitStack() as stack:
        interrupted: Callable[[], bool] = bool
        if saved:
            interrupted = stack.enter_context(deferred_interrupt())
            stack.callback(saved.finish, run)
        if recorder:
            step = stack.enter_context(recorder).step
        if plan.screenshot:
            from prismcade.core.shell.paint.fonts import NO_FONT
            from prismcade.core.shell.snapshot import Snapshot

            snapshot = Snapshot()
            run.listeners.append(snapshot.listen)
            snapshot.watch(run)
        profile = Profile(run.guard, run.clock, time.perf_counter) if plan.profile else None
        if profile:
            step = profile.timed(step)
        for _ in drive(run, plan.seconds, plan.idle, step, bot):
            if interrupted():
                break
            if saved and recorder:
                saved.autosave(run)
        if plan.screenshot:
            snapshot.save(run, plan.screenshot)
            for problem in snapshot.problems:
                if problem.startswith(NO_FONT):  # That is this machine's lack, and no fault.
                    print(problem, file=sys.stderr)
                else:
                    run.guard.report(Fault("screenshot", "", 0, problem))
        (recorder.close if recorder else run.stop)()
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
    work = functools.partial(_work, selection, language.chosen())
    with in_workers(cores or 1, work, plans, "run") as results:
        yield from results


def _work(selection: Selection, code: str, plan: Plan) -> Result:
    library = load_once(selection)
    language.consult(library.catalog)
    language.choose(code)
    return simulate(library, plan)
