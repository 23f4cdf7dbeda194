"""The console of `play --dev`, through the events that SDL would send."""

import contextlib
import random

import pygame
import pytest

from prismcade.core.commands.play import _say_now
from prismcade.core.content.controls import SCANCODES
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.shell import theme
from prismcade.core.shell.app import App
from prismcade.core.shell.play import PlayScene
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.storage.settings import Settings
from prismcade.core.tools.dev.bench import Bench

OGRE = '[boss.ogre]\nscript = "ogre.lua"\nradius = 30\nchase = true'
MAIN = """
kills = 3
function boom() error("bad") end
game.on("attack", function() for i = 1, 1000 do end end)
game.on("tick", function() ticks = (ticks or 0) + 1 end)
"""


class Author:
    def __init__(self, app, selection, character):
        library, self.app = load_library(selection), app
        options = Options(mode="geowar", seed=1, character=character)
        self.scene = PlayScene(app, library.blueprint, options)
        self.bench = Bench(app, self.scene, selection, library, print, (), _say_now)
        self.bench._watcher.saved = lambda: False
        self.console = self.bench.console
        app.gadgets.append(self.bench)
        app.push(self.scene)

    @property
    def run(self):
        return self.scene.session.run

    def frames(self, count=1):
        for _ in range(count):
            self.app.frame(1 / 60)

    def press(self, *keys):
        for key in keys:
            for type in (pygame.KEYDOWN, pygame.KEYUP):
                pygame.event.post(pygame.Event(type, scancode=SCANCODES[key], key=0))
        self.frames()

    def type(self, text, *keys):
        pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=text))
        self.press(*keys)
        return self.console.line.text

    def enter(self, line):
        """What it answers. Errors begin with `!`."""
        self.bench.transcript.entries.clear()
        self.type(line, "enter")
        return "\n".join(self.shown()[1:])

    def shown(self):
        return ["!" * (it.color == theme.BAD) + it.text for it in self.bench.transcript.entries]

    def point(self, x, y):
        left, top = self.scene.session.stage.corner
        place = (x - left) / 4, (y - top) / 4
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=place, rel=(1, 1)))
        self.frames()


