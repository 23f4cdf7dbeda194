"""Turns picture files into surfaces, in the background."""

import functools
import io
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

import pygame
from pygame import Surface

from prismcade.core.content.decoder import Decoder
from prismcade.core.content.files import FileError
from prismcade.core.content.png import read_png
from prismcade.core.content.svg import read_svg
from prismcade.core.shell.paint.faces import STOCK_FAMILY, stock_file
from prismcade.core.shell.paint.pixels import premultiplied, resized

SVG_SECONDS = 3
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
    draw = functools.partial(_svg, Decoder()) if suffix == ".svg" else _bitmap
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
                future.set_exception(FileError(path, f"{str(error) or 'Out of memory'}."))
            except Exception as error:
                future.set_exception(error)


def _bitmap(path: Path, side: int) -> Surface:
    picture = premultiplied(pygame.image.load(io.BytesIO(read_png(path))))
    if (fit := side / max(picture.size)) < 1:
        return resized(picture, [max(1, it * fit) for it in picture.size])
    return picture


def _svg(decoder: Decoder, path: Path, side: int) -> Surface:
    font = str(stock_file()), STOCK_FAMILY
    png = decoder.run(path, SVG_SECONDS, "svg", read_svg(path).text, side, *font)
    return premultiplied(pygame.image.load(io.BytesIO(png)))
