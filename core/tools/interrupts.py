"""Starts worker processes that Ctrl-C leaves to their parent."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator


@contextlib.contextmanager
def starting_workers() -> Iterator[None]:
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
