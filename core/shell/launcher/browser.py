"""Finds a pack or a profile on the disk, for a player who cannot drag a file."""

import contextlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import platformdirs

from prismcade.core.language import Verbatim
from prismcade.core.shell import desktop, theme
from prismcade.core.shell.app import App
from prismcade.core.shell.launcher.page import Page
from prismcade.core.shell.widgets import Button, Heading, Row


class Wanted(NamedTuple):
    title: str
    verb: str
    suffixes: tuple[str, ...]
    marker: str
    """A folder with this file in it counts too."""


PACK = Wanted("Install a pack", "Install", (".zip",), "mod.toml")


class BrowserPage(Page):
    def __init__(self, app: App, chosen: Callable[[Path], object], wanted: Wanted = PACK) -> None:
        super().__init__(app, wanted.title)
        self._chosen, self._wanted = chosen, wanted
        places = platformdirs.user_downloads_path(), Path.cwd()
        self.folder = next(filter(os.path.isdir, places), Path(os.sep))

    def rows(self) -> list[Row]:
        folder, packs, folders = self.folder, [], []
        _, verb, suffixes, marker = self._wanted
        with contextlib.suppress(OSError):
            for path in sorted(folder.iterdir(), key=lambda it: it.name.casefold()):
                with contextlib.suppress(OSError):
                    if path.name.startswith("."):
                        continue
                    if path.suffix.lower() in suffixes or (path / marker).is_file():
                        choose, hint = partial(self._choose, path), str(path)
                        packs.append(Button(Verbatim(path.name), choose, verb, hint, theme.GOOD))
                    elif path.is_dir():
                        go = partial(self._go, path)
                        folders.append(Button(Verbatim(path.name), go, "Folder", f"Look in {path}"))
        up = Button(
            "Up one folder", partial(self._go, folder.parent), hint=f"Look in {folder.parent}"
        )
        others = [
            Button(str(drive), partial(self._go, drive), "Drive", f"Look in {drive}")
            for drive in desktop.drives()
            if drive != Path(folder.anchor)
        ]
        # Drives lie above the top folder, as they do in Explorer.
        ways_out = [up] if folder.parent != folder else others
        return [Heading(str(folder)), *ways_out, *packs, *folders]

    def _go(self, folder: Path) -> None:
        self.folder, self.menu.index = folder, 0
        self.enter()

    def _choose(self, path: Path) -> None:
        self.app.pop()
        self._chosen(path)
