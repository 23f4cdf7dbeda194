"""Levels, the three modes, and the bot."""

import re
import statistics
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prismcade import hookimpl
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.shell.summary import summarize
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run
from prismcade.core.tools.headless import Plan, simulate
from prismcade.plugins.neo.rules.composer import compose
from prismcade.plugins.neo.rules.stages import STAGE
from prismcade.testing import Arena

WRITTEN = ["The Ember Fields", "The Storm Peaks", "The Shattered Sky"]
ENEMIES = {"neo:cinder_imp", "neo:storm_whispling", "neo:crystal_automaton", "neo:entropic_wraith"}


class Reaper:
    """Ends every foe as it comes, so that a test can walk through the levels."""

    def __init__(self):
        self.met = []

    @hookimpl(trylast=True)
    def spawn(self, entity):
        if entity.role == "fighter":
            self.met.append(entity)
            entity.remove()


def reaped(mode="neo", **options):
    arena, reaper = Arena(mode, without=["story", "drops"], **options), Reaper()
    arena.listen(reaper)
    return arena, reaper.met


def title(arena):
    arena.step()
    return arena.world.state[STAGE].title.partition(" · ")[2]


def level_of(enemy, name="mine", more=""):
    waves = f'{{ enemy = "{enemy}", count = 1, pause = 1 }}, ' * 4
    return f'["neo:level".{name}]\nappears = {{ mode = "neo:endless" }}\nwaves = [{waves}]\n{more}'


def test_a_run_opens_with_the_story():
    arena = Arena("neo")
    assert arena.world.mode.id == "neo:endless"
    assert arena.world.prompt.style == "story"
    assert "Entropy has taken the minds of Manatopia's" in arena.world.prompt.text
    arena.choose()
    assert arena.step(seconds=3, until=lambda: arena.world.count("enemy"))


def test_playing_again_skips_the_story():
    blueprint = Arena("neo")._run.blueprint
    assert Run(blueprint, Options(mode="neo", retry=True)).world.prompt is None


def test_three_written_levels_come_in_order_with_a_boss_between_and_then_more():
    arena, met = reaped()
    for number, id in enumerate(("ember_fields", "storm_peaks", "shattered_sky"), 1):
        met.clear()
        assert title(arena) == WRITTEN[number - 1]
        assert arena.step(seconds=60, until=lambda now=number: arena.player.level > now)
        waves = arena.world.content(f"neo:{id}").waves
        written = [wave.enemy for wave in waves for _ in range(wave.count)]
        assert [it.content.id for it in met[:-1]] == written
        assert met[-1].matches("sorcerer" if number > 1 else "neo:entropy")
        assert all(0 < it.x < 1280 and it.y < 0 for it in met)
    assert title(arena) not in ["", *WRITTEN]


def test_entropy_ends_every_third_level_and_each_sorcerer_one_of_the_others():
    arena, met = reaped(disable=sorted(ENEMIES))
    assert arena.step(seconds=300, until=lambda: arena.player.level > 6)
    bosses = [it.content.name for it in met]
    assert bosses[::3] == ["Entropy", "Entropy"]
    assert sorted(bosses[1:3] + bosses[4:]) == ["Crysanthe", "Ignara", "Umbriel", "Voltaro"]
    assert "spell" not in arena.world.input and not arena.world.prompt


def test_the_next_level_waits_until_entropy_is_beaten(make_field, pack):
    field = make_field(
        keep=["levels"], level=4, invincible=True, mods=pack(level_of("neo:cinder_imp"))
    )
    assert field.step(seconds=30, bot=True, until=lambda: field.world.count("boss"))
    assert not field.world.count("enemy")
    field.player.health = 1
    field.step(seconds=5)
    assert field.player.level == 4
    field.world.find("boss")[0].health = 0
    field.step(seconds=4)
    assert (field.player.level, field.player.health) == (5, 26)


def test_generated_levels_come_from_the_seed_alone():
    def opening(seed, draws):
        arena, met = reaped(seed=seed, level=7)
        for _ in range(draws):
            arena.world.random.random()
        arena.step(seconds=8)
        return title(arena), [it.content.id for it in met]

    assert opening(1, 0) == opening(1, 5) != opening(2, 0)


@given(st.integers(0, 2**32), st.integers(4, 10_000))
def test_every_generated_level_is_one_that_a_file_could_hold(seed, number):
    cast = Arena("neo").world.pool("waves")
    _, _, waves = compose(Random(seed), cast, number)
    assert 4 <= len(waves) <= 24
    assert all(it.enemy in ENEMIES and 1 <= it.count <= 12 and it.pause <= 12 for it in waves)


def test_levels_get_ever_harder(make_field):
    figures = []
    for number in (4, 8, 16):
        field = make_field(level=number)
        imp, cast = field.spawn("neo:cinder_imp", 0, -300), field.world.pool("waves")
        crowd = sum(it.count for seed in range(9) for it in compose(Random(seed), cast, number)[2])
        figures.append((crowd, imp.speed, imp.health, imp.attack_speed, imp.power))
    assert all(a < b < c for a, b, c in zip(*figures, strict=True))


