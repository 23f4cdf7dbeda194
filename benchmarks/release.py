"""This Prismcade against the first release, each in a process of its own."""

import contextlib
import io
import os
import statistics
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.frames import has_mesa
from benchmarks.report import Figure

COMMIT = "d275f45"
HERE = Path(__file__).parent


@contextlib.contextmanager
def _player(scene: tuple[str, ...], **environment: str) -> Iterator[Callable[[int], list[float]]]:
    command = [sys.executable, "-P", str(HERE / "scenes.py"), *scene]
    pipe, env = subprocess.PIPE, {**os.environ, **environment}
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=env) as process:

        def play(ticks: int) -> list[float]:
            assert process.stdin and process.stdout
            print(ticks, file=process.stdin, flush=True)
            return [float(word) for word in process.stdout.readline().split()]

        yield play


def _medians(then: tuple[str, ...], now: tuple[str, ...], warm: int, **old: str) -> list[float]:
    """Of two scenes that take turns. The first has `old` in its environment."""
    with _player(then, **old) as first, _player(now) as second:
        rounds = [(first(ticks), second(ticks)) for ticks in (warm, *[20] * 30)][1:]
    sides = zip(*rounds, strict=True)
    return [statistics.median(it for each in side for it in each) for side in sides]


def _race(
    name: str, scene: tuple[str, ...], warm: int, must: float, aim: float
) -> Iterator[Figure]:
    archive = subprocess.run(
        ["git", "archive", "--format=zip", "--prefix=prismcade/", COMMIT],
        cwd=HERE.parent,
        capture_output=True,
    )
    if archive.returncode:
        print(f"Skipping '{name}': this clone lacks the commit {COMMIT}.", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
        old, new = _medians(scene, scene, warm, PYTHONPATH=folder)
    name, detail = f"{name}, against {COMMIT}", f"{old:.3g} ms; ours {new:.3g} ms"
    yield Figure(name, old / new, "× faster", "at least", must, aim, detail)


def drawing() -> Iterator[Figure]:
    name = "Painting a late Geo War frame"
    yield from _race(f"{name} in software at 720p", ("frames", "720", "software"), 120, 1, 1.5)
    if has_mesa():
        yield from _race(f"{name} on the GPU path at 1080p", ("frames", "1080", "gpu"), 120, 4, 10)
        small, large = _medians(("frames", "720", "gpu"), ("frames", "2160", "gpu"), 120)
        name, detail = "The GPU path at 4K, over 720p", f"{large:.3g} and {small:.3g} ms"
        yield Figure(name, large / small, "×", "at most", 1.3, 1, detail)


def geo_war() -> Iterator[Figure]:
    for size in (350, 10_000):
        yield from _race(f"Geo War's tick with {size:,} enemies", ("geo_war", str(size)), 900, 2, 4)


def lua() -> Iterator[Figure]:
    yield from _race("200 enemies with Lua scripts that act every tick", ("lua",), 10, 1.3, 2)
