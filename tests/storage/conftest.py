from pathlib import Path

import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run

PADDOCK = Path(__file__).parent / "samples" / "paddock.py"


@pytest.fixture(scope="session")
def paddock():
    """A small game as a plugin file, so that these tests outlast the stock games' tuning."""
    return PADDOCK


@pytest.fixture(scope="session")
def library():
    return load_library(Selection(plugins=(PADDOCK,), no_mods=True))


@pytest.fixture
def new_run(library):
    return lambda **options: Run(library.blueprint, Options(mode="paddock", **options))


@pytest.fixture
def play(library, new_run):
    """Plays a run that scores one point a tick, and keeps it."""

    def play(saves, points, **options):
        with saves.record(new_run(**options), library) as recorder:
            for _ in range(points):
                recorder.step({"graze": True})
        return recorder

    return play