def test_a_mods_levels_come_after_the_written_ones_each_once(pack):
    mods = pack(level_of("neo:cinder_imp", "one") + level_of("neo:cinder_imp", "two"))
    arena, _ = reaped(level=4, mods=mods)
    titles = []
    for number in (4, 5):
        titles.append(title(arena))
        assert arena.step(seconds=30, until=lambda now=number: arena.player.level > now)
    assert sorted(titles) == ["One", "Two"]
    assert title(arena).startswith("The ")


def test_a_mods_enemy_joins_even_the_written_levels(pack):
    arena, met = reaped(mods=pack('[enemy.yeti]\nappears = { mode = "neo", weight = 12 }'))
    assert arena.step(seconds=12, until=lambda: "extra:yeti" in [it.content.id for it in met])


def test_an_enemy_that_cannot_move_is_brought_into_reach(make_field, pack):
    mods = pack(level_of("statue", more="[enemy.statue]\nspeed = 0"))
    field = make_field(keep=["levels"], level=4, mods=mods)
    assert field.step(seconds=30, bot=True, until=lambda: field.world.count("boss"))


@pytest.mark.parametrize("off", [["neo:cinder_imp"], ["neo:ember_fields"], sorted(ENEMIES)])
def test_the_game_goes_on_with_content_switched_off(off):
    arena, met = reaped(disable=[*off, "neo:entropy"])
    assert arena.step(seconds=30, until=lambda: arena.player.level == 2)
    assert {it.content.id for it in met} == ENEMIES - set(off)


def test_classic_is_one_unbroken_level_that_gets_harder_with_no_boss():
    def stretch(start):
        arena, met = reaped("neo:classic", start_at=start)
        arena.step(seconds=12)
        assert not arena.events("notice")
        return met, arena.player.level

    (early, _), (late, level) = stretch(0), stretch(290)
    assert {it.content.id for it in early} == {"neo:cinder_imp"}
    assert {it.content.id for it in late} == ENEMIES
    assert len(late) > len(early) and level == 11
    assert min(it.attack_speed for it in late) > max(it.attack_speed for it in early)


@pytest.mark.parametrize(
    ("withheld", "lesson"), [("move", 1), ("cast", 2), ("hue", 3), ("ultimate", 7)]
)
def test_the_tutorial_waits_until_each_control_is_used(withheld, lesson):
    arena = Arena("neo:tutorial")

    def stage():
        return arena.world.state[STAGE].title

    assert arena.step(seconds=60, bot=True, until=lambda: stage().startswith(f"Lesson {lesson}"))
    arena.step(seconds=4, bot=True, **{withheld: None})
    assert stage().startswith(f"Lesson {lesson}")
    assert arena.step(
        seconds=9, bot=True, until=lambda: arena.over or str(lesson + 1) in stage()[:8]
    )
    assert arena.world.outcome == ("won" if lesson == 7 else "")


def test_the_tutorial_cannot_be_lost():
    arena = Arena("neo:tutorial")
    arena.spawn("neo:cinder_imp", 0, -10, damage=500, speed=0)
    arena.step(seconds=3)
    assert len(arena.events("hurt")) > 3
    assert not arena.over and arena.player["neo:lives"] == 3


def test_idle_loses_on_ten_seeds_and_the_bots_median_is_three_times_as_long():
    library = load_library(Selection(no_mods=True))

    def play(seed, seconds, idle):
        plan = Plan(options=Options(mode="neo", seed=seed), seconds=seconds, idle=idle)
        result = simulate(library, plan)
        assert not result["faults"]
        return result

    idle = [play(seed, 120, idle=True) for seed in range(10)]
    assert [it["outcome"] for it in idle] == ["lost"] * 10
    goal = 3 * statistics.median(it["ticks"] for it in idle) / 60
    # Six survivors of ten settle the median, so the rest need not be played.
    survivors = (seed for seed in range(10) if play(seed, goal, idle=False)["outcome"] != "lost")
    assert all(next(survivors, None) is not None for _ in range(6))


@pytest.mark.parametrize("mode", ["neo:endless", "neo:classic"])
def test_the_results_show_the_level_the_accuracy_and_the_best_chain(mode):
    arena = Arena(mode, level=3, without=["story"])
    arena.step(seconds=8, bot=True)
    lines = {it.label: it.value for it in summarize(arena._run, arena.player, True)[""]}
    assert lines["Level reached"] == "3" and 0 < int(lines["Accuracy"][:-1]) < 100
    assert lines["Best chain"] == f"{len(arena.events('death'))} kills unhurt"


def test_the_manuals_examples_load_and_play(make_field, pack):
    manual = (Path(__file__).parents[2] / "docs" / "neo.md").read_text("utf-8")
    examples = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    mods = pack("\n".join(examples))
    field = make_field(keep=["levels"], level=4, mods=mods)
    assert title(field) == "The Thaw"
    assert field.step(seconds=30, bot=True, until=lambda: field.world.count("geowar:ghost"))
    field.step(pick=3)
    assert field.player["neo:hue"] == 120
    campaign = Arena("neo:campaign", level=6, without=["story"], mods=mods)
    assert campaign.step(seconds=3, until=lambda: campaign.world.count("geowar:bat") == 6)
