"""Makes the pictures in docs/pictures from real runs: `python scripts/pictures.py [NAME...]`.

The bots play, and the busiest moment of each run is drawn; `play` is an animation of all three.
Run it where Prismcade is installed.
"""

import os
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pygame
from PIL import Image

from prismcade.core.modding.library import Library, Selection, load_library
from prismcade.core.shell.app import App
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.home import HomeScene
from prismcade.core.shell.paint import DrawList, Painter, Sprites
from prismcade.core.shell.paint.software import Software
from prismcade.core.shell.snapshot import Snapshot
from prismcade.core.shell.stage import Stage, camera
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.clock import RATE, STEP
from prismcade.core.sim.model.definitions import VIEW
from prismcade.core.sim.model.events import Effect
from prismcade.core.sim.run import Run
from prismcade.core.storage.saves import Saves
from prismcade.core.storage.settings import Settings
from prismcade.core.tools.headless import drive

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "pictures"
FILM_SIZE, FILM_TICKS = (720, 405), 3


class Shoot(NamedTuple):
    options: Options
    start: float
    end: float
    """The seconds between which the best moment is looked for."""
    seconds: float = 2
    """Its part of the animation."""


SHOOTS = {
    "geowar": Shoot(Options(mode="geowar", seed=1, character="knight"), 260, 400, 3),
    "neo": Shoot(Options(mode="neo:campaign", seed=1, level=3), 10, 90),
    "runner": Shoot(Options(mode="runner:journey", seed=1), 60, 110),
}


def excitement(run: Run, recent: deque[tuple[int, Effect]]) -> float:
    """How much is going on in view. A banner or a prompt would be in the way."""
    ages = [(run.tick - tick, effect.type) for tick, effect in recent]
    if run.prompts or any(type == "notice" and age < 4 * RATE for age, type in ages):
        return 0
    left, top = camera.framing(run, 1).corner(VIEW)

    def cells(label: str, margin: float) -> int:
        """Counts the squares that have something in them, so that a heap is worth little."""
        group = run.world.group(label)
        x, y = group["x"] - left, group["y"] - top
        inside = (abs(x / VIEW[0] - 0.5) < 0.5 - margin) & (abs(y / VIEW[1] - 0.55) < 0.45 - margin)
        return len(set(zip(x[inside] // 70, y[inside] // 70, strict=True)))

    sparks = sum(type in ("death", "burst") and 3 < age < 14 for age, type in ages)
    sights = cells("", 0) + cells("enemy", 0.03) + 2 * cells("projectile", 0.1)
    return sights + 30 * min(2, cells("boss", 0.17)) + 3 * min(sparks, 6)


def busiest(library: Library, shoot: Shoot, seconds: float) -> int:
    """The tick that starts the busiest stretch of this length."""
    recent: deque[tuple[int, Effect]] = deque(maxlen=4000)
    scout = Run(library.blueprint, shoot.options)
    scout.listeners.append(lambda effect: recent.append((scout.tick, effect)))
    moments = {}
    for _ in drive(scout, shoot.end):
        if scout.tick >= shoot.start * RATE and scout.tick % 6 == 0:
            moments[scout.tick] = excitement(scout, recent)
    ticks, span = range(0, round(seconds * RATE) + 1, 6), round(seconds * RATE)
    if not (starts := [it for it in moments if it + span <= max(moments)]):
        sys.exit(f"The bot did not last in {shoot.options.mode}: choose another seed.")
    return max(starts, key=lambda start: sum(moments[start + it] for it in ticks))


def game_picture(library: Library, shoot: Shoot) -> pygame.Surface:
    snapshot = Snapshot(VIEW)
    run = Run(library.blueprint, shoot.options, snapshot.listen)
    snapshot.watch(run)
    for _ in drive(run, busiest(library, shoot, 0) * STEP):
        pass
    return snapshot.frame(run)


def film(library: Library, shoot: Shoot) -> Iterator[pygame.Surface]:
    """The frames of a few seconds, as a window shows them."""
    start = busiest(library, shoot, shoot.seconds)
    run, sprites = Run(library.blueprint, shoot.options), Sprites(print)
    stage, software = Stage(run, Settings(shake=0, flashes=0), sprites), Software(sprites.cache)
    run.listeners.append(stage.listen)
    for _ in drive(run, start * STEP + shoot.seconds):
        stage.advance(STEP)
        if run.tick > start - RATE and run.tick % FILM_TICKS == 0 and not run.prompts:
            stage.draw(pen := Painter(DrawList(*FILM_SIZE, for_gpu=True), sprites))
            if run.tick > start:  # The second before that lets the effects find the view.
                yield software.picture(pen.frame)


def image(picture: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", picture.size, pygame.image.tobytes(picture, "RGB"))


def launcher_picture(library: Library, home: Path) -> pygame.Surface:
    with Saves(home) as saves, App(saves.settings) as app:
        run = Run(library.blueprint, Options(mode="geowar", seed=1))
        with saves.record(run, library) as recorder:
            for _ in drive(run, 120, step=recorder.step):
                pass
        scene = HomeScene(Arcade(app, saves, library))
        scene.seed = 1
        app.push(scene)
        best, picture = -1.0, pygame.Surface(VIEW)
        for frame in range(40 * RATE):
            scene.update(STEP)
            session = scene.preview.session if scene.preview else None
            if session and frame > 10 * RATE and frame % 20 == 0:
                busy = 0 if session.stage.notices.messages else excitement(session.run, deque())
                if busy > best:
                    app.frame(0)
                    best, picture = busy, app.window.native.get_surface().copy()
        return picture


def main(names: list[str]) -> None:
    known = ["play", *SHOOTS, "launcher"]
    if unknown := set(names) - set(known):
        sys.exit(f"There is no picture '{min(unknown)}'. Choose from: {', '.join(known)}.")
    FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(PRISMCADE_HOME=home, SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        library = load_library(Selection(no_mods=True))
        for name in names or known:
            path = FOLDER / f"{name}.webp"
            if name == "play":
                first, *rest = (image(it) for each in SHOOTS.values() for it in film(library, each))
                pace = round(1000 * FILM_TICKS / RATE)
                first.save(path, save_all=True, append_images=rest, duration=pace, quality=40)
            elif name == "launcher":
                image(launcher_picture(library, Path(home))).save(path, quality=88)
            else:
                image(game_picture(library, SHOOTS[name])).save(path, quality=88)
            print(f"{path} ({path.stat().st_size // 1024} KB)")


if __name__ == "__main__":
    main(sys.argv[1:])
