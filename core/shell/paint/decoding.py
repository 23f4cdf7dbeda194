"""Turns picture files into surfaces, in the background."""

import atexit
import contextlib
import functools
import io
import marshal
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

import pygame
from pygame import Surface

from prismcade.core.content.files import MB, FileError, size_text
from prismcade.core.content.png import read_png
from prismcade.core.content.svg import read_svg
from prismcade.core.shell.paint.pixels import premultiplied, resized

SVG_SECONDS = 3
SVG_MEMORY = 1024 * MB
KEPT_AT = 1024
"""The most pixels across that a file is kept at."""

_Job = tuple[Future[Surface], Path, int]


def decode(path: Path, side: int) -> Future[Surface]:
    """Start on a picture; an SVG is drawn to fit a square. The result raises FileError."""
    job: _Job = Future(), path, side
    _lane(path.suffix.lower()).put(job)
    return job[0]


@functools.cache
def _lane(suffix: str) -> queue.SimpleQueue[_Job]:
    """A thread for each format, so that no PNG waits for a slow SVG."""
    jobs: queue.SimpleQueue[_Job] = queue.SimpleQueue()
    draw = _Resvg().draw if suffix == ".svg" else _bitmap
    # An executor would finish its queue before it let the program end.
    threading.Thread(target=_work, args=(jobs, draw), name="pictures", daemon=True).start()
    return jobs


def _work(jobs: queue.SimpleQueue[_Job], draw: Callable[[Path, int], Surface]) -> None:
    while True:
        future, path, side = jobs.get()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(draw(path, side))
            except (pygame.error, OSError, MemoryError) as error:
                future.set_exception(FileError(path, f"{error or 'There is too little memory'}."))
            except Exception as error:
                future.set_exception(error)


def _bitmap(path: Path, side: int) -> Surface:
    picture = premultiplied(pygame.image.load(io.BytesIO(read_png(path))))
    if (fit := side / max(picture.size)) < 1:
        return resized(picture, [max(1, it * fit) for it in picture.size])
    return picture


class _Resvg:
    """Keeps one worker process, and starts another when a picture has ended it."""

    def __init__(self) -> None:
        self._worker: subprocess.Popen[bytes] | None = None
        atexit.register(self._stop)

    def _stop(self) -> None:
        if worker := self._worker:
            worker.kill()

    def draw(self, path: Path, side: int) -> Surface:
        text = read_svg(path).text
        worker = self._worker = self._worker or _start_worker()
        assert worker.stdin and worker.stdout
        try:
            marshal.dump((text, side, SVG_SECONDS), worker.stdin)
            worker.stdin.flush()
            answer = marshal.load(worker.stdout)
        except (EOFError, OSError):
            self._worker = None
            with contextlib.suppress(OSError), worker:
                pass
            if worker.wait() == 1:
                answer = f"It takes over the limit of {SVG_SECONDS} s to draw. Simplify it"
            else:
                answer = f"It needs over {size_text(SVG_MEMORY)} to draw, or crashes the renderer"
        if isinstance(answer, str):
            raise FileError(path, f"{answer}.")
        return premultiplied(pygame.image.load(io.BytesIO(answer)))


def _start_worker() -> subprocess.Popen[bytes]:
    script = Path(__file__).with_name("resvg_worker.py")
    font = Path(pygame.__file__).with_name(pygame.font.get_default_font())
    return subprocess.Popen(
        [sys.executable, "-P", script, str(SVG_MEMORY), font],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
