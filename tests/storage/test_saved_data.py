"""`game.saved` and `world.saved`: what packs and plugins keep between runs."""

import functools
import gzip
import json
import math
import shutil
import signal
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prismcade.core.errors import UserError
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.saved.merging import merge
from prismcade.core.saved.renaming import thaw
from prismcade.core.saved.values import LIMIT, checked, dump, freeze
from prismcade.core.sim.hot_reload import hot_reload
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run
from prismcade.core.storage import saved as saved_files
from prismcade.core.storage.playback import Playback
from prismcade.core.storage.recorder import Recorder
from prismcade.core.storage.replay import read_replay
from prismcade.core.storage.saved import Rehearsal, SavedFiles
from prismcade.core.tools.replaying import verify
from prismcade.testing import Arena

SAMPLES = Path(__file__).parent / "samples"
COUNT = "game.saved.runs = (game.saved.runs or 0) + 1 print(game.saved.runs)"
#: It runs the first line of Lua that it is sent through its own saved data.
PUPPET = "local s = game.saved local line = s.line s.line = nil return load(line or '')(s)"
YETI = '[enemy.yeti]\nrenamed_from = ["snowman"]'


def write_pack(folder, main, name="bank", version="1.0.0", toml=""):
    root = folder / name
    (root / "content").mkdir(parents=True, exist_ok=True)
    (root / "mod.toml").write_text(f'id = "{name}"\nversion = "{version}"\napi = 1\n')
    (root / "content" / "all.toml").write_text(toml)
    (root / "main.lua").write_text(textwrap.dedent(main))
    return root


@pytest.fixture
def pack(tmp_path):
    return functools.partial(write_pack, tmp_path)


@pytest.fixture
def sim(cli, paddock):
    def play(*flags):
        return cli("sim", "paddock", "--plugin", paddock, "--seconds", "0.1", "--json", *flags)

    return play


@pytest.fixture(scope="module")
def puppets(tmp_path_factory, paddock):
    folder = tmp_path_factory.mktemp("puppets")
    mods = write_pack(folder, PUPPET, toml=YETI), write_pack(folder, PUPPET, "other")
    plugins = paddock, Path(shutil.copy(SAMPLES / "saved_1" / "bank.py", folder / "vault.py"))
    return load_library(Selection(mods=mods, plugins=plugins, no_mods=True))


class Window:
    """Plays runs whose packs do as they are told."""

    def __init__(self, home, library, kind=SavedFiles):
        self.warnings, self.blueprint = [], library.blueprint
        self.files = kind(home, self.warnings.append)

    def start(self, bank="", other=""):
        options = self.files.start(self.blueprint, Options(mode="paddock"))
        tables = {name: json.loads(text) for name, text in options.saved}
        for name, line in (("bank", bank), ("other", other)):
            if line:
                tables[name] = {**tables.get(name, {}), "line": f"local s = ... {line}"}
        saved = tuple((name, dump(table)) for name, table in tables.items())
        self.run = Run(self.blueprint, Options(mode="paddock", saved=saved))
        return self.run

    def finish(self):
        self.run.stop()
        self.files.finish(self.run)
        return self.run

    def play(self, *lines):
        self.start(*lines)
        return self.finish()

    def python(self, function):
        run = self.start()
        run.guard.call(self.blueprint.author("vault"), function, (run.world,))
        return self.finish()

    def read(self, name="bank"):
        return thaw(self.files.read(name))


@pytest.fixture
def window(home, puppets):
    return functools.partial(Window, home, puppets)


def test_sim_starts_empty_and_writes_nothing_unless_it_is_told_to(sim, pack, home):
    mod = ("--mod", pack(COUNT))
    assert sim(*mod).json["log"] == ["1"] and not list(home.iterdir())
    turns = sim(*mod, "--saved", "--runs", "2").out.splitlines()
    assert [json.loads(it)["log"] for it in turns] == [["1"], ["2"]]
    assert sim(*mod).json["log"] == ["1"]
    assert SavedFiles(home, print).read("bank") == {"runs": 2}


