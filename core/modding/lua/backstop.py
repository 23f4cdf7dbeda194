"""The clock that stops a mod whose few instructions are each very slow."""

import time

from prismcade.core.modding.lua import limits


class Backstop:
    """Adds up the time spent inside one mod.

    The wall clock only raises suspicion, since a sleeping laptop or a busy machine is no fault of
    the mod's. Processor time, which is dearer to read, decides.
    """

    def __init__(self) -> None:
        self.patience = limits.PATIENCE
        self.spent = 0.0
        self.entered = 0.0
        """When the mod was last entered. The sandbox keeps this and `spent`, to save two calls."""
        self._suspected_at: float | None = None

    def next_tick(self) -> None:
        if self.spent < limits.SLOW_TICK:
            self._suspected_at = None
        self.spent = 0.0

    def late(self) -> bool:
        """Whether to stop the mod. Lua asks about once a second, while it runs."""
        if self._suspected_at is not None:
            return time.thread_time() - self._suspected_at > self.patience
        if self.spent + time.perf_counter() - self.entered >= limits.SLOW_TICK:
            self._suspected_at = time.thread_time()
        return False
