"""The overlay on F3, with a clock that only a plugin moves."""

from types import SimpleNamespace

from prismcade.core.modding.library import load_library
from prismcade.core.shell import meters
from prismcade.core.shell.app import App
from prismcade.core.shell.paint import DrawList, Painter
from prismcade.core.shell.play import PlayScene
from prismcade.core.sim.model.blueprint import Author, Listener, Options
from prismcade.core.storage.settings import Settings


def test_drawing_a_run_that_stands_still_adds_nothing_to_a_ticks_cost(monkeypatch):
    now = [0.0]

    def draw():
        now[0] += 0.002

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(meters, "time", SimpleNamespace(perf_counter=lambda: now[0]))
    with App(Settings(music_volume=0, effects_volume=0)) as app:
        options = Options(mode="geowar", character="knight")
        session = PlayScene(app, load_library().blueprint, options).session
        session.run.dispatch.add(Listener("draw", draw, (), Author("slow", "slow")))
        overlay = meters.Meters(session, app.pacing)
        for pictures in (1, 1, 9):
            session.run.step({})
            for _ in range(pictures):
                session.stage.draw(Painter(DrawList(1280, 720), app.sprites))
        overlay.update(1)
    assert ("slow", "2.00 ms") in [line[:2] for line in overlay.lines]
