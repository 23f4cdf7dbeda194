"""The stock games as they are played."""

import statistics
from collections.abc import Iterator

import numpy as np

from benchmarks.ours import library
from benchmarks.report import Figure
from benchmarks.workload import milliseconds
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.inputs import Actions
from prismcade.core.sim.run import Run
from prismcade.core.tools.headless import drive

LATE = 8 * 60 * 60
"""The tick from which a fight counts as late."""


def geo_war() -> Iterator[Figure]:
    """One whole run, invincible so that it reaches the final wave whatever the balance."""
    options = Options(mode="geowar", character="archer", invincible=True)
    run, late = Run(library().blueprint, options), []

    def step(actions: Actions) -> None:
        fighting = run.tick >= LATE and not run.prompts
        cost = milliseconds(lambda: run.step(actions))
        if fighting:
            late.append(cost)

    for _ in drive(run, 15 * 60, step=step):
        pass
    median = statistics.median(late)
    worst = float(np.percentile(late, 99))
    name = "99th-percentile tick over the median, late Geo War"
    yield Figure(name, worst / median, "×", "at most", 3, 2, f"{worst:.3g} and {median:.3g} ms")

    run = Run(
        library().blueprint, Options(mode="geowar", invincible=True, spawn=(("zombie", 10_000),))
    )
    elapsed = milliseconds(lambda: list(drive(run, 30))) / 1000
    name, detail = (
        "Geo War with 10,000 zombies",
        f"{run.tick / 60:.0f} s of play in {elapsed:.1f} s",
    )
    yield Figure(name, run.tick / 60 / elapsed, "× real time", "at least", 1, None, detail)
