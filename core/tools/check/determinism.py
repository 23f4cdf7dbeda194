"""Plays each trial twice, in two processes: one that draws, and one that does not."""

import functools
import os
from collections.abc import Iterator, Sequence

from prismcade.core.modding.library import Selection
from prismcade.core.tools.check.trial import Outcome, Trial, play
from prismcade.core.tools.workers import in_workers, load_once


def play_twice(
    selection: Selection, trials: Sequence[Trial], pictures: bool
) -> Iterator[tuple[Outcome, Outcome]]:
    """Yield each trial's plain outcome and its drawn one, in order."""
    cores = min((os.cpu_count() or 2) // 2, 16)
    with (
        in_workers(cores, functools.partial(_plain, selection), trials, "trial") as plain,
        in_workers(cores, functools.partial(_drawn, selection, pictures), trials, "trial") as drawn,
    ):
        yield from zip(plain, drawn, strict=True)


def _plain(selection: Selection, trial: Trial) -> Outcome:
    return play(load_once(selection).blueprint, trial, None)


def _drawn(selection: Selection, pictures: bool, trial: Trial) -> Outcome:
    from prismcade.core.tools.check.sheet import Camera

    return play(load_once(selection).blueprint, trial, functools.partial(Camera, pictures))
