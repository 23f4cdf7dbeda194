"""Notices that an author has saved a file."""

import contextlib
import threading
from collections.abc import Collection
from pathlib import Path

import watchfiles

from prismcade.core.content.paths import FONTS, TILED, is_junk
from prismcade.core.content.recordings import SUFFIXES

_SOURCES = (".toml", ".lua", ".svg", ".png", ".json", ".py", ".zip", ".po")
_SUFFIXES = (*_SOURCES, *SUFFIXES, *FONTS, *TILED)
#: An editor saves in several steps. This many quiet milliseconds mean that it has finished.
_QUIET = 60


class Watcher:
    """Watches `trees` with all that is under them, and `folders` one level deep.

    It heeds the usual types of file there, and any that are `named`.
    """

    def __init__(
        self, trees: Collection[Path], folders: Collection[Path], named: Collection[Path] = ()
    ) -> None:
        self.places = trees, folders, named
        self._names = {it.name for it in named}
        self.problem = ""
        self._saved, self._stop = threading.Event(), threading.Event()
        self._threads = [
            threading.Thread(target=self._watch, args=(paths, deep), daemon=True)
            for paths, deep in ((trees, True), (folders, False))
            if paths
        ]
        for thread in self._threads:
            thread.start()

    def saved(self) -> bool:
        """Whether a file has changed since the last call."""
        saved = self._saved.is_set()
        if saved:
            self._saved.clear()
        return saved

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _matters(self, _: watchfiles.Change, path: str) -> bool:
        file = Path(path)
        return file.name in self._names or (
            file.suffix.lower() in _SUFFIXES and not is_junk(file.name)
        )

    def _watch(self, paths: Collection[Path], deep: bool) -> None:
        # Where the system has no more watches to give, looking again and again still works.
        with contextlib.suppress(OSError, RuntimeError):
            return self._listen(paths, deep, None)
        try:
            self._listen([path for path in paths if path.exists()], deep, True)
        except (OSError, RuntimeError) as error:
            self.problem = f"Saved files cannot be noticed: {error}"

    def _listen(self, paths: Collection[Path], deep: bool, polling: bool | None) -> None:
        for _ in watchfiles.watch(
            *paths,
            watch_filter=self._matters,
            debounce=5 * _QUIET,
            step=_QUIET,
            stop_event=self._stop,
            recursive=deep,
            force_polling=polling,
            ignore_permission_denied=True,
        ):
            self._saved.set()
