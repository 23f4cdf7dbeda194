import zipfile

import pytest

from prismcade.testing import Arena

MINT = {
    "lib/sums.lua": """
        local other = require("lib.other")
        local sums = { whose = other.whose }
        function sums.later() return require("lib.other") end
        function sums.guarded() return select(2, pcall(require, "lib.other")) end
        function sums.fail(thing)
          return thing.x
        end
        function sums.spin()
          while true do end
        end
        function sums.spawn() return game.spawn("imp", 0, 0) end
        seen = (seen or 0) + 1
        return sums
    """,
    "lib/other/init.lua": "return { whose = 'mint' }",
    "lib/torn.lua": "local a = 1\nlocal = 2",
    "lib/ring.lua": "return require('mint:lib.ring')",
}


@pytest.fixture
def shop(pack):
    """An arena in which the pack `demo` builds on `mint`."""

    def start(main, manifest='requires = ["mint"]', mint=True, **more):
        mods = [pack(main, manifest=manifest, **more)]
        mods += [pack("print('mint', seen)", name="mint", files=MINT)] * mint
        return Arena(mods=mods, allow_faults=True)

    return start


def test_a_library_runs_once_in_the_callers_sandbox_and_finds_its_own_files(shop):
    arena = shop(
        """
        local sums, mine = require("mint:lib.sums"), require("lib.other")
        print(sums.whose, sums.later().whose, sums.guarded().whose, mine.whose)
        print(sums.later() == require("mint:lib.other"), mine == require("demo:lib.other"))
        print(sums == require("mint:lib.sums"), seen, sums.spawn().content.id)
        """,
        files={"lib/other.lua": "return { whose = 'demo' }"},
    )
    assert arena.faults == []
    lines = ["mint\tnil", "mint\tmint\tmint\tdemo", "true\ttrue", "true\t1\tdemo:imp"]
    assert arena.result()["log"] == lines


@pytest.mark.parametrize(
    ("call", "line", "words"), [("fail()", 6, "index a nil value"), ("spin()", 9, "budget")]
)
def test_the_caller_pays_and_the_fault_names_the_librarys_file(shop, call, line, words):
    [fault] = shop(f"require('mint:lib.sums').{call}").faults
    assert (fault.source, fault.file, fault.line) == ("demo", "mint:lib/sums.lua", line)
    assert words in fault.message and "sums.lua" not in fault.message
    assert fault.stack == (f"mint:lib/sums.lua:{line}", "main.lua:1")


@pytest.mark.parametrize(
    ("module", "manifest", "mint", "words"),
    [
        ("mint:lib.sums", "", True, "Add 'mint' to requires or optional in the mod.toml of demo"),
        ("mint:lib.sums", "optional = ['mint']", False, "optional pack 'mint' is not loaded"),
        ("mnit:lib.sums", "requires = ['mint']", True, "Did you mean the pack 'mint'?"),
        ("mint:lib.sumz", "optional = ['mint']", True, "Did you mean 'mint:lib.sums'?"),
        ("mint:lib.torn", "requires = ['mint']", True, "mint:lib/torn.lua:2: "),
        ("mint:lib.ring", "requires = ['mint']", True, "requires itself"),
        ("mint:../demo/main", "requires = ['mint']", True, "leaves the pack"),
        ("mint:/demo/main", "requires = ['mint']", True, "leaves the pack"),
        ("mint:demo:main", "requires = ['mint']", True, "not found"),
        ("mint:", "requires = ['mint']", True, "not found"),
        ("geowar:bot", "requires = ['geowar']", False, "only packs share their Lua"),
    ],
)
def test_what_cannot_be_required_is_an_ordinary_error(shop, module, manifest, mint, words):
    arena = shop(f"print(pcall(require, '{module}'))", manifest, mint)
    [told] = [it for it in arena.result()["log"] if it != "mint\tnil"]
    assert arena.faults == [] and told.startswith("false") and words in told


def test_each_pack_reaches_only_what_its_own_manifest_names(pack, tmp_path):
    zipped = tmp_path / "mint.zip"
    with zipfile.ZipFile(zipped, "w") as archive:
        for file in pack(name="mint", files=MINT).rglob("*.*"):
            archive.write(file, file.relative_to(tmp_path))
    files = {"till.lua": "return require('mint:lib.sums')", "nosy.lua": "require('demo:main')"}
    bank = pack(name="bank", manifest="requires = ['mint']", files=files)
    main = """
        print(require("bank:till").whose)
        print(pcall(require, "mint:lib.sums"))
        print(pcall(require, "bank:nosy"))
    """
    arena = Arena(mods=[zipped, bank, pack(main, manifest="requires = ['bank']")])
    through, direct, back = arena.result()["log"]
    assert through == "mint" and "mod.toml of demo" in direct and "mod.toml of bank" in back


