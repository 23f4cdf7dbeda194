from types import SimpleNamespace

import numpy as np
import pytest

from prismcade.core.sim.entities.columns import Table
from prismcade.core.sim.model.definitions import Crowd, Mode
from prismcade.core.sim.physics import layout


class Field:
    """A kernel with no run round it. Its columns are written straight, past every check."""

    def __init__(self, walls="none", grid=None, **crowd):
        self.table = Table({})
        self.kernel, self.columns = self.table.kernel, {**self.table.f, **self.table.i}
        side, map = (4000, None) if grid is None else (300, SimpleNamespace(walls=grid))
        rest = {"crowd": Crowd(**crowd), "provenance": SimpleNamespace(map=map)}
        self.kernel.set_arena(Mode(width=side, height=side, walls=walls, **rest))

    def add(self, role, x, y, **values):
        sim, count = self.kernel.sim, np.broadcast(x, y).size
        rows = np.arange(sim.top, sim.top + count)
        usual = {"state": layout.LIVE, "team": layout.ENEMY, "id": rows, "expires": 10**9}
        usual |= {"health": 1e6, "max_health": 1e6, "mass": 1, "power": 1, "role": role}
        for name, value in {**usual, "x": x, "y": y, **values}.items():
            self.columns[name][rows] = value
        sim.top += count
        return rows

    def tick(self):
        """Gives each stop, with the source and the target that it was for."""
        kernel, stops = self.kernel, []
        kernel.begin_tick(kernel.sim.tick + 1)
        if kernel.has_walls:
            kernel.follow_players()
        kernel.move()
        for routine in (kernel.block, kernel.resolve):
            while stop := routine():
                stops.append((stop, kernel.sim.hit.source, kernel.sim.hit.target))
                if stop == layout.NEED_ROOM:
                    kernel.move_cooldowns(kernel.sim.cooldown_slots * 2)
        kernel.separate()
        kernel.expire()
        return stops

    def places(self, rows):
        return self.columns["x"][rows] + 1j * self.columns["y"][rows]


@pytest.fixture(scope="session")
def field():
    return Field
