"""The stages, their grades, and what is kept of them."""

import itertools

import pytest

from prismcade import hookimpl
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.shell.summary import summarize
from prismcade.plugins.neo.campaign.director import JOURNEY
from prismcade.plugins.neo.campaign.magic import known
from prismcade.plugins.neo.rules.hues import hue_of
from prismcade.testing import Arena

STAGES = ["emberfall", "glass_sea", "thunder_stair", "gloaming", "unravelling"]
BOSSES = ["ignara", "crysanthe", "voltaro", "umbriel", "entropy"]
SPELLS = ["Phoenix", "Stillness", "Forked Lightning", "Eclipse"]


def campaign(**options):
    return Arena("neo:campaign", without=["story"], **options)


class Reaper:
    """Ends each foe as it comes, and notes what the stage looked and sounded like."""

    def __init__(self, arena):
        self.enemies, self.bosses, self.scenes, self._staging = set(), [], [], arena._run.staging
        arena.listen(self)

    @hookimpl(trylast=True)
    def spawn(self, world, entity):
        if entity.matches("boss"):
            self.bosses.append((entity.content.id, [it.name for it in known(world).values()]))
            entity.health = 0
        elif entity.role == "fighter":
            self.enemies.add(entity.content.id)
            if (tune := self._staging.tune.id) not in self.scenes:
                self.scenes.append(tune)
            entity.remove()


def clear(arena, stages=1):
    reports = arena.world.state[JOURNEY].reports
    while len(reports) < stages:
        if arena.world.prompt:
            arena.choose()
        arena.step(seconds=30, until=lambda: len(reports) == stages)
    return reports


def test_five_stages_free_four_sorcerers_who_each_teach_a_spell_and_end_with_entropy():
    arena = campaign()
    met = Reaper(arena)
    clear(arena, 5)
    arena.step(seconds=7)
    assert "last shackle" in arena.world.prompt.text
    arena.choose()
    arena.step(3)
    assert arena.world.outcome == "won"
    assert met.bosses == [(f"neo:{it}", SPELLS[:at]) for at, it in enumerate(BOSSES)]
    assert met.scenes == [f"neo:{it}_theme" for it in STAGES] and len(met.enemies) == 14
    lands = {arena.world.content(f"neo:{it}").backdrop for it in STAGES}
    assert len({arena.world.content(it).layers["ground"].picture for it in lands}) == 5
    summary = summarize(arena._run, arena.player, True)
    assert ("Stage reached", "5 of 5") in [(it.label, it.value) for it in summary[""]]
    assert len(summary["Grades"]) == 5
    achievements = [it.id for it, _ in arena.world.pool("prismcade:achievements")]
    unearned = {it[4:] for it in achievements if not arena.world.achieved(it)}
    assert len(achievements) == 12
    skill = {"rule_of_three", "unbroken", "drinker_of_light", "archmage", "complementary_colours"}
    assert unearned == skill


def test_a_sorcerer_has_each_element(yard):
    bosses = [yard.spawn(f"neo:{it}", 0, -300) for it in BOSSES[:4]]
    assert [hue_of(it).name for it in bosses] == ["Red", "Cyan", "Yellow", "Purple"]


def test_a_stage_is_graded_by_its_score_and_opens_the_next_for_later_runs():
    saved = {}
    for points, grade, best in ((0, "D", "D"), (1e6, "S", "S"), (0, "D", "S")):
        arena = campaign(saved={"neo": saved})
        assert bool(arena.world.prompt) == bool(saved)
        if saved:
            arena.choose(0)
        Reaper(arena)
        arena.step()
        arena.world.score += points
        assert clear(arena)[0].grade == grade
        saved = arena.saved("neo")
        later = campaign(saved={"neo": saved})
        cards = later.world.prompt.options
        assert cards[0].ribbon == f"Grade {best}"
        assert [bool(it.disabled) for it in cards] == [False, False, True, True, True]
    later.choose(1)
    later.step()
    assert later.player.level == 2 and [it.name for it in known(later.world).values()] == SPELLS[:1]
    assert later.player["neo:elixirs"] == 3