def test_pack_finds_a_wrong_module_on_a_line_that_never_runs(cli, pack, tmp_path):
    main = """
        local function never()
          require("mint:lib.sumz")
          pcall(require, "mnit:lib.sums")
          require "elsewhere:lib.sums"
          pcall(require, "absent:lib.sums")
          --[[
          require("mint:in.a.comment") ]]
        end
    """
    mint = pack(name="mint", files={"lib/sums.lua": "return {}"})
    demo = pack(main, manifest="requires = ['mint']\noptional = ['absent']")
    refused = cli("mod", "pack", demo, "--mod", mint, "-o", tmp_path / "demo.zip")
    note, file, name, undeclared, _ = refused.err.splitlines()
    assert "'absent' was not found" in note
    assert "main.lua:2" in file and "Did you mean 'mint:lib.sums'?" in file
    assert "main.lua:3" in name and "Did you mean the pack 'mint'?" in name
    assert "main.lua:4" in undeclared and "Add 'elsewhere' to requires" in undeclared
    assert cli("mod", "pack", mint, "-o", tmp_path / "mint.zip").err == ""


def test_a_replay_names_the_library_that_changed(cli, pack, tmp_path):
    mint = pack(name="mint", files={"lib/sums.lua": "return 1"})
    demo = pack("game.score = require('mint:lib.sums')", manifest="requires = ['mint']")
    mods, replay = ("--mod", mint, "--mod", demo), tmp_path / "a.replay"
    assert cli("sim", "geowar", "--seconds", 0.1, "--record", replay, *mods).status == 0
    (mint / "lib/sums.lua").write_text("return 2")
    told = cli("replay", replay, "--verify", *mods)
    assert told.status == 1 and "The mod pack mint has different files now." in told.out


def test_games_keeps_all_of_a_packs_lua_to_them_and_to_modes_that_extend_theirs(pack):
    demo = pack(
        "print('main')",
        script="return function(self) print('script') end",
        toml="[mode.again]\nextends = 'neo:endless'",
        manifest="games = ['neo', 'runner']",
    )
    for mode, log in (("neo", True), ("demo:again", True), ("geowar", False)):
        arena = Arena(mode, mods=[demo])
        imp = arena.spawn("demo:imp", dy=-200)
        arena.step(seconds=0.1, bot=True)
        assert imp.alive and arena.result()["log"] == ["main", "script"] * log


@pytest.mark.parametrize(
    ("games", "words"),
    [
        ("['noe']", "Did you mean 'neo'?"),
        ("'neo:endles'", "Did you mean 'neo:endless'?"),
        ("['demo']", "has no mode"),
        ("[3]", "Expected text"),
    ],
)
def test_a_wrong_game_is_an_error_at_its_line(pack, games, words):
    [fault] = Arena(mods=[pack("", manifest=f"games = {games}")], allow_faults=True).faults
    assert fault.file.endswith("mod.toml") and fault.line == 5 and words in fault.message


def test_a_game_may_be_an_absent_optional_one_or_the_packs_own(pack):
    manifest = "games = ['gone', 'again']\noptional = ['gone']"
    demo = pack("print(1)", toml="[mode.again]\nextends = 'neo:endless'", manifest=manifest)
    assert Arena("demo:again", mods=[demo]).result()["log"] == ["1"]
    assert Arena("neo", mods=[demo]).result()["log"] == []


def test_check_tries_lua_in_its_games_and_warns_of_a_script_outside_them(cli, pack):
    demo = pack(
        "assert(game.mode.id:find('neo:'))",
        script="return function(self) end",
        toml="appears = { mode = 'geowar' }",
        manifest="games = ['neo']",
    )
    report = cli("mod", "check", demo, "--seconds", 0.1, "--json").json
    tried = {(it["id"] == "demo:imp", it["mode"].partition(":")[0]) for it in report["played"]}
    assert tried == {(True, "geowar"), (True, "neo"), (False, "neo")} and report["errors"] == []
    assert "demo:imp does not run in geowar:" in report["warnings"][0]["message"]


def test_game_state_is_one_table_for_each_mod_and_run(pack):
    main = """
        print(next(game.state))
        game.state.coins = { 1 }
        local function replace() game.state = {} end
        game.on("tick", function() print(game.state.coins[1], pcall(replace)) end)
    """
    mods = [pack(main), pack(main, name="other")]
    for arena in (Arena(mods=mods), Arena(mods=mods)):
        arena.step()
        refused = "1\tfalse\tmain.lua:3: 'state' can only be read"
        assert arena.result()["log"] == ["nil", "nil", refused, refused]


@pytest.mark.parametrize(
    ("script", "manifest", "python"),
    [("calm.lua", "", False), ("calm.lua", "games = ['neo']", True), ("", "", True)],
)
def test_a_patched_script_replaces_a_python_one_wherever_it_runs(play, script, manifest, python):
    patch = f"[patch.'geowar:lich']\nscript = '{script}'"
    arena = play(toml=patch, manifest=manifest, files={"calm.lua": "return function() end"})
    lich = arena.spawn("geowar:lich", dx=200)
    arena.step(seconds=0.1)
    assert bool(lich["phase"]) == python
