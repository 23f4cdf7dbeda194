"""What each bullet pattern adds to a tick of 5,000 shots, in the scene of barrage/."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.report import Figure
from benchmarks.workload import take_turns
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run

PLUGIN = Path(__file__).parent / "barrage" / "barrage.py"
#: Seconds of play before measuring. By then the screen is full, and the first shots have gone.
FILLING = 8
ROWS = {
    "curve": "`curve`",
    "accelerate": "`accelerate`",
    "burst": "`burst`",
    "follow_owner": "`follow` after their owner, turning slowly",
    "follow_label": "`follow` after the nearest of a kind",
    "follow_path": "`follow` along a smooth path",
}


def filled() -> dict[str, Run]:
    library = load_library(Selection(plugins=(PLUGIN,), no_mods=True))
    assert not library.faults, library.faults
    modes = {name: Options(mode=f"barrage:{name}_shots") for name in ("straight", *ROWS)}
    runs = {name: Run(library.blueprint, options) for name, options in modes.items()}
    for run in runs.values():
        while run.tick < FILLING * 60:
            run.step(run.autoplay(None))
    return runs


def bullets() -> Iterator[Figure]:
    runs = filled()
    # Twenty-four turns of ten ticks are one whole life of a shot; this is three.
    times = take_turns({name: partial(run.step, {}) for name, run in runs.items()}, 72, 10)
    work = {}
    for name, run in runs.items():
        assert not run.guard.faults and not run.over, run.guard.faults
        work[name] = f"{times[name]:.3g} ms for {run.world.count('projectile'):,}"
    for name, words in ROWS.items():
        title, ratio = f"5,000 shots with {words}, over straight", times[name] / times["straight"]
        detail = f"{work[name]}; straight {work['straight']}"
        yield Figure(title, ratio, "×", "at most", 2, None, detail)