def test_it_outlives_an_update_a_removal_and_a_new_install(cli, sim, pack):
    cli("mod", "install", pack(COUNT))
    sim("--saved")
    cli("mod", "install", pack(COUNT, version="2.0.0"))
    sim("--saved")
    cli("mod", "remove", "bank")
    assert cli("mod", "saved", "bank").out == "runs = 2\n"
    cli("mod", "install", pack(COUNT))
    assert sim("--saved").json["log"] == ["3"]


def test_keys_and_number_types_come_back_as_they_were_in_lua(window):
    table = r"""{ 1, 2.0, nil, 4, [-1] = -0.0, [0.5] = math.huge, [true] = false, ["1"] = "one",
        ["[1]"] = math.mininteger, ["\xff\0"] = "\xed\xa0\x80é\xc3",
        list = { 0.1, {}, { 1e308 } } }"""
    show = """local function show(t, out) for k, v in pairs(t) do
        out[#out + 1] = ("%q=%q"):format(k, type(v) == "table" and show(v, {}) or v) end
        return table.concat(out, " ") end print(show(s, {}):gsub("[\\128-\\255]", string.byte))"""
    first = window().play(f"s.t = {table} s[1] = 7 {show}")
    assert not first.guard.faults and "0x1p+1" in first.log[0]
    assert window().play(show).log == first.log


KEYS = st.one_of(st.text('[]1"\\é\udcff', max_size=3), st.integers(-3, 3), st.floats(-2, 2))
SCALARS = st.one_of(KEYS, st.none(), st.booleans(), st.floats(), st.integers(-(2**63), 2**63 - 1))
VALUES = st.recursive(SCALARS, lambda it: st.lists(it) | st.dictionaries(KEYS, it), max_leaves=8)


@settings(max_examples=25)
@given(st.dictionaries(KEYS | st.booleans(), VALUES, max_size=4))
def test_keys_and_number_types_come_back_as_they_were_in_python(table):
    assert repr(thaw(checked(json.loads(dump(freeze(table)).encode())))) == repr(table)


def test_each_pack_and_plugin_has_a_table_of_its_own(window):
    one = window()
    one.play("s.mine = 1", "game.saved = { yours = 2 }")
    one.python(lambda world: world.saved.update({3: (4, None)}))
    assert [one.read(it) for it in ("bank", "other", "vault")] == [
        {"mine": 1},
        {"yours": 2},
        {3: [4, None]},
    ]
    assert one.play("print(s.yours, s[3])").log == ["nil\tnil"]


def test_a_plugins_lua_and_python_both_keep_their_changes(tmp_path):
    (tmp_path / "both.toml").write_text('[enemy.imp]\nscript = "imp.lua"')
    (tmp_path / "imp.lua").write_text("game.saved.lua = 1 return function() end")
    (tmp_path / "both.py").write_text(
        "from prismcade import hookimpl\n@hookimpl\ndef start(world): world.saved |= {'py': 2}"
    )
    arena = Arena(plugins=[tmp_path / "both.py"], saved={"both": {"list": [], "none": None}})
    assert arena.saved("both") == {"list": [], "none": None, "lua": 1, "py": 2}
    with pytest.raises(ValueError, match="Did you mean 'both'"):
        arena.saved("boht")


def test_two_windows_each_merge_only_what_they_changed(window):
    one, two = window(), window()
    one.play("s.a, s.gone, s.kind, s.bought, s.top = 1, 1, 1, { old = 1, lost = 1 }, { 1, 2 }")
    one.start("s.a, s.bought.sword, s.new, s.top[3], s.levels = 2, 1, { x = 1 }, 3, { [5] = 1 }")
    two.start(
        "s.gone, s.kind, s.bought.lost, s.bought.bow, s.new, s.top[2], s.levels"
        " = nil, 1.0, nil, 1, { y = 1 }, nil, { 1 }"
    )
    one.finish(), two.finish()
    assert repr(one.read()["kind"]) == "1.0"
    assert one.read() == {
        "a": 2,
        "kind": 1,
        "bought": {"old": 1, "sword": 1, "bow": 1},
        "new": {"x": 1, "y": 1},
        "top": [1],
        "levels": {1: 1, 5: 1},
    }


