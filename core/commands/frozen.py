"""The start of a program that PyInstaller has built: it has no Python, and maybe no console."""

import contextlib
import multiprocessing
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from prismcade.core.commands import app
from prismcade.core.disk.files import user_home
from prismcade.core.exported import program

LOG, _LONGEST_LOG = "output.log", 1_000_000


def run(arguments: Sequence[str]) -> int:
    log = _mend_streams()
    start = sys.stderr.tell() if log else 0
    multiprocessing.freeze_support()  # A worker does its jobs in this call, and ends.
    status = app.run(arguments)
    if log and status == 1 and not arguments:
        _show(log.read_bytes()[start:].decode(errors="replace"))
    return status


def _mend_streams() -> Path | None:
    """Give a windowed program somewhere to print. Returns the log, if that is where."""
    missing = [name for name in ("stdout", "stderr") if getattr(sys, name) is None]
    if not missing:
        return None
    log = None if _borrow_console() else _log()
    target = log or ("CONOUT$" if _borrow_console() else os.devnull)
    stream = open(target, "a", buffering=1, encoding="utf-8")  # noqa: PTH123, SIM115
    for name in missing:
        setattr(sys, name, stream)
    return log if "stderr" in missing else None


def _borrow_console() -> bool:
    """Whether there is a console, if only that of the prompt at which the program was started."""
    attached = False
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.windll.kernel32
        attached = bool(kernel.AttachConsole(-1) or kernel.GetConsoleCP())
    return attached


def _log() -> Path | None:
    log = user_home() / LOG
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        log.open("w" if log.exists() and log.stat().st_size > _LONGEST_LOG else "a").close()
    except OSError:
        return None
    return log


def _show(text: str) -> None:
    """Somebody who started it with a double click would else see nothing happen."""
    import pygame

    with contextlib.suppress(pygame.error):
        pygame.display.message_box(program().title, text[-1500:], message_type="error")
