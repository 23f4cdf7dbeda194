"""Adding to a piece's script without replacing it."""

from pathlib import Path

import pytest

from prismcade.testing import Arena

EXAMPLES = Path(__file__).resolve().parents[2] / "docs/examples"


@pytest.fixture
def adding(files, folder):
    def adding(id, lua, more=""):
        patch = f'[patch."geowar:lich"]\nextra_scripts.append = "more.lua"\n{more}'
        return folder(files(id, patch) | {"more.lua": f"return function(self)\n{lua}\nend"})

    return adding


def test_several_packs_add_to_a_boss_and_its_children_in_load_order(adding):
    child = '[boss.heir]\nextends = "geowar:lich"'
    say = 'print("%s", self.phase, self.tuning.frost_shards)'
    arena = Arena(mods=[adding("b", say % "b", child), adding("a", say % "a")])
    arena.spawn("b:heir", 300)
    arena.step(seconds=3)
    assert arena.result()["log"] == ["a\t0.0\t7", "b\t0.0\t7"]
    assert arena.events("spawn", "geowar:skeleton_warrior")


def test_an_addition_hears_of_the_first_phase(adding):
    hear = 'self:on("prismcade:boss_phase", function(event) print(event.phase) end)'
    arena = Arena(mods=[adding("a", hear)])
    arena.spawn("geowar:lich", 300)
    arena.step(3)
    assert [float(it) for it in arena.result()["log"]] == [1]


@pytest.mark.parametrize(
    "fault",
    ["error('oops')", "while true do end", "for _ = 1, 3 do self:ring({ count = 9000 }) end"],
)
def test_a_fault_in_an_addition_stops_only_its_pack(adding, fault):
    bad = adding("bad", f'self:modify("speed", {{ multiply = 0 }})\n{fault}')
    arena = Arena(mods=[bad, adding("a", 'self:wait(2) print("on")')], allow_faults=True)
    lich = arena.spawn("geowar:lich", 300)
    arena.step(seconds=3)
    assert [it.source for it in arena.faults] == ["bad"] and arena.result()["log"] == ["on"]
    assert lich.alive and lich.speed and arena.events("spawn", "geowar:skeleton_warrior")


def test_the_same_holds_for_an_addition_in_python(lab):
    python = """
        def more(self):
            yield 0.1
            raise ValueError("oops")

        @hookimpl
        @only("geowar:lich")
        def spawn(world, entity):
            world.run(entity, more)
    """
    arena = lab(python=python, allow_faults=True)
    lich = arena.spawn("geowar:lich", 300)
    arena.step(seconds=3)
    assert [it.source for it in arena.faults] == ["lab"]
    assert lich.alive and arena.events("spawn", "geowar:skeleton_warrior")


def test_mod_check_takes_an_addition_through_every_phase(cli, adding):
    pack = adding("late", "while self.phase < 2 do self:wait() end\nself:rnig()")
    outcome = cli("mod", "check", pack, "--seconds", 0.5)
    assert outcome.status == 1 and "more.lua:3" in outcome.out + outcome.err


def test_the_examples_add_what_they_say():
    arena = Arena(mods=[EXAMPLES / "deep_freeze"], plugins=[EXAMPLES / "plugins/bonfire.py"])
    arena.spawn("geowar:lich", 600).health *= 0.65
    arena.spawn("geowar:demon", -600)
    arena.step(seconds=4.2)
    assert len(arena.events("spawn", "geowar:frost_shard")) == 6
    assert len(arena.events("spawn", "prismcade:bullet")) == 8
