"""`play --dev`, in the real play scene on SDL's off-screen driver."""

import contextlib
import time

import pygame
import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.shell.app import App
from prismcade.core.shell.events import Event
from prismcade.core.shell.paint import DrawList, Painter
from prismcade.core.shell.paint.software import Software
from prismcade.core.shell.play import PlayScene
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.storage.settings import Settings
from prismcade.core.tools.dev.bench import Bench
from prismcade.core.tools.dev.waiting import Waiting, in_the_way

OGRE = '[boss.ogre]\nscript = "ogre.lua"\nsprite = "ogre.svg"\nradius = 30\nglow = 0'
SCRIPT = 'return function(self)\n  self:wait(0.05)\n  print("roar")\nend'
SQUARE = '<svg viewBox="0 0 9 9"><path d="M0 0H9V9H0Z" fill="#00ff00"/></svg>'


class Desk:
    def __init__(self, app, selection, spawn, mode, character):
        library, self.app, self.told = load_library(selection), app, []
        options = Options(mode=mode, seed=42, character=character)
        self.scene = PlayScene(app, library.blueprint, options)
        self.bench = Bench(app, self.scene, selection, library, self.told.append, ((spawn, 1),))
        app.gadgets.append(self.bench)
        app.push(self.scene)

    @property
    def run(self):
        return self.scene.session.run

    def press(self, key):
        self.bench.handle(Event("press", key))

    def frames(self, count):
        for _ in range(count):
            self.scene.update(1 / 60)

    def picture(self):
        pen = Painter(DrawList(1280, 720), self.app.sprites)
        self.scene.draw(pen)
        self.bench.draw(pen)
        return Software(self.app.sprites.cache).picture(pen.frame)

    def color_of(self, entity):
        picture, (left, top) = self.picture(), self.scene.session.stage.corner
        red, green, blue, _ = picture.get_at((round(entity.x - left), round(entity.y - top)))
        return max((red, "red"), (green, "green"), (blue, "blue"))[1]


