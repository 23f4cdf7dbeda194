"""Walks a window through the screens that players read, for `proofread.py`."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from prismcade.core.shell.app import App
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.home import HomeScene
from prismcade.core.shell.launcher.page import Page
from prismcade.core.shell.pause import PauseScene
from prismcade.core.shell.play import PlayScene
from prismcade.core.shell.widgets import Button
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.clock import RATE
from prismcade.core.sim.model.definitions import Gear, Mode
from prismcade.core.sim.model.inputs import Bot
from prismcade.plugins.kit.cards import card


class Stop(NamedTuple):
    """The window shows a screen."""

    name: str
    reopen: Callable[[], object] = object
    """For one that lays itself out as it opens."""


Stops = Iterator[Stop]

#: These leave the launcher, or show the names of files.
_NOT_OPENED = ("Quit", "Install a pack", "Remove", "Export", "Import")
_CARDS = 4


def launcher(arcade: Arcade, most_rows: int) -> Stops:
    app = arcade.app
    app.push(home := HomeScene(arcade))
    yield Stop("home")
    for link in (it for it in list(home.links) if it not in _NOT_OPENED):
        home.links[link]()
        yield from _rows(app, link, most_rows, 2, home.links[link])
        app.pop(app.scenes[1])
    app.quit()


def _again(app: App, open: Callable[[], object]) -> Callable[[], object]:
    def reopen() -> None:
        app.pop()
        open()
        app.scenes[-1].update(10)

    return reopen


def _rows(app: App, name: str, most: int, depth: int, open: Callable[[], object]) -> Stops:
    """Each row of the top page, and the pages that it opens."""
    if not isinstance(page := app.scenes[-1], Page):
        yield Stop(name, _again(app, open) if page.overlay else object)
        return
    yield Stop(name, page.enter)
    stops = [at for at, row in enumerate(page.menu.rows) if row.focusable]
    for at in stops[:: -(-len(stops) // most) or 1]:
        page.menu.focus(at := min(at, len(page.menu.rows) - 1))
        row = page.menu.rows[at]
        yield Stop(f"{name} {row.label}", page.enter)
        opens = isinstance(row, Button) or type(row).__name__ == "Folder"
        if depth and opens and not row.label.startswith(_NOT_OPENED) and page.accept != "Play":
            row.press()
            if app.scenes[-1] is not page:
                yield from _rows(app, f"{name} {row.label}", most, depth - 1, row.press)
                app.pop(app.scenes[app.scenes.index(page) + 1])


def game(arcade: Arcade, mode: Mode, seconds: float, players: int = 1) -> Stops:
    """A bot's run: every prompt, a look every two seconds, the pause menu and the results."""
    app, library = arcade.app, arcade.library
    options = Options(mode=mode.id, seed=1, players=players)
    scene = PlayScene(
        app,
        library.blueprint,
        options,
        record=lambda run: arcade.saves.record(run, library),
        saved=arcade.saves.saved,
    )
    app.push(scene)
    session, bot, name = scene.session, Bot(Random(1)), f"{mode.id} {players}p"
    run = session.run
    while not run.over and (run.tick < seconds * RATE or session.prompt):
        if session.prompt:
            session.prompt.age = 5
            yield Stop(f"{name} {run.tick} {session.prompt.prompt.title}")
        elif run.tick % (2 * RATE) == RATE // 2:
            yield Stop(f"{name} {run.tick}")
        session.apply(run.autoplay(bot))
        session.stage.advance(1 / RATE)
    scene.pause()
    yield Stop(f"{name} pause", app.scenes[-1].enter)
    pause = app.scenes[-1]
    assert isinstance(pause, PauseScene)
    for row in pause.menu.rows:
        if (label := row.label) in ("Restart", "Controls", "Players"):
            row.press()
            yield Stop(f"{name} {label}", _again(app, row.press))
            app.pop()
    app.pop()
    session.close()
    scene.finished()
    yield Stop(f"{name} results", _again(app, scene.finished))
    app.quit()


def cards(arcade: Arcade, mode: Mode) -> Stops:
    """The first two ranks of all gear, in hands of four."""
    blueprint = arcade.library.blueprint
    arcade.app.push(scene := PlayScene(arcade.app, blueprint, Options(mode=mode.id, unlocked=True)))
    session, world = scene.session, scene.session.run.world
    while session.prompt:
        session.apply(session.run.autoplay(None))
    gear = [it for it in blueprint.content.values() if isinstance(it, Gear)]
    options = [card(world.player, it, rank) for rank in (1, 2) for it in gear]
    for at in range(0, len(options), _CARDS):
        world.ask("Treasure", options[at : at + _CARDS])
        session.advance(0)
        if session.prompt:
            session.prompt.age = 5
        yield Stop(f"cards {at}")
        session.apply(session.run.autoplay(None))
    arcade.app.quit()