TABLES = st.dictionaries(st.sampled_from("abc"), VALUES, max_size=3).map(freeze)


@settings(max_examples=15)
@given(TABLES, TABLES)
def test_a_run_that_changed_nothing_undoes_nothing(before, now):
    assert json.dumps(merge(before, before, now), sort_keys=True) == json.dumps(now, sort_keys=True)


def test_a_merge_that_would_pass_the_limit_leaves_the_earlier_data(window):
    one, two = window(), window()
    one.start("s.a = ('x'):rep(500000)"), two.start("s.b = ('x'):rep(600000)")
    one.finish(), two.finish()
    assert list(one.read()) == ["a"] and two.files.failed and "saved.b takes" in two.warnings[0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("s.a = { 1, { f = print } }", "game.saved.a[2].f is a function"),
        ("s.a = coroutine.running()", "game.saved.a is a coroutine"),
        ("game.on('end', function() s['the boss'] = game.player end)", '["the boss"] is an entity'),
        ("s.a = game", "game.saved.a is one of the game's objects"),
        ("s.a = { [{}] = 1 }", "game.saved.a has a key that is no"),
        ("s.a = { b = s }", "game.saved.a.b is a table that contains itself"),
        ("for _ = 1, 33 do s.a = { s.a } end", "game.saved.a[1][1][1][1][1][1][1]... is nested"),
        ("s.big, s.z = ('x'):rep(2^20 - 25), ('y'):rep(99)", "game.saved.big takes"),
        ("s.big = ('\\0'):rep(2^18)", "game.saved.big takes"),
        ("s.a = ('x'):rep(999) for _ = 1, 30 do s.a = { s.a, s.a } end", "game.saved.a takes"),
    ],
)
def test_what_cannot_be_stored_is_named_and_the_earlier_data_stays(window, line, message):
    one = window()
    one.play("s.coins = 5")
    [fault] = one.play(f"s.coins = 0 {line}", "s.fine = 1").guard.faults
    assert fault.source == "bank" and message in fault.message
    assert (one.read(), one.read("other")) == ({"coins": 5}, {"fine": 1})


def test_so_it_is_in_python(window):
    one = window()
    for value in (one.start().world.player, len, {1}, b"", 2**63, "\ud800", {(1,): 1}):
        [fault] = one.python(lambda world, it=value: world.saved.update(k=[it])).guard.faults
        assert fault.source == "vault" and fault.message.startswith("world.saved.k[0] ")
    assert one.read("vault") == {}


def test_a_table_at_the_limits_is_kept(window):
    one = window()
    one.play(
        f"s.a = ('x'):rep({LIMIT - len(dump({'a': ''}))})", "for _ = 1, 32 do s.a = { s.a } end"
    )
    run = one.play("print(#s.a)", "print(#s.a)")
    assert run.log == [str(LIMIT - 8), "1"] and not one.warnings


def test_a_pack_that_faults_saves_nothing_of_that_run(window):
    one = window()
    one.play("s.coins = 5")
    one.play("s.coins = 0 game.on('start', function() error('halfway') end)", "s.fine = 1")
    assert (one.read(), one.read("other")) == ({"coins": 5}, {"fine": 1})