def test_cheats_open_every_stage_and_keep_nothing():
    arena = campaign(unlocked=True)
    arena.choose(4)
    Reaper(arena)
    assert clear(arena)[0].stage.id == "neo:unravelling" and arena.saved("neo") == {}


@pytest.mark.parametrize("highest", [3, {"stages": [1]}, {"stages": {"neo:emberfall": "S"}}])
def test_saved_data_of_another_shape_counts_for_nothing(highest):
    assert campaign(saved={"neo": {"highest": highest}}).world.prompt is None


def test_the_daily_run_starts_at_the_first_stage_with_three_twists():
    saved = {"neo": {"highest": {"stages": {"neo:gloaming": {"grade": 3, "score": 9}}}}}
    arena = campaign(daily="2027-01-31", saved=saved)
    arena.step()
    assert arena.player.level == 1
    assert len(summarize(arena._run, arena.player, False)["Today's twists"]) == 3


@pytest.mark.parametrize("mode", ["neo:campaign", "neo:endless"])
def test_the_opening_banners_of_a_daily_run_are_gone_before_the_first_foes_reach_them(mode):
    arena = Arena(mode, without=["story"], daily="2027-01-01")
    arena.step()
    assert "Today's twists" in arena.events("notice")[0].text
    arena.step(seconds=max(it.amount for it in arena.events("notice")))
    assert 0 < max(it.y for it in arena.world.group("enemy")) < 150


def test_a_formation_keeps_its_shape_and_a_perfect_one_leaves_a_prize():
    arena = campaign()
    arena.step(seconds=4)
    row = arena.world.find("enemy")
    assert [round(b.x - a.x) for a, b in itertools.pairwise(row)] == [76, 76]
    assert len({it.y for it in row}) == 1 and row[0].y > 100
    for enemy in row:
        arena.player.attack(enemy, 100)
    arena.step(3)
    assert arena.world.count("pickup") == 1


def test_a_boss_that_is_kept_alive_stops_paying(pack):
    patch = '[patch."neo:emberfall"]\nformations = []\nboss_seconds = 1'
    arena = campaign(mods=pack(patch))
    arena.step(seconds=6)
    absorbed, score = arena.player["neo:absorbed"], arena.world.score
    arena.spawn("neo:red_shot", 0, -20)
    arena.step()
    assert arena.player["neo:absorbed"] > absorbed and arena.world.score == score


def test_a_letter_that_stands_for_nobody_is_named(pack):
    mods = pack('["neo:stage".mine]\nformations = [{ rows = ["r z"] }]\nletters.r = "neo:geode"')
    (fault,) = load_library(Selection(no_mods=True, mods=tuple(mods))).faults
    assert "Formation 1 has a 'z'" in fault.message


def test_two_players_have_their_own_colour_chain_and_gauge_and_revive_each_other(tmp_path):
    arena = campaign(players=2)
    one, two = arena.world.players
    one.x, two.x = 300, 900
    arena.step(**{"pick@2": 3})
    arena.world.spawn("neo:cyan_shot", two.x, two.y - 20)
    for _ in range(3):
        two.attack(arena.spawn("neo:frost_mote", 0, -540), 100)
    arena.step(2)
    figures = [(it["neo:hue"], it["neo:links"], it["neo:absorbed"]) for it in (one, two)]
    assert figures == [(0, 0, 0), (180, 1, 1)]
    one["neo:lives"] = 1
    arena.world.hurt(one, 1000)
    arena.step()
    assert arena.world.players == [two]
    arena.screenshot(tmp_path / "down.png")
    assert arena.step(seconds=8, bot=True, until=lambda: one in arena.world.players)


def test_a_good_run_scores_several_times_a_careless_one(pack):
    def score(mods):
        arena = campaign(mods=mods)
        assert arena.step(seconds=120, bot=True, until=lambda: arena.world.count("boss"))
        return arena.world.score

    assert score([]) > 3 * score(pack('[patch."neo:campaign"."neo:bot"]\ncareless = true'))
