"""Exports a game, by running `prismcade export` in a child process."""

import os
import queue
import re
import subprocess
import sys
import threading
from pathlib import Path

import platformdirs

from prismcade.core.modding.plugins import ROOT
from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.events import Event
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.dialogs import MessageScene, TextScene
from prismcade.core.shell.launcher.games import title_of
from prismcade.core.shell.launcher.page import Box, Page, draw_button, draw_hints, pointed_at
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.widgets import Button, Row, Toggle
from prismcade.core.sim.model.definitions import VIEW, Mode

COMMAND = [sys.executable, "-P", str(ROOT / "cli.py"), "export"]
_CANCEL: Box = (560, 440, 160, 48)
_NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class ExportPage(Page):
    def __init__(self, arcade: Arcade, mode: Mode) -> None:
        super().__init__(arcade.app, "Export")
        self._arcade, self._mode = arcade, mode
        self._with_packs = False
        places = platformdirs.user_downloads_path(), Path.cwd()
        self._folder = str(next(filter(os.path.isdir, places), Path.home()))

    def rows(self) -> list[Row]:
        title, folder = title_of(self._mode), self._folder
        about = "Makes a folder and a zip that run on this kind of system with no Python."
        typing = TextScene(self.app, "Folder", folder, self._set_folder)
        rows: list[Row] = [
            Button(f"Export {title}", self._start, hint=about),
            Button("Folder", lambda: self.app.push(typing), Path(folder).name, folder),
        ]
        if self._arcade.library.packs:
            hint = "The packs that are on become part of the game."
            rows.append(Toggle("Include mods", lambda: self._with_packs, self._include, hint))
        return rows

    def _set_folder(self, text: str) -> None:
        self._folder = text.strip() or self._folder
        self.enter()

    def _include(self, on: bool) -> None:
        self._with_packs = on

    def _start(self) -> None:
        packs = self._arcade.library.packs.values() if self._with_packs else ()
        words = [self._mode.id, f"--out={self._folder}", *(f"--mod={it.origin}" for it in packs)]
        words += [f"--plugin={it}" for it in self._arcade.plugins]
        self.app.push(ExportScene(self.app, title_of(self._mode), self._folder, words))


class ExportScene(Scene):
    """The wait. Leaving it ends the export."""

    def __init__(self, app: App, title: str, folder: str, words: list[str]) -> None:
        super().__init__(app)
        self._title, self._folder = title, folder
        self._step, self._steps, self._shown = 0, 1, 0.0
        self._said: list[str] = []
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self.process = subprocess.Popen(
            [*COMMAND, *words],
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},  # untranslated
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            creationflags=_NO_WINDOW,
        )
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with self.process:
            for line in self.process.stderr or ():
                self._lines.put(line.strip())
        self._lines.put(None)

    def handle(self, event: Event) -> None:
        if event.command == "back" or (event.click and event.inside(*_CANCEL)):
            self.app.audio.play("menu_back")
            self.app.pop()

    def leave(self) -> None:
        if self.process.poll() is not None:
            return
        if sys.platform == "win32":  # There `terminate` would leave PyInstaller at work.
            tree = ["taskkill", "/F", "/T", "/PID", str(self.process.pid)]
            subprocess.run(tree, capture_output=True, creationflags=_NO_WINDOW)
        self.process.terminate()

    def update(self, dt: float) -> None:
        # The bar creeps on through a step, so that the long one does not look stuck.
        self._shown += (self._step - self._shown) * min(1, dt / 12)
        while not self._lines.empty():
            if (line := self._lines.get()) is None:
                self._finish()
                return
            if step := re.match(r"(\d+)/([1-9]\d*) ", line):
                self._step, self._steps = int(step[1]), int(step[2])
                self._shown = self._step - 1
            elif line:
                self._said.append(line)

    def _finish(self) -> None:
        title, folder = self._title, self._folder
        warnings = [it for it in self._said if it.startswith("Warning: ")]
        if self.process.returncode:
            reasons = [it for it in self._said if it not in warnings]
            self.app.replace(MessageScene(self.app, "It was not exported", reasons))
        else:
            done = [f"The folder and the zip of {title} are in {folder}", *warnings]
            self.app.replace(MessageScene(self.app, "Exported", done, harmless=True))

    def draw(self, pen: Painter) -> None:
        middle, title = VIEW[0] / 2, self._title
        pen.rect(0, 0, *VIEW, theme.BACKGROUND)
        pen.title(f"Exporting {title}", middle, 270, 44, width=1100)
        pen.bar(middle - 320, 346, 640, 14, self._shown / self._steps, theme.ACCENT)
        pen.text("This takes about a minute.", middle, 392, 20, theme.MUTED, "center", 1000)
        draw_button(pen, _CANCEL, "Cancel", pointed_at(self.app, _CANCEL))
        draw_hints(pen, self.app, [("escape", "pad:b", "Cancel")])
