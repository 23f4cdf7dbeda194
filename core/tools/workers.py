"""Does jobs in other processes, which Ctrl-C leaves to their parent."""

import contextlib
import functools
import multiprocessing
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from prismcade.core.errors import UserError
from prismcade.core.modding.library import load_library

Job = TypeVar("Job")
Result = TypeVar("Result")

load_once = functools.cache(load_library)
"""For a worker, all of whose jobs share a library."""


@contextlib.contextmanager
def in_workers(
    cores: int, work: Callable[[Job], Result], jobs: Sequence[Job], noun: str
) -> Iterator[Iterator[Result]]:
    """Start on the jobs, and give their results in order. An error in the block ends the rest."""
    context = multiprocessing.get_context("spawn")
    others = set(context.active_children())
    # Windows can wait for no more processes than this at once.
    most = 61 if sys.platform == "win32" else cores
    pool = ProcessPoolExecutor(max(1, min(cores, most, len(jobs))), context, _start)
    try:
        with _deaf_children():
            # `map` cancels what is left, and Python 3.11 prints a traceback if a worker then dies.
            futures = deque(pool.submit(work, job) for job in jobs)
        yield (futures.popleft().result() for _ in jobs)
    except BrokenProcessPool:
        raise UserError(f"A {noun}'s process was killed, or crashed.") from None
    except BaseException:
        for worker in set(context.active_children()) - others:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start() -> None:
    sys.stdout = sys.stderr


@contextlib.contextmanager
def _deaf_children() -> Iterator[None]:
    """A process that starts in this block is deaf to Ctrl-C from its first instruction: an
    initializer comes only after its imports. The parent hears of it when the block ends."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    heard: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    _deafen(True)
    try:
        yield
    finally:
        _deafen(False)
        signal.signal(signal.SIGINT, before)
    if heard:
        signal.raise_signal(signal.SIGINT)


def _deafen(deaf: bool) -> None:
    """In the way that a child inherits."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, deaf)
    else:
        signal.pthread_sigmask(signal.SIG_BLOCK if deaf else signal.SIG_UNBLOCK, [signal.SIGINT])
