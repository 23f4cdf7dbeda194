"""The process in which strangers' files are decoded: `python decoder_process.py BYTES`.

No reading of a file can tell that resvg or the mixer will neither hang nor crash on it. This file
imports nothing of Prismcade, so that it starts at once.
"""

import contextlib
import ctypes
import faulthandler
import importlib
import io
import marshal
import os
import struct
import sys
import threading
from collections.abc import Callable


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


def svg(text: str, side: int, font: str) -> bytes:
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
        serif_family="FreeSans",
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


def _serve() -> None:
    """Answer each job with its bytes, or with why there are none."""
    jobs: dict[str, Callable[..., bytes]] = {"svg": svg, "mixer": mixer, "sound": sound}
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