@pytest.fixture
def open_desk(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with contextlib.ExitStack() as stack:

        def call(spawn, mode="geowar", character="knight", watching=False, **selection):
            app = stack.enter_context(App(Settings(music_volume=0, effects_volume=0)))
            desk = Desk(app, Selection(**selection), spawn, mode, character)
            stack.callback(desk.bench.close)
            if not watching:  # or it would reload again, at any moment after a test's own reload
                monkeypatch.setattr(desk.bench._watcher, "saved", lambda: False)
            return desk

        yield call


@pytest.fixture
def pack(make_pack):
    pack = make_pack(OGRE, ogre=SCRIPT)
    pack.write("ogre.svg", SQUARE)
    return pack


def test_a_saved_sprite_is_noticed_and_shown_in_the_same_run(open_desk, pack):
    desk = open_desk("demo:ogre", watching=True, mods=(pack.root,))
    desk.press("f7")
    desk.frames(30)
    run, (ogre,) = desk.run, desk.run.world.find("boss")
    assert desk.color_of(ogre) == "green"
    for _ in range(100):
        pack.write("ogre.svg", SQUARE.replace("#00ff00", "#ff0000"))
        time.sleep(0.3)
        desk.bench.update(0)
        if desk.told:
            break
    assert desk.told == ["Reloaded."]
    assert desk.run is run and desk.color_of(ogre) == "red"


def test_a_broken_save_shows_its_error_and_keeps_the_last_good_version(open_desk, pack):
    desk = open_desk("demo:ogre", mods=(pack.root,))
    for name, good, bad, line in (
        ("content/all.toml", "radius", "radios", 4),
        ("ogre.lua", "self:wait(0.05)", "self:wait(0.05))", 2),
        ("ogre.svg", "</svg>", "</gvs>", 3),
    ):
        pack.edit(name, good, bad)
        desk.bench.reload()
        assert [error.line for error in desk.bench.errors] == [line]
        assert "last good version" in desk.told[-1]
        pack.edit(name, bad, good)
    desk.picture()
    desk.frames(10)
    assert desk.run.log == ["roar"]
    desk.bench.reload()
    assert not desk.bench.errors


def test_a_mod_that_failed_in_play_comes_back_with_the_next_save(open_desk, pack):
    pack.edit("ogre.lua", "print", "pirnt")
    desk = open_desk("demo:ogre", mods=(pack.root,))
    desk.frames(10)
    run = desk.run
    assert run.guard.faults and not run.world.count("boss")
    pack.edit("ogre.lua", "pirnt", "print")
    desk.bench.reload()
    desk.frames(10)
    assert desk.run is run and run.log == ["roar"]
    assert not run.guard.faults and run.world.count("boss") == 1


def test_a_plugin_restarts_the_run_with_its_seed_and_its_toml_does_not(open_desk, tmp_path):
    code, data = tmp_path / "imp.py", tmp_path / "imp.toml"
    code.write_text('def script(self):\n    self.world.log("old")\n')
    data.write_text("[enemy.imp]\nspeed = 1\n")
    desk = open_desk("imp:imp", plugins=(code,))
    desk.frames(5)
    first = desk.run
    data.write_text("[enemy.imp]\nspeed = 2\n")
    desk.bench.reload()
    assert desk.run is first and first.world.find("imp:imp")[0].speed == 2

    code.write_text("def script(self:\n")
    desk.bench.reload()
    assert desk.run is first and "SyntaxError" in desk.bench.errors[0].message
    code.write_text('def script(self):\n    self.world.log("new")\n')
    desk.bench.reload()
    assert (desk.run.tick, desk.run.options.seed, desk.run.log) == (0, 42, ["new"])


def test_an_installed_plugin_is_imported_again(open_desk, tmp_path, monkeypatch):
    (package := tmp_path / "dev_sample").mkdir()
    (package / "__init__.py").write_text(
        "from prismcade import hookimpl\n@hookimpl\ndef register(registry): registry.content('.')"
    )
    (package / "imp.toml").write_text("[enemy.imp]")
    (package / "imp.py").write_text('def script(self): self.world.log("old")')
    (info := tmp_path / "dev_sample-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: dev_sample\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[prismcade]\nsample = dev_sample\n")
    monkeypatch.syspath_prepend(tmp_path)
    desk = open_desk("sample:imp")
    (package / "imp.py").write_text('def script(self): self.world.log("newer")')
    desk.bench.reload()
    desk.frames(2)
    assert desk.run.log == ["newer"]


def test_the_keys_pause_step_respawn_and_outline(open_desk, pack):
    desk = open_desk("demo:ogre", mods=(pack.root,))
    desk.frames(3)
    tick, world = desk.run.tick, desk.run.world
    desk.press("f5")
    desk.frames(3)
    assert desk.run.tick == tick
    desk.press("f6")
    assert desk.run.tick == tick + 1

    (old,) = world.find("boss")
    desk.press("f7")
    (new,) = world.find("boss")
    assert not old.alive and new.distance_to(world.player) < 400

    def white():
        return pygame.mask.from_threshold(desk.picture(), "white", (1, 1, 1)).count()

    before = white()
    desk.press("f8")
    assert white() - before > 6 * new.radius

    desk.press("f9")
    (again,) = desk.run.world.find("boss")
    assert desk.run.tick == 0 and again.distance_to(desk.run.player) < 400


def test_leaving_for_the_editor_does_not_cover_the_game(open_desk, pack):
    desk = open_desk("demo:ogre", mods=(pack.root,))
    desk.scene.handle(Event("blur"))
    assert desk.app.scenes == [desk.scene]


def test_a_run_whose_content_changes_cannot_be_recorded(cli, tmp_path):
    refused = cli("play", "geowar", "--dev", "--record", tmp_path / "run")
    assert refused.status == 2 and "--record" in refused.err


@pytest.mark.parametrize("mode", ["geowar", "neo:endless"])
def test_spawned_content_starts_in_view_and_clear_of_the_hud(open_desk, pack, mode):
    desk = open_desk("demo:ogre", mode, "", mods=(pack.root,))
    for _ in range(2):
        if not desk.run.player:
            desk.scene.session.apply({"choose": 0})
        desk.bench.update(0)
        desk.picture()
        (ogre,), (left, top) = desk.run.world.find("boss"), desk.scene.session.stage.corner
        assert 700 < ogre.x - left < 1100 and 250 < ogre.y - top < 470
        desk.scene.restart()


def test_a_fault_is_shown_once_and_a_label_that_matches_nothing_is_warned_of(open_desk, pack):
    desk = open_desk("demo:ogre", mods=(pack.root,))
    pack.edit("ogre.lua", 'print("roar")', 'game.count("orge") pirnt()')
    desk.bench.reload()
    for _ in range(10):
        desk.frames(1)
        desk.bench.update(0)
    assert desk.run.guard.faults and not desk.app.toasts.messages
    (warning,) = desk.bench.warnings
    assert warning.line == 3 and "Did you mean 'demo:ogre'?" in warning.message
    pack.edit("ogre.lua", '"orge") pirnt()', '"ogre")')
    desk.bench.reload()
    desk.frames(10)
    desk.bench.update(0)
    assert not desk.bench.warnings
    assert [it.text for it in desk.app.toasts.messages] == ["Reloaded."]


def test_a_pack_that_is_broken_at_the_start_is_waited_for(pack, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pack.edit("content/all.toml", "radius", "radios")
    library = load_library(selection := Selection(mods=(pack.root,)))
    options = Options(mode="geowar", spawn=(("ogre", 1),))
    assert not in_the_way(Selection(), library, options)
    with App(Settings(music_volume=0, effects_volume=0)) as app:
        app.push(waiting := Waiting(app, selection, library, options, print))
        waiting.reload()
        app.frame(0)
        assert app.scenes and "radios" in waiting.errors[0].message
        pack.edit("content/all.toml", "radios", "radius")
        waiting.reload()
        assert not app.scenes and "demo:ogre" in waiting.mended.blueprint.content


def test_saving_a_library_restarts_the_lua_that_may_require_it(open_desk, make_pack):
    mint = make_pack(id="mint", rate="return 1")
    bank = make_pack(id="bank", manifest="optional = ['mint']", till="return require('mint:rate')")
    shop = make_pack(OGRE, "shop", "requires = ['bank']", ogre="return function() end")
    shop.write("ogre.svg", SQUARE)
    shop.write("main.lua", "print((require('bank:till')))")
    other = make_pack(id="other", main="print('other')")
    desk = open_desk("shop:ogre", mods=(mint.root, bank.root, shop.root, other.root))
    mint.edit("rate.lua", "1", "2")
    desk.bench.reload()
    assert desk.run.log == ["other", "1", "2"]
    mint.edit("rate.lua", "2", "nil + 1")
    desk.bench.reload()
    assert "at mint:rate.lua:1\n  at main.lua:1" in desk.told[-1]
