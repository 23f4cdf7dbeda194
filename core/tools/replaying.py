"""Checks a replay by playing it again with no window."""

from prismcade.core.errors import Fault
from prismcade.core.modding.library import Library
from prismcade.core.sim.run import Run
from prismcade.core.storage.playback import Playback


def verify(playback: Playback, library: Library) -> list[Fault]:
    """Play to the end, or until `playback.divergence` is set. Returns what failed in play.

    Raises UserError if the run cannot even be set up.
    """
    run = playback.begin(lambda options: Run(library.blueprint, options))
    while not run.over and (actions := playback.actions(run)) is not None:
        if playback.divergence:
            break
        run.step(actions)
    playback.finish(run, library)
    return [fault for fault in run.guard.faults if fault not in library.faults]
