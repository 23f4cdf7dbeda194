"""The icons of an index, which are fetched in the background, as they come into view."""

import contextlib
import queue
import threading
from pathlib import Path

from prismcade.core.modding.index.format import Release
from prismcade.core.modding.index.sources import Sources
from prismcade.core.modding.index.transfer import Cancelled
from prismcade.core.shell.launcher.mod_rows import icon_body
from prismcade.core.sim.model.definitions import Body


class Icons:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._paths: dict[object, Path | None] = {}
        # The last that was asked for is the one that the player is looking at.
        self._wanted: queue.LifoQueue[Release | None] = queue.LifoQueue()
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="icons", daemon=True)
        self._thread.start()

    def get(self, release: Release) -> Body:
        if release.icon and release.icon not in self._paths:
            self._paths[release.icon] = None
            self._wanted.put(release)
        return icon_body(release.id, self._paths.get(release.icon))

    def close(self) -> None:
        self._closed = True
        self._wanted.put(None)
        self._thread.join(0.2)

    def _watch(self, *_: object) -> None:
        if self._closed:
            raise Cancelled

    def _work(self) -> None:
        with contextlib.suppress(Cancelled):
            while release := self._wanted.get():
                self._paths[release.icon] = self._sources.icon(release, self._watch)