@pytest.fixture
def sit(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with contextlib.ExitStack() as stack:

        def call(*packs, character="knight", open=True):
            settings = Settings(
                music_volume=0, effects_volume=0, window_width=320, window_height=180
            )
            selection = Selection(mods=tuple(it.root for it in packs))
            author = Author(stack.enter_context(App(settings)), selection, character)
            stack.callback(author.bench.close)
            author.press(*["f1"] * open)
            return author

        yield call


@pytest.fixture
def pack(make_pack):
    return make_pack(OGRE, main=MAIN, ogre="return function(self) self.state.mood = 'cross' end")


def test_print_reaches_both_places_as_text_and_never_dries_up(sit, make_pack, capsys):
    main = r"""
        game.on("start", function() print("hello\27[2J\0", "x") end)
        game.on("tick", function() for i = 1, 900 do print("same") end end)
        game.on("end", function() print("bye") end)
    """
    author = sit(make_pack(main=main), open=False)
    author.frames(13)
    author.run.world.log("from Python\x9b")
    ticks = author.run.tick
    author.press("f5", "f9", "f5")
    assert ticks * 900 > 10_000
    printed = ["hello\ufffd[2J\ufffd\tx", *["same"] * (900 * ticks), "from Python\ufffd", "bye"]
    assert capsys.readouterr().out.splitlines() == [*printed, printed[0]]
    assert [it.count for it in author.bench.transcript.entries] == [1, 900 * ticks, 1, 1, 1]


def test_it_holds_the_game_and_takes_text_only_while_it_is_open(sit):
    author = sit(open=False)
    assert author.type("w") == "" and not author.app.window._typing
    author.press("f1")
    tick = author.run.tick
    assert author.type("wasd p", "p", "f5") == "wasd p" and author.app.window._typing
    author.frames(3)
    assert author.run.tick == tick
    author.press("escape")
    assert author.app.scenes == [author.scene] and not author.app.window._typing
    assert author.run.tick > tick


def test_results_are_readable_with_no_pack_loaded(sit):
    author = sit()
    for line, answer in {
        "x = 20": "",
        "x + 1, nil, 'a\\n'": '21, nil, "a\\n"',
        "{ 1, 2, a = { true }, ['b c'] = 0.5 }": '{ 1, 2, a = { true }, ["b c"] = 0.5 }',
        "t = {} t.t = t return t": "{ t = {...} }",
        "game.player.content, game, print": "<character geowar:knight>, <game>, <function>",
        "step = 4": "",
        "=step": "4",
        "t = nil return _G": "{ step = 4, x = 20 }",
        "print('said') return 1": "said\n1",
    }.items():
        assert author.enter(line) == answer
    assert author.enter("for i = 1, 500 do _G[i] = i end return _G").endswith("402 more\n}")


def test_commands_change_the_run_and_mark_it_and_looking_does_not(sit, pack):
    author = sit(pack)
    player, marks = author.run.player, author.scene.session.marks
    author.point(player.x, player.y)
    before = author.run.state_hash()
    assert "geowar:sword at rank 1" in author.enter("show")
    assert "spawn ID" in author.enter("help")
    assert "Did you mean 'demo:ogre'?" in author.enter("spawn ogree")
    assert author.enter("give sword 0").startswith("!Expected a whole number")
    assert author.enter("give") == "!Write: give ID [RANKS]"
    assert author.enter("1 +").startswith("!")
    assert author.type("game.sp", "tab", "home", *["delete"] * 20) == ""
    assert not marks and author.run.state_hash() == before

    low = author.run.world.spawn("geowar:bat", player.x, player.y + 200)
    author.run.settle()
    author.point(low.x, low.y)
    assert author.console.commands.it is None
    author.press("f2")
    assert author.console.commands.it is low

    tick = author.run.tick
    author.point(player.x + 200, player.y - 100)
    for line in ("spawn ogre", "give sword=2", "step", "it.armor = 0.5"):
        marks.clear()
        assert not author.enter(line).startswith("!") and marks == {"console"}
    (ogre,) = author.run.world.find("demo:ogre")
    assert (author.run.tick, player.gear[0].rank, ogre.armor) == (tick + 1, 3, 0.5)
    card = author.enter("show")
    for fact in (f"demo:ogre #{ogre.id}", "armor=0.5", "chase", "ogre.lua of demo"):
        assert fact in card
    author.enter("in demo")
    assert author.enter("it.state") == '{ mood = "cross" }'
    author.press("f9")
    assert author.console.open and not author.scene.session.marks


@pytest.mark.parametrize("place", ["", "demo"])
def test_a_line_that_fails_stops_nobody(sit, pack, place):
    author = sit(pack)
    author.enter(f"in {place}")
    author.enter("kept = 7")
    for line, problem in {
        "nothing.x": "attempt to index a nil value",
        "x += 1": "Lua has no +=",
        "game.spawn('nope', 0, 0)": "there is no 'nope'",
        "while true do end": "budget of instructions",
        "while true do pcall(function() while true do end end) end": "budget of instructions",
        "while true do game.hurt(game.player, 1e-9, true) end": "budget of instructions",
        "function f() return 1 + f() end f()": "",
        "for i = 1, 2000 do print(1) end": "more than 1,000 lines",
        "setmetatable({}, { __tostring = function() while true do end end })": "budget",
        "require('absent')": "not found",
    }.items():
        last = author.enter(line).splitlines()[-1]
        assert last.startswith("!") and problem in last and "console:" not in last
    assert "waiting" in author.enter("game.wait(0) while true do end")
    assert author.enter("step 2").startswith("!It used up its budget")
    assert author.enter("kept") == "7" and not author.run.guard.faults
    author.enter("in demo")
    assert author.enter("boom()") == "!main.lua:2: bad"
    assert author.enter("ticks") == str(author.run.tick)


def test_its_own_sandbox_starts_afresh_when_it_has_to_stop(sit):
    author = sit()
    author.enter("game.on('tick', function() error('late') end)")
    assert "!late (The console's Lua starts afresh.)" in author.enter("step")
    author.bench.reload()
    assert author.enter("step") == f"Tick {author.run.tick}."
    assert "memory" in author.enter("s = 'x' while true do s = s .. s end")
    assert author.enter("s") == "nil" and not author.run.guard.faults


def test_it_outlasts_reloads_and_restarts(sit, pack):
    author = sit(pack)
    author.enter("mine = 1")
    author.enter("in demo")
    assert author.enter("kills, mine") == "3, nil"
    pack.edit("main.lua", "kills = 3", "kills = 4")
    author.bench.reload()
    assert author.console.open and author.enter("kills") == "4"
    author.enter("in")
    assert author.enter("mine") == "1"
    author.press("f9")
    assert author.type("", "up", "up", "up") == "kills"
    assert author.type("", "down", "down", "down") == ""
    assert author.run.tick == 0


def test_tab_completes(sit, pack):
    author = sit(pack)
    author.enter("in demo")
    for typed, whole in {
        "spa": "spawn",
        "spawn og": "spawn demo:ogre",
        "give geowar:sw": "give geowar:sword",
        "in d": "in demo",
        "game.spawn('geowar:vampire_l": "game.spawn('geowar:vampire_lord",
        "x = kil": "x = kills",
        "math.flo": "math.floor",
        "game.player.max_h": "game.player.max_health",
        "game.player:distance": "game.player:distance_to",
        "game.withi": "game.within",
        "spawn zzz": "spawn zzz",
    }.items():
        author.console.line.take()
        assert author.type(typed, "tab") == whole
    author.console.line.take()
    assert author.type("give s", "tab") == "give geowar:s"
    author.press("tab")
    assert "geowar:shield, geowar:singularity, geowar:speed_boots" in author.shown()[-1]


def test_it_works_before_a_character_is_chosen_and_after_the_end(sit):
    author = sit(character="")
    assert "choose a character" in author.enter("spawn bat")
    assert author.enter("game.player") == "nil"
    author.enter("game.lose()")
    assert "over" in author.enter("step")


def test_no_typing_breaks_it(sit):
    author, rng = sit(), random.Random(1)
    words = ["spawn", "give", "step", "show", "in", "#1", "9" * 30, "it", ".", ":", "'", "\0", "é"]
    keys = ["tab", "enter", "left", "right", "up", "down", "backspace", "page_up", "page_down"]
    for _ in range(80):
        text = rng.choice(("", " ")).join(rng.choices(words, k=rng.randrange(4)))
        author.type(text, *rng.choices(keys, k=3))
    assert len(author.type("x" * 5000)) == 2000 and not author.run.guard.faults


def test_tuning_settings_saved_data_and_events_show_their_values(sit, make_pack):
    content = """
        [enemy.imp]
        tuning = { hops = 3 }
        [hook.paid]
        values = { amount = 0, who = "entity" }
    """
    main = 'game.saved.runs = 2 game.on("attack", function(event) hit = event end)'
    author = sit(make_pack(content, manifest="[settings.hard]\ndefault = true", main=main))
    author.enter("in demo")
    assert author.enter('game.content("imp").tuning') == "{ hops = 3 }"
    assert author.enter('imp = game.spawn("imp", 9, 9) return imp.tuning') == "{ hops = 3 }"
    assert author.enter("game.settings, game.saved") == "{ hard = true }, { runs = 2 }"
    paid = "<event demo:paid> { amount = 5, who = nil, cancelled = false }"
    assert author.enter('game.emit("paid", { amount = 5 })') == paid
    event = author.run.world.emit("demo:paid", amount=5)
    assert repr(event) == "<demo:paid amount=5, who=None, cancelled=False>"
    author.enter("step")
    author.enter("game.player:attack(imp, 0.5)")
    hit = author.enter("hit")
    assert hit.startswith("<attack> {") and "amount = 0.5" in hit and "target = <demo:imp" in hit


def test_a_rename_starts_the_run_again_and_so_does_taking_it_back(sit, make_pack, capsys):
    before, after = "[item.charm]", '[item.amulet]\nrenamed_from = ["charm"]'
    pack = make_pack(before)
    author = sit(pack)
    for old, new, id in ((before, after, "demo:amulet"), (after, before, "demo:charm")):
        run = author.run
        pack.edit("content/all.toml", old, new)
        author.bench.reload()
        assert "Restarted, as a `renamed_from` has changed." in capsys.readouterr().out
        assert author.run is not run
        assert author.enter("give demo:charm") == f"{id} at rank 1"
