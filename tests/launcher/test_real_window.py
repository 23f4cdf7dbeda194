"""The whole product under a real X server, with real key and mouse events."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import pytest

from prismcade.core.storage.replay import Hold, read_replay

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)

#: The bare command, which also prints where it is, so that the test need not guess at timing.
WATCHED = """
import json, sys
from prismcade.core.commands.app import run
from prismcade.core.shell.app import App

def frame(app, dt, frame=App.frame):
    frame(app, dt)
    top = app.scenes[-1] if app.scenes else None
    session, mode = getattr(top, "session", None), getattr(top, "mode", None)
    print(json.dumps({
        "screen": type(top).__name__,
        "mode": session.run.mode.id if session else mode and mode.id,
        "tick": session.run.tick if session else 0,
        "prompt": bool(session and session.prompt),
        "row": getattr(getattr(getattr(top, "menu", None), "focused", None), "label", ""),
    }), flush=True)

App.frame = frame
sys.exit(run([]))
"""
SCALE = 0.5


class Desk:
    def __init__(self, environment, process):
        self.environment, self.process, self.now = environment, process, {}
        self._reader = threading.Thread(target=self._follow, daemon=True)
        self._reader.start()

    def _follow(self):
        for line in self.process.stdout:
            self.now = json.loads(line)

    def x(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(command, env=self.environment, text=True, timeout=60)

    def click(self, x, y):
        self.x("mousemove", int(x * SCALE), int(y * SCALE), "click", 1)

    def until(self, holds=lambda now: True, doing=lambda: None, **wanted):
        deadline = time.monotonic() + 60
        while not ((now := self.now) and wanted.items() <= now.items() and holds(now)):
            assert time.monotonic() < deadline and self.process.poll() is None, (wanted, now)
            doing()
            time.sleep(0.05)

    def answer_prompts(self):
        # Where prompts ignore it, the key means nothing in play.
        self.until(lambda now: now["tick"] and not now["prompt"], lambda: self.x("key", "Return"))

    def hold(self, key, ticks=20):
        goal = self.now["tick"] + ticks
        self.x("keydown", key)
        self.until(lambda now: now["tick"] >= goal, self.answer_prompts)
        self.x("keyup", key)

    def leave_game(self):
        self.x("key", "Escape")
        self.until(screen="PauseScene")
        self.x("key", "Up")
        self.until(row="Quit")
        self.x("key", "Return")
        self.until(screen="HomeScene")


@pytest.fixture
def desk(home):
    (home / "settings.toml").write_text("window_width = 640\nwindow_height = 360\n")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "640x400x24", "-nolisten", "tcp"]
    pipe = {"stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **pipe) as server:
        try:
            display = f":{server.stdout.readline().strip()}"
            own = {"DISPLAY": display, "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "none"}
            environment = {**os.environ, **own}
            with subprocess.Popen([sys.executable, "-c", WATCHED], env=environment, **pipe) as game:
                try:
                    desk = Desk(environment, game)
                    desk.until(screen="HomeScene")
                    window = desk.x("search", "--sync", "--class", "prismcade").split()[-1]
                    desk.x("windowmove", window, 0, 0, "windowfocus", "--sync", window)
                    yield desk
                finally:
                    game.kill()
        finally:
            server.terminate()


def test_from_the_launcher_into_each_game_and_back_and_every_run_verifies(desk, home, cli_process):
    desk.x("key", "Return")
    desk.until(screen="PlayScene", mode="geowar:survival", prompt=True)
    desk.hold("d", 70)
    desk.leave_game()

    desk.click(200, 250)
    desk.until(mode="neo:campaign")
    desk.click(1130, 620)
    desk.until(screen="PlayScene")
    desk.answer_prompts()
    desk.x("mousemove", 200, 80, "click", 4, "mousedown", 1)
    desk.hold("a", 70)
    desk.x("mouseup", 1)
    desk.leave_game()

    desk.x("key", "Down", "key", "Return")
    desk.until(screen="PlayScene", mode="runner:journey")
    desk.until(prompt=True)
    desk.hold("Left", 70)
    desk.leave_game()

    desk.x("key", "Up", "key", "Up", "key", "Right", "key", "Return")
    desk.until(screen="PlayScene", mode="geowar:blitz")
    desk.hold("w")
    desk.process.send_signal(signal.SIGINT)
    assert desk.process.wait(60) == 130

    def inputs(mode):
        _, track = read_replay(home / "replays" / f"last.{mode}.replay")
        return [pair for it in track if isinstance(it, Hold) for pair in it.actions.items()]

    assert ("move", [1, 0]) in inputs("geowar.survival")
    assert ("move", [0, -1]) in inputs("geowar.blitz")
    for action in (("move", [-1, 0]), ("aim", [400, 160]), ("cast", True), ("hue", 1)):
        assert action in inputs("neo.campaign")
    assert [-1, 0] in [value for _, value in inputs("runner.journey")]
    for mode in ("geowar.survival", "neo.campaign", "runner.journey"):
        done = cli_process("replay", home / "replays" / f"last.{mode}.replay", "--verify")
        assert done.status == 0 and "Verified" in done.out, done
