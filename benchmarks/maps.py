"""What a map's walls and path field cost a crowd, against an open arena of the same size."""

import json
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pygame
from numpy.typing import NDArray

from benchmarks.ours import PLUGIN
from benchmarks.report import Figure
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.sim.model.blueprint import Blueprint, Options
from prismcade.core.sim.run import Run

SIDE, TILE, ROOM, CHASERS = 256, 32, 16, 10_000
#: Ticks are timed together, or their median would leave out those with a search in them.
BATCH = 120
START = (SIDE + ROOM) / 2 * TILE
MODE = '[mode.{0}]\nextends = "horde:base"\n"horde:upkeep" = false\nmap = "{0}.tmj"\n'
MODE += "crowd = {{ pressure = 1 }}\n"


def _plans() -> dict[str, NDArray[np.bool_]]:
    """Rooms with a door in each wall, and with a tenth of their floors taken by pillars."""
    line = np.arange(SIDE) % ROOM
    wall, door = line == 0, (line > 6) & (line < 10)
    rooms = (wall[:, None] & ~door) | (wall & ~door[:, None])
    pillars = np.random.default_rng(0).random((SIDE, SIDE)) < 0.1
    own = (slice(SIDE // 2, SIDE // 2 + ROOM + 1),) * 2
    pillars[own] = pillars[(SIDE + ROOM) // 2 - 1 : (SIDE + ROOM) // 2 + 1] = False
    sealed = rooms | pillars
    sealed[own] |= (wall[:, None] | wall)[own]
    return {"open": np.zeros_like(rooms), "rooms": rooms | pillars, "sealed": sealed}


def _load(folder: Path) -> Blueprint:
    (content := folder / "content").mkdir()
    pygame.image.save(pygame.Surface((TILE, TILE)), content / "wall.png")
    sizes = {"width": SIDE, "height": SIDE, "tilewidth": TILE, "tileheight": TILE}
    start = {"type": "objectgroup", "objects": [{"type": "player", "x": START, "y": START}]}
    for name, walls in _plans().items():
        tiles = {"type": "tilelayer", "data": (walls.ravel() * 1).tolist()}
        layers = [tiles | {"properties": [{"name": "solid", "value": True}]}, start]
        map = {"orientation": "orthogonal", "tilesets": [{"image": "wall.png", **sizes}], **sizes}
        (content / f"{name}.tmj").write_text(json.dumps(map | {"layers": layers}))
    (content / "modes.toml").write_text("".join(MODE.format(it) for it in _plans()))
    (folder / "mod.toml").write_text('id = "maze"\nversion = "1"\napi = 1\nrequires = ["horde"]')
    library = load_library(Selection(plugins=(PLUGIN,), mods=(folder,), no_mods=True))
    assert not library.faults, library.faults
    return library.blueprint


def _chase(blueprint: Blueprint, name: str) -> Callable[[], None]:
    """The player runs through the rooms, and so the whole field is searched again and again."""
    run = Run(blueprint, Options(mode=f"maze:{name}"))
    run.world.spawn_many("horde:chaser", *run.world.rng.uniform(0, SIDE * TILE, (2, CHASERS)))

    def tick() -> None:
        for _ in range(BATCH):
            run.world.player.vx = 200 if run.world.time % 20 < 10 else -200
            run.step({})
        assert not run.guard.faults

    return tick


def _take_turns(work: dict[str, Callable[[], None]], rounds: int) -> dict[str, float]:
    """Median milliseconds of processor time: a batch is too long not to be interrupted."""
    times: dict[str, list[float]] = {name: [] for name in work}
    for name in [*work] * rounds:
        start = time.process_time()
        work[name]()
        times[name].append((time.process_time() - start) * 1000)
    return {name: float(np.median(each)) for name, each in times.items()}


def maps() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        blueprint = _load(Path(folder))
    ticks = {name: _chase(blueprint, name) for name in ("open", "rooms", "sealed")}
    spread = _take_turns(ticks, 5)
    _take_turns(ticks, 10)
    gathered = _take_turns(ticks, 9)
    for title, name, times in (
        ("10,000 chasers spread over a map of 256 × 256, over an open arena", "rooms", spread),
        ("The same after 30 s, as they queue at the doors", "rooms", gathered),
        ("The same with the player sealed in", "sealed", gathered),
    ):
        detail = f"{times[name] / BATCH:.3g} and {times['open'] / BATCH:.3g} ms"
        yield Figure(title, times[name] / times["open"], "×", "at most", 1.5, None, detail)
