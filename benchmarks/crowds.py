"""How crowds behave with Geo War's own settings."""

from collections.abc import Iterator

import numpy as np

from benchmarks.ours import Prismcade, library
from benchmarks.report import Figure
from benchmarks.workload import milliseconds, neighbours
from prismcade.core.sim.start import find_mode


def _horde() -> Prismcade:
    return Prismcade(10_000, find_mode(library().blueprint, "geowar").crowd)


def _stacked(horde: Prismcade) -> float:
    return float((neighbours(horde.places(), 6) > 0).mean() * 100)


def crowds() -> Iterator[Figure]:
    pile = _horde()
    pile.run.world.spawn_many("horde:chaser", np.full(10_000, 1500), 1500)
    pile.run.settle()
    times = [milliseconds(pile.tick) for _ in range(300)]
    name, detail = "A pile of 10,000 on one spot: 99th-percentile tick", "over its first 5 s"
    yield Figure(name, float(np.percentile(times, 99)), " ms", "at most", 16.7, None, detail)
    yield Figure(
        "The pile after 5 s, within 6 px of a neighbour", _stacked(pile), "%", "at most", 10
    )

    steady = _horde()
    steady.play(90)
    name = "A steady crowd of 10,000, within 6 px of a neighbour"
    yield Figure(name, _stacked(steady), "%", "at most", 10, None, "after 90 s")
