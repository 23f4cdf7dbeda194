"""Start-up and memory."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import Figure
from benchmarks.workload import take_turns

DEPENDENCIES = "import os, pygame, numpy, pluggy, cattrs, lupa.lua54; os._exit(0)"


def _python(*arguments: str) -> list[float]:
    with tempfile.TemporaryDirectory() as home:
        quiet = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "PRISMCADE_HOME": home}
        command, root = [sys.executable, *arguments], Path(__file__).parents[1]
        env = {**os.environ, **quiet}
        env.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        printed = subprocess.check_output(command, cwd=root, env=env, text=True)
    return [float(word) for word in printed.split()]


def start_up() -> Iterator[Figure]:
    work = {
        "imports": lambda: _python("-c", DEPENDENCIES),
        "game": lambda: _python("-m", "benchmarks.probes", "first_frame"),
    }
    imports, game = take_turns(work, rounds=21, turn=1).values()
    name, detail = (
        "Start to first frame, over importing the dependencies",
        f"{game:.0f} and {imports:.0f} ms",
    )
    yield Figure(name, game / imports, "×", "at most", 5, 3, detail)


def _can_read_memory() -> bool:
    if sys.platform != "linux":
        print("Skipping memory: it is read from Linux's /proc.", file=sys.stderr)
    return sys.platform == "linux"


def memory() -> Iterator[Figure]:
    if _can_read_memory():
        [peak] = _python("-m", "benchmarks.probes", "peak_memory")
        yield Figure("Peak memory at 10,000, drawn", peak, " MB", "at most", 250, 150)


def hours() -> Iterator[Figure]:
    for game in ("geowar", "neo", "runner") if _can_read_memory() else ():
        early, late = _python("-m", "benchmarks.probes", "hour", game)
        name, detail = f"Memory at 60 minutes over 15, {game}", f"{late:.0f} and {early:.0f} MB"
        yield Figure(name, late / early, "×", "at most", 1.1, None, detail)
