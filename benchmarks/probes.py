"""What has to be measured in a process of its own: `python -m benchmarks.probes NAME [GAME]`."""

import os
import sys
from pathlib import Path


def first_frame() -> None:
    """Start a game as a player does, and leave as soon as a frame has been shown."""
    from prismcade.cli import main
    from prismcade.core.shell.app import App

    show = App.frame

    def frame(self: App, dt: float) -> None:
        show(self, dt)
        os._exit(0)

    App.frame = frame  # type: ignore[method-assign]
    sys.argv[1:] = ["play", "geowar", "--character", "knight"]
    main()


def _megabytes(key: str) -> float:
    lines = Path("/proc/self/status").read_text(encoding="ascii").splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(key)) * 1024 / 1e6


def peak_memory() -> None:
    """Play and draw the horde of 10,000."""
    from benchmarks.ours import Prismcade

    ours = Prismcade(10_000)
    ours.play(30)
    frame = ours.frames()
    for _ in range(600):
        frame()
    print(_megabytes("VmHWM"))


def hour(game: str) -> None:
    """Print the memory in use after 15 and 60 minutes of one unbroken run, drawn once a second."""
    from random import Random

    from benchmarks.ours import library
    from prismcade.core.shell.paint import DrawList, Painter, Sprites
    from prismcade.core.shell.paint.software import Software
    from prismcade.core.shell.stage import Stage
    from prismcade.core.sim.model.blueprint import Options
    from prismcade.core.sim.model.inputs import CHOOSE, Bot
    from prismcade.core.sim.run import Run
    from prismcade.core.storage.settings import Settings

    run, bot = Run(library().blueprint, Options(mode=game, invincible=True)), Bot(Random(0))
    sprites = Sprites(print)
    stage, software = Stage(run, Settings(), sprites), Software(sprites.cache)
    run.listeners.append(stage.listen)
    for minutes in (15, 60):
        while run.tick < minutes * 3600:
            assert not run.over, f"{game} ended at tick {run.tick}: {run.cause}"
            if run.prompts and run.outcome == "won":
                labels = [option.label for option in run.prompts[0][0].options]
                run.step({CHOOSE: labels.index("Go on") if "Go on" in labels else 0})
                continue
            run.step(run.autoplay(bot))
            stage.advance(1 / 60, 1)
            if run.tick % 60 == 0:
                stage.draw(pen := Painter(DrawList(1280, 720), sprites))
                software.picture(pen.frame)
        print(_megabytes("VmRSS"))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