def test_old_ids_keep_working(window, home):
    old = {"kills": {"bank:snowman": 2}, "last": ["bank:snowman", "snowman"]}
    (home / "saved").mkdir()
    for name in ("bank", "other", "vault"):
        (home / "saved" / f"data.{name}.json").write_text(json.dumps({"data": old}))

    def count(world):
        kills = world.saved["kills"]
        kills["bank:snowman"] = kills.get("bank:snowman", 0) + kills["bank:yeti"]

    one, line = window(), "s.kills['bank:{0}'] = s.kills['bank:{0}'] * 2"
    one.play(line.format("yeti"), line.format("snowman"))
    one.python(count)
    for name in ("bank", "other", "vault"):
        assert one.read(name) == {"kills": {"bank:yeti": 4}, "last": ["bank:yeti", "snowman"]}


def test_a_live_reload_goes_on_with_the_table(pack):
    arena = Arena(mods=[pack(COUNT)], saved={"bank": {"runs": 4}})
    hot_reload(arena._run, arena._run.blueprint, ["bank"])
    assert arena.saved("bank") == {"runs": 6}


def test_a_rehearsal_hands_changes_on_and_writes_none(window):
    window().play("s.runs = 4")
    dev = window(Rehearsal)
    assert [dev.play(COUNT).log for _ in range(2)] == [["5"], ["6"]]
    assert window().read() == {"runs": 4}


def test_the_autosave_of_a_killed_run_is_merged_once(window, home, monkeypatch):
    monkeypatch.setattr(saved_files, "AUTOSAVE", 0)
    killed, other = window(), window()
    killed.files.autosave(killed.start("s.paid = 1", "s.bought = 1"))
    killed.files._saver.join()
    assert other.read() == {}, "it is still being played"
    killed.files._journal.close(keep=True)  # The system lets go of a dead process's lock.
    assert other.play("print(s.paid) s.paid = 2").log == ["1"]
    assert (window().read(), window().read("other")) == ({"paid": 2}, {"bought": 1})
    assert not list(home.glob("saved/run.*"))


def test_ctrl_c_lets_the_tick_end_and_then_saves(sim, tmp_path, home):
    (tmp_path / "vault.py").write_text(
        "import signal\nfrom prismcade import hookimpl\n"
        "@hookimpl\ndef tick(world):\n"
        " signal.raise_signal(signal.SIGINT)\n world.saved['tick'] = world.tick\n"
        "@hookimpl\ndef end(world): world.saved['ended'] = True"
    )
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert sim("--plugin", tmp_path / "vault.py", "--saved").status == 130
    finally:
        signal.signal(signal.SIGINT, before)
    assert SavedFiles(home, print).read("vault") == {"tick": 1, "ended": True}


def test_closing_the_window_saves_but_with_dev_only_if_asked(
    cli, paddock, tmp_path, home, monkeypatch
):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "none")
    (tmp_path / "vault.py").write_text(
        "import pygame\nfrom prismcade import hookimpl\n"
        "@hookimpl\ndef tick(): pygame.event.post(pygame.Event(pygame.QUIT))\n"
        "@hookimpl\ndef end(world): world.saved['runs'] = world.saved.get('runs', 0) + 1"
    )
    play = "play", "paddock", "--plugin", paddock, "--plugin", tmp_path / "vault.py"
    for flags, runs in (((), 1), (("--dev",), 1), (("--dev", "--saved"), 2)):
        assert ("Add --saved" in cli(*play, *flags).err) == (flags == ("--dev",))
        assert SavedFiles(home, print).read("vault") == {"runs": runs}


@pytest.mark.parametrize("text", ["", '{"format":1,"da', "[" * 9999, '{"data":{"[x":1}}', "{]\xff"])
def test_a_damaged_file_is_set_aside_and_its_backup_used(window, home, text):
    window().play("s.coins = 5")
    (home / "saved" / "data.bank.json").write_bytes(text.encode("latin-1"))
    one = window()
    assert one.play("print(s.coins)").log == ["5"]
    assert "data.bank.json" in one.warnings[0] and "backup is used" in one.warnings[0]
    assert (home / "saved" / "data.bank.json.damaged-1").read_bytes() == text.encode("latin-1")


