"""Makes the pictures in docs/pictures from real runs: `python scripts/pictures.py [NAME...]`.

The bots play, and the busiest moment of each run is drawn. Run it where Prismcade is installed.
"""

import os
import sys
import tempfile
from collections import deque
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pygame

from prismcade.core.modding.library import Library, Selection, load_library
from prismcade.core.shell.app import App
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.home import HomeScene
from prismcade.core.shell.snapshot import Snapshot
from prismcade.core.shell.stage import camera
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.clock import RATE, STEP
from prismcade.core.sim.model.definitions import VIEW
from prismcade.core.sim.model.events import Effect
from prismcade.core.sim.run import Run
from prismcade.core.storage.saves import Saves
from prismcade.core.tools.headless import drive

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "pictures"
MOST_BYTES = 300_000


class Shoot(NamedTuple):
    options: Options
    start: float
    end: float
    """The seconds between which the best moment is looked for."""


SHOOTS = {
    "geowar": Shoot(Options(mode="geowar:blitz", seed=1, character="knight"), 60, 150),
    "neo": Shoot(Options(mode="neo:endless", seed=1, level=6), 10, 150),
    "runner": Shoot(Options(mode="runner:mix", seed=1), 40, 120),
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


def game_picture(library: Library, shoot: Shoot) -> pygame.Surface:
    recent: deque[tuple[int, Effect]] = deque(maxlen=4000)
    scout = Run(library.blueprint, shoot.options)
    scout.listeners.append(lambda effect: recent.append((scout.tick, effect)))
    moments = [
        (excitement(scout, recent), scout.tick)
        for _ in drive(scout, shoot.end)
        if scout.tick >= shoot.start * RATE and scout.tick % 6 == 0
    ]
    if not moments:
        sys.exit(f"The bot did not last in {shoot.options.mode}: choose another seed.")
    snapshot = Snapshot()
    run = Run(library.blueprint, shoot.options, snapshot.listen)
    snapshot.watch(run)
    for _ in drive(run, max(moments)[1] * STEP):
        pass
    return snapshot.frame(run)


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


def in_256_colors(picture: pygame.Surface) -> pygame.Surface:
    """The same picture with a palette, which makes its file a third of the size."""
    pixels = pygame.surfarray.array3d(picture).reshape(-1, 3).astype(np.int32)
    codes, places, counts = np.unique(
        (pixels @ [65536, 256, 1]).astype(np.int64), return_inverse=True, return_counts=True
    )
    # Square roots keep the dark glows smooth, and the few bright pixels from being outvoted.
    colors = np.sqrt(np.stack([codes >> 16, codes >> 8 & 255, codes & 255], axis=1))
    weights = np.sqrt(counts)

    def measured(box: np.ndarray) -> tuple[float, np.ndarray, np.ndarray, int]:
        middle = np.average(colors[box], axis=0, weights=weights[box])
        errors = weights[box] @ (colors[box] - middle) ** 2
        return errors.sum(), box, middle, int(errors.argmax())

    boxes = [measured(np.arange(len(codes)))]
    while len(boxes) < min(256, len(codes)):
        boxes.sort(key=lambda entry: entry[0])
        _, box, middle, channel = boxes.pop()
        low = colors[box, channel] <= middle[channel]
        boxes += [measured(box[low]), measured(box[~low])]
    index = np.empty(len(codes), np.uint8)
    for number, (_, box, _, _) in enumerate(boxes):
        index[box] = number
    result = pygame.Surface(picture.size, depth=8)
    result.set_palette([[round(part**2) for part in middle] for _, _, middle, _ in boxes])
    pygame.surfarray.blit_array(result, index[places].reshape(picture.size))
    return result


def main(names: list[str]) -> None:
    known = [*SHOOTS, "launcher"]
    if unknown := set(names) - set(known):
        sys.exit(f"There is no picture '{min(unknown)}'. Choose from: {', '.join(known)}.")
    FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(PRISMCADE_HOME=home, SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        library = load_library(Selection(no_mods=True))
        for name in names or known:
            if name in SHOOTS:
                picture = game_picture(library, SHOOTS[name])
            else:
                picture = launcher_picture(library, Path(home))
            path = FOLDER / f"{name}.png"
            pygame.image.save(picture, path)
            if path.stat().st_size > MOST_BYTES:
                pygame.image.save(in_256_colors(picture), path)
            print(f"{path} ({path.stat().st_size // 1024} KB)")


if __name__ == "__main__":
    main(sys.argv[1:])
