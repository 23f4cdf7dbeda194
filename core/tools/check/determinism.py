"""Plays each trial twice, in two processes: one that draws, and one that does not."""

import contextlib
import functools
import multiprocessing
import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from prismcade.core.errors import UserError
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.tools.check.trial import Outcome, Trial, play
from prismcade.core.tools.interrupts import starting_workers

_load = functools.cache(load_library)


def play_twice(
    selection: Selection, trials: Sequence[Trial], pictures: bool
) -> Iterator[tuple[Outcome, Outcome]]:
    """Yield each trial's plain outcome and its drawn one, in order."""
    context = multiprocessing.get_context("spawn")
    others = set(context.active_children())
    workers = max(1, min((os.cpu_count() or 2) // 2, len(trials), 16))
    with contextlib.ExitStack() as stack:
        pools = [ProcessPoolExecutor(workers, context, _start) for _ in range(2)]
        for pool in pools:
            stack.callback(pool.shutdown, cancel_futures=True)
        try:
            with starting_workers():
                plain = pools[0].map(functools.partial(_plain, selection), trials)
                drawn = pools[1].map(functools.partial(_drawn, selection, pictures), trials)
            yield from zip(plain, drawn, strict=True)
        except BrokenProcessPool:
            raise UserError("A trial's process was killed, or crashed.") from None
        except BaseException:
            for worker in set(context.active_children()) - others:
                worker.terminate()
            raise


def _start() -> None:
    sys.stdout = sys.stderr


def _plain(selection: Selection, trial: Trial) -> Outcome:
    return play(_load(selection).blueprint, trial, None)


def _drawn(selection: Selection, pictures: bool, trial: Trial) -> Outcome:
    from prismcade.core.tools.check.sheet import Camera

    return play(_load(selection).blueprint, trial, functools.partial(Camera, pictures))
