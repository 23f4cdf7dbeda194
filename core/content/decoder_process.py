"""The process in which strangers' files are decoded: `python decoder_process.py BYTES`.

No reading of a file can tell that resvg, FreeType or the mixer will neither hang nor crash on it.
This file imports nothing of Prismcade, so that it starts at once. The window itself calls the
functions for text on the stock font and the system's.
"""

import contextlib
import ctypes
import faulthandler
import functools
import importlib
import io
import marshal
import mmap
import os
import struct
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pygame import Font

PICTURE = "<4i"
"""Width, height, bytes in a row and baseline, which BGRA pixels follow."""


def _limit_memory(most: int) -> None:
    if sys.platform == "win32":
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with JOB_OBJECT_LIMIT_PROCESS_MEMORY.
        limits = struct.pack("<16xI92xQ24x", 0x100, most)
        kernel = ctypes.windll.kernel32
        kernel.SetErrorMode(0x2)  # A crash opens no dialog.
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        kernel.SetInformationJobObject(job, 9, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))
    else:
        import resource

        # A crash is an answer here, and must leave no core file.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def svg(text: str, side: int, font: str, family: str) -> bytes:
    """A PNG file of a picture that fits a square."""
    import resvg_py

    return resvg_py.svg_to_bytes(
        text,
        width=side,
        height=side,
        dpi=96,
        # No folder, so that no relative path leads anywhere.
        resources_dir=__file__,
        skip_system_fonts=True,
        font_files=[font],
        serif_family=family,
    )


def mixer(rate: int) -> bytes:
    """Get ready for `sound`."""
    import pygame

    pygame.mixer.init(rate, -16, 2, allowedchanges=0)
    return b""


def sound(path: str, start: int, rate: int) -> bytes:
    """The 16-bit stereo samples of a recording that begins at a place in a file."""
    import pygame

    mixer(rate)
    with open(path, "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        file.seek(start)
        return pygame.mixer.Sound(io.BytesIO(file.read())).get_raw()


@functools.lru_cache(maxsize=32)
def _font_file(path: str, version: int) -> bytes | mmap.mmap:
    """One with a `version` may be edited, so it is not held open."""
    with open(path, "rb") as file:  # noqa: PTH123
        return file.read() if version else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


class _Face(io.RawIOBase):
    """A font file that lists any face of a collection first, since pygame opens only that."""

    def __init__(self, data: bytes | mmap.mmap, start: int) -> None:
        self._data, self._at = data, 0
        self._head = data[:12] + struct.pack(">I", start) if start else b""

    def seek(self, offset: int, whence: int = 0, /) -> int:
        self._at = offset + (0, self._at, len(self._data))[whence]
        return self._at

    def tell(self) -> int:
        return self._at

    def read(self, size: int = -1, /) -> bytes:
        end = len(self._data) if size < 0 else self._at + size
        head = self._head[self._at : end]
        data = head + self._data[self._at + len(head) : end]
        self._at += len(data)
        return data


@functools.lru_cache(maxsize=128)
def _font(path: str, start: int, version: int, size: int, script: str) -> "Font":
    import pygame

    pygame.font.init()
    font = pygame.Font(_Face(_font_file(path, version), start) if start or version else path, size)  # type: ignore[arg-type]
    if script:
        font.set_script(script)
        font.set_direction(pygame.DIRECTION_RTL)
    return font


def text_width(path: str, start: int, version: int, size: int, text: str, script: str) -> bytes:
    """The width of some text, in digits. A `script` is named only if it runs from right to left."""
    return b"%d" % _font(path, start, version, size, script).size(text)[0]


def text_picture(path: str, start: int, version: int, size: int, text: str, script: str) -> bytes:
    """A `PICTURE` of some text in white; or nothing, if it takes no room."""
    font = _font(path, start, version, size, script)
    (width, height), baseline = font.size(text), font.get_ascent()
    if height > 8 * size + 8:
        raise ValueError("Its letters are far taller than its size")
    if not 0 < width < 32_000:
        return b""
    # A letter that is taller than the font says pushes the whole line down.
    if height > font.get_height():
        baseline = max(baseline, *(it[3] if it else 0 for it in font.metrics(text)))
    letters = font.render(text, True, "white")
    head = struct.pack(PICTURE, *letters.size, letters.get_pitch(), baseline)
    return head + letters.get_buffer().raw


def _serve() -> None:
    """Answer each job with its bytes, or with why there are none."""
    jobs: dict[str, Callable[..., bytes]] = {"svg": svg, "mixer": mixer, "sound": sound}
    jobs |= {"text_width": text_width, "text_picture": text_picture}
    # Whatever a library prints must not get among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while True:
        seconds, job, arguments = marshal.load(sys.stdin.buffer)
        # A first import can wait for a virus scanner, which is not the file's fault.
        with contextlib.suppress(ImportError):
            importlib.import_module("resvg_py" if job == "svg" else "pygame")
        # This timer needs no interpreter, which a decoder may hold, and no parent. It exits with 1.
        faulthandler.dump_traceback_later(seconds, exit=True)
        answer: bytes | str
        try:
            answer = jobs[job](*arguments)
        except BaseException as error:  # A panic in Rust is no Exception.
            answer = f"The decoder says: {str(error)[:200] or 'Out of memory'}"
        faulthandler.cancel_dump_traceback_later()
        marshal.dump(answer, answers)
        answers.flush()
        del answer


if __name__ == "__main__":
    os.environ["SDL_AUDIODRIVER"] = "dummy"
    # pygame does without NumPy, which would be most of its start and of its memory.
    sys.modules["numpy"] = None  # type: ignore[assignment]
    _limit_memory(int(sys.argv[1]))
    # resvg recurses, and the main thread's stack is small on some systems.
    threading.stack_size(32 * 2**20)
    (server := threading.Thread(target=_serve, daemon=True)).start()
    server.join()
