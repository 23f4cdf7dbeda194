"""One budget for all that a pack causes, with or without Lua."""

import pytest

from prismcade.core.sim.runtime import budget
from prismcade.testing import Arena

WEAK = "[enemy.a]\nextends = 'geowar:zombie'\nhealth = 1\n"
BREEDERS = {
    "splits": WEAK + "split = { count = 900, generations = 100, size = 1 }",
    "drops itself": WEAK + "drop = { spawn = 'a', count = 900 }",
    "drops by way of another": WEAK + "drop = { spawn = 'b', count = 900 }\n"
    "[enemy.b]\nhealth = 1\ndrop.spawn = 'a'",
    "shots shoot": "[enemy.a]\nshoot = { shot = 's', every = 0.1 }\n"
    "[projectile.s]\nshoot = { shot = 's', every = 0.1, count = 40, range = 5000 }",
    "orbiters orbit": "[enemy.a]\norbit.shot = 's'\n"
    "[projectile.s]\norbit = { shot = 's', count = 9 }",
}


def pack(folder, toml="", lua="", name="wild"):
    (folder / name / "content").mkdir(parents=True)
    (folder / name / "mod.toml").write_text(f'id = "{name}"\nversion = "1.0"\napi = 1')
    (folder / name / "content" / "all.toml").write_text(toml)
    if lua:
        (folder / name / "main.lua").write_text(lua)
    return folder / name


def play(*packs, **options):
    return Arena("geowar", mods=packs, invincible=True, allow_faults=True, **options)


@pytest.fixture
def frugal(monkeypatch):
    """A tenth of the entities, which makes the same point in a tenth of the time."""
    monkeypatch.setattr(budget, "MOST_ALIVE", 2500)


@pytest.mark.parametrize("case", BREEDERS)
def test_what_multiplies_is_warned_of_then_stopped_and_the_run_goes_on(tmp_path, frugal, case):
    calm = pack(tmp_path, "[enemy.sheep]\nspeed = 0", name="calm")
    with pytest.warns(UserWarning, match="can multiply without end"):
        arena = play(pack(tmp_path, BREEDERS[case]), calm)
    sheep = arena.spawn("calm:sheep", 900, 0)
    arena.spawn("wild:a", 50, 0)
    assert arena.step(seconds=9, bot=True, until=lambda: arena.faults)
    [fault] = arena.faults
    assert fault.source == "wild" and "overran its budget" in fault.message
    arena.step(5, bot=True)
    assert not any(it.content.id.startswith("wild") for it in arena.world.find())
    assert sheep.alive and not arena.over


def test_what_dies_out_or_stays_level_gets_no_warning(tmp_path, recwarn):
    hen = "[enemy.hen]\ndrop = { spawn = 'egg', count = 3 }\n"
    egg = "[enemy.egg]\ndrop = { spawn = 'hen', chance = 0.2 }\n"
    play(
        pack(tmp_path, f"{hen}{egg}[enemy.phoenix]\ndrop.spawn = 'phoenix'\nsplit.generations = 6")
    )
    assert not recwarn.list


def test_a_patch_answers_for_the_stock_content_that_it_changed(tmp_path, frugal):
    patch = "[patch.'geowar:zombie']\ndrop = { spawn = 'geowar:zombie', count = 3000 }"
    mild = pack(tmp_path, "[patch.'geowar:zombie']\nspeed = 5", name="zmild")
    with pytest.warns(UserWarning, match="can multiply"):
        arena = play(pack(tmp_path, patch), mild)
    arena.world.hurt(arena.spawn("geowar:zombie", 300, 0), 999)
    arena.step(2)
    assert [fault.source for fault in arena.faults] == ["wild", "geowar:zombie"]


@pytest.mark.parametrize(
    ("toml", "lua"),
    [
        ("[patch.'geowar:survival'.levelling]\nfirst = 0.01\nstep = 0\ncurve = 0", ""),
        ("[patch.'geowar:zombie']\nexperience = 1e9", ""),
        ("", "game.on('start', function() game.player.bonus_cards = 1e9 end)"),
    ],
    ids=["the rule", "what feeds it", "Lua"],
)
def test_cards_without_end(tmp_path, toml, lua):
    arena = play(pack(tmp_path, toml, lua))
    arena.world.hurt(
        arena.spawn("geowar:zombie", 20, 0, **({"experience": 9} if "first" in toml else {})), 999
    )
    arena.step(seconds=2, bot=True)
    assert arena.world.tick == 120 and arena.faults[0].source == "wild"
    assert "more than 300 questions" in arena.faults[0].message


def test_hits_without_end_stop_on_the_same_tick_in_any_process(cli, cli_process, tmp_path):
    storm = """
        [projectile.storm]
        radius = 9000
        speed = 0
        pierce = -1
        rehit = 0.001
        [weapon.gun]
        damage = 1e-6
        orbit = { shot = 'storm', count = 40 }
    """
    call = ["sim", "geowar", "--seconds", 1, "--json", "--mod", pack(tmp_path, storm)]
    call += ["--give", "wild:gun", "--spawn", "zombie=200"]
    result = cli(*call).json
    [fault] = result["faults"]
    assert "more than 50,000 hits" in fault["message"] and result["ticks"] == 60
    assert result == cli_process(*call).json


HONEST = {
    "a boss with 5,000 shots": (
        "[boss.a]\nshoot = { count = 1000, every = 0.05, aim = 'around', range = 9000 }",
        "game.spawn('a', 100, 100):ring('bullet', 5000)",
        lambda arena: arena.world.count("projectile") > 9000,
    ),
    "a horde of 10,000 under an aura": (
        "[enemy.a]\nhealth = 1e6\nchase = true\n[weapon.aura]\norbit.shot = 'field'\n"
        "[projectile.field]\nradius = 9000\nspeed = 0\nrehit = 0.02",
        "for n = 1, 10000 do game.spawn('a', n % 100 * 30, n // 100 * 24) end"
        " game.player:give('aura')",
        lambda arena: arena.result()["damage"]["wild:aura"] > 5e5,
    ),
    "100 hands of cards": (
        "",
        "game.player.bonus_cards = 100 for _ = 1, 100 do game.ask('?', { 'Yes' }) end",
        lambda arena: arena.player["bonus_cards"] == 0,
    ),
}


@pytest.mark.parametrize("case", HONEST)
def test_honest_use_is_well_within_it(tmp_path, case):
    toml, lua, happened = HONEST[case]
    arena = play(pack(tmp_path, toml, f"game.on('start', function() {lua} end)"))
    arena._run.listeners.clear()
    arena.step(18, bot=True)
    assert not arena.faults and happened(arena)


def test_a_python_plugin_is_trusted_whatever_packs_are_there(tmp_path, lab):
    code = "@hookimpl\ndef start(world):\n    world.spawn_many('coin', range(40_000), 9)"
    arena = lab(python=code, mods=[pack(tmp_path, lua="print(1)")])
    assert arena.world.count("lab:coin") == 40_000
