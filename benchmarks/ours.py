"""The horde workload in Prismcade, through the plugin in horde/."""

import functools
from collections.abc import Callable
from pathlib import Path

import attrs
import numpy as np

from benchmarks.frames import painter
from benchmarks.workload import Array, State
from prismcade import Body, Mode
from prismcade.core.modding.library import Library, Selection, load_library
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.definitions import Crowd
from prismcade.core.sim.run import Run

PLUGIN = Path(__file__).parent / "horde" / "horde.py"


@functools.cache
def library() -> Library:
    loaded = load_library(Selection(plugins=(PLUGIN,), no_mods=True))
    assert not loaded.faults, loaded.faults
    return loaded


class Prismcade:
    def __init__(self, enemies: int, crowd: Crowd | None = None) -> None:
        blueprint, id = library().blueprint, f"horde:n{enemies}"
        mode = blueprint.content[id]
        assert isinstance(mode, Mode)
        if crowd is not None:
            content = {**blueprint.content, id: attrs.evolve(mode, crowd=crowd)}
            blueprint = attrs.evolve(blueprint, content=content)
        self.run = Run(blueprint, Options(mode=id))

    @property
    def hits(self) -> int:
        assert not self.run.guard.faults, self.run.guard.faults
        return int(self.run.world.state["horde:hits"])

    def tick(self) -> None:
        self.run.step({})

    def play(self, seconds: float) -> None:
        for _ in range(round(seconds * 60)):
            self.tick()

    def frames(self, gpu: bool = False) -> Callable[[], None]:
        """What plays one frame as the window does: a tick, then the picture with every effect."""
        self.run.listeners.clear()
        paint = painter(self.run, gpu=gpu)

        def frame() -> None:
            self.tick()
            paint()

        return frame

    def places(self) -> Array:
        return self._columns("horde:chaser", "x", "y")

    def state(self) -> State:
        """This moment, for the other contenders to start from."""
        world = self.run.world
        chaser = world.content("horde:chaser")
        assert isinstance(chaser, Body)
        count = int(self.run.mode.id.removeprefix("horde:n"))
        # What was just spent or killed is not replaced yet. The others replace what is out of
        # the arena or has no health.
        enemies, shots = np.zeros((count, 3), np.float32), np.zeros((count // 5, 4), np.float32)
        shots[:, :2] = -1000
        living = self._columns("horde:chaser", "x", "y", "health")
        enemies[: len(living)] = living
        central = np.arange(len(shots)) % 10 == 0
        for id, slots in (("horde:central_pellet", central), ("horde:pellet", ~central)):
            flying = self._columns(id, "x", "y", "vx", "vy")
            shots[slots.nonzero()[0][: len(flying)]] = flying
        return State(world.mode.width, chaser.health, world.tick, enemies, shots)

    def _columns(self, id: str, *fields: str) -> Array:
        group = self.run.world.group(id)
        return np.column_stack([group[field] for field in fields])
