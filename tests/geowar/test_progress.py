import pytest

from prismcade.core.sim.model.locks import locked
from prismcade.testing import Arena

NEVER_LOCKED = """
survival blitz knight archer mage sword spinning_axe auto_bow magic_wand laser_gun speed_boots
shield amulet_of_power experience_magnet ring_of_haste crown_of_experience health_potion zombie
skeleton ghost bat slime necromancer death_knight vampire_lord lich demon assassin_lord
"""


def of_kind(kind):
    content = Arena()._run.blueprint.content.values()
    return [it for it in content if it.kind == f"prismcade:{kind}" and it.id.startswith("geowar:")]


def test_each_of_the_first_ten_runs_opens_something_however_badly_it_goes():
    saved = {}
    for _ in range(10):
        arena = Arena("geowar", saved=saved)
        closed = locked(arena._run.blueprint.content, arena._run.locks.before)
        assert not closed.keys() & {f"geowar:{name}" for name in NEVER_LOCKED.split()}
        arena.player.health = 0
        arena.step()
        assert {it.id for it in closed.values()} & {*arena.result()["achieved"]}
        saved = {"prismcade": arena.saved("prismcade")}
    assert len(of_kind("achievement")) >= 30


def test_no_open_weapon_waits_for_a_locked_item_to_evolve():
    content = Arena()._run.blueprint.content
    for weapon in (it for it in content.values() if getattr(it, "evolves", None)):
        assert content[weapon.evolves["with"]].locked_by in ("", weapon.locked_by)


def test_every_upgrade_changes_every_player_and_a_bought_reroll_can_be_spent():
    upgrades, keys = of_kind("upgrade"), [it.id for it in of_kind("achievement")]
    bought = {"bought": {"geowar": {it.id: [0] for it in upgrades}}}
    plain = Arena("geowar").player
    arena = Arena("geowar", players=2, danger=1, achieved=keys, saved={"prismcade": bought})
    fields = [name for it in upgrades for _, v in it.verbs for name in (*v.add, *v.percent)]
    assert len(set(fields)) == len(upgrades) >= 10
    assert all(it[name] > plain[name] for name in fields for it in arena.world.players)
    assert arena.player.health == arena.player.max_health
    arena.step(2)
    for _ in range(int(arena.player["prismcade:rerolls"])):
        arena.choose([it.label for it in arena.world.prompt.options].index("Reroll"))
    assert arena.player["prismcade:rerolls"] == 0


def test_kills_leave_coins_that_are_kept_as_gold():
    arena = Arena("geowar", without=["waves", "levelling"])
    for _ in range(40):
        arena.spawn("bat", 20).health = 0
    arena.step(seconds=1.1)
    assert arena.result()["taken"]["geowar:gold_coin"] == 1
    assert arena.saved("prismcade")["totals"]["gold"] == {"geowar": 2}


@pytest.mark.parametrize("day", ["2027-01-01", "2027-01-02"])
def test_a_daily_run_has_three_twists_and_all_characters(day):
    arena = Arena("geowar", daily=day)
    arena.step(seconds=2, bot=True)
    assert arena.events("notice")[0].text.count(",") == 2
    assert len(arena.world.pool("characters")) == 6