def test_a_newer_file_is_never_written(window, home):
    (home / "saved").mkdir()
    newer = [home / "saved" / name for name in ("data.bank.json", "run.0.json")]
    for path in newer:
        path.write_text('{"format": 2, "data": "packed"}')
    window().play(COUNT)
    one = window()
    assert one.play(COUNT).log == ["2"] and all("newer Prismcade" in it for it in one.warnings)
    assert {it.read_text() for it in newer} == {'{"format": 2, "data": "packed"}'}


def test_what_cannot_be_written_is_told_and_tried_again(window, home):
    (home / "saved").write_text("in the way")
    one = window()
    assert [one.play(COUNT).log for _ in range(2)] == [["1"], ["2"]]
    assert one.files.failed and "data.bank.json cannot be saved" in one.warnings[0]
    (home / "saved").unlink()
    one.files.retry()
    assert window().read() == {"runs": 2}


@pytest.fixture
def recorded(window, puppets, tmp_path):
    one = window()
    one.play("for n = 1, 20 do s['key' .. n * 7 % 23] = n end")
    walk = "for _, n in pairs(s) do game.score = (game.score * 3 + n) % 99991 end s.key7 = 0"
    walk = f"game.on('tick', function() {walk} end)"
    with Recorder(one.start(walk), puppets, copy=tmp_path / "run.replay") as recorder:
        recorder.step({})
    assert one.finish().world.score > 0
    return tmp_path / "run.replay"


def test_a_replay_plays_from_its_own_copy(recorded, puppets, home):
    shutil.rmtree(home / "saved")
    playback = Playback(recorded)
    assert verify(playback, puppets) == [] and playback.divergence is None
    assert not list(home.iterdir())


@pytest.mark.parametrize(
    "table",
    [
        json.dumps({"a": "x" * LIMIT}),
        json.dumps({"a": [0] * LIMIT}),
        '{"a":' * 34 + "1" + "}" * 34,
        '{"a":' * 9999,
        '{"a":9223372036854775808}',
        r'{"a":"\ud800"}',
        '{"[[1]]":1}',
        '{"[null]":1}',
        "[1]",
    ],
    ids=lambda it: it[:12],
)
def test_a_replays_saved_data_has_the_same_limits(tmp_path, table):
    header, _, *rest = gzip.decompress((SAMPLES / "saved_1" / "run.replay").read_bytes()).split(
        b"\n"
    )
    lines = header, f'{{"bank":{table}}}'.encode(), *rest
    (tmp_path / "run.replay").write_bytes(gzip.compress(b"\n".join(lines), 1))
    with pytest.raises(UserError, match=r"is damaged: .*saved data"):
        read_replay(tmp_path / "run.replay")


def test_a_player_can_see_and_reset_it(cli, window):
    one = window()
    one.play(r"s.coins, s.bought = 5, { ['a b'] = { 1, '\27' } }", "s.x = 1")
    assert "bank" in cli("mod", "saved").out
    assert cli("mod", "saved", "bank").out == 'bought["a b"] = [1,"\\u001b"]\ncoins = 5\n'
    assert "Did you mean 'bank'" in cli("mod", "saved", "bnak", "--reset").out
    assert cli("mod", "saved", "--reset").status == 2
    one.start("s.late = 1")
    cli("mod", "saved", "bank", "--reset")
    one.finish()
    assert cli("mod", "saved", "--json").json == {"bank": {"late": 1}, "other": {"x": 1}}


def test_the_first_formats_still_open(window, home):
    shutil.copytree(SAMPLES / "saved_1", home, dirs_exist_ok=True)
    one = window()
    table = {"coins": 7, "best": math.inf, "levels": {1: 2.0, 3: [True]}, "[": "\udcff"}
    assert repr(one.read()) == repr(table | {"coins": 9}) and not one.warnings
    replay, _ = read_replay(home / "run.replay")
    assert (
        replay.result.score == 7 and thaw(json.loads(dict(replay.options.saved)["bank"])) == table
    )
