"""Levels of danger: how they are opened, chosen, applied and kept."""

from itertools import pairwise

import pytest
from pytest import approx

from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run
from prismcade.core.storage.replay import read_header
from prismcade.testing import Arena, _installed


def after(saved, **options):
    """A run for the Knight that has not been answered yet."""
    start = Arena("geowar", saved={"prismcade": saved})._run.options.saved
    given = Options(mode="geowar", character="knight", saved=start, **options)
    return Run(_installed(()).blueprint, given)


def finished(outcome, saved, danger=""):
    arena = Arena("geowar", danger=danger, saved={"prismcade": saved})
    arena.step()
    getattr(arena.world, outcome)()
    arena.step()
    arena._run.stop()
    return arena.saved("prismcade")


def test_with_only_the_first_open_nothing_is_asked():
    for saved in ({}, finished("lose", {})):
        run = after(saved)
        assert not run.prompts and run.result()["danger"] == 1


def test_each_win_opens_the_next_level_and_no_other():
    saved = {}
    for level in range(1, 5):
        saved = finished("win", saved, level)
        run = after(saved)
        options = run.world.prompt.options
        assert [not it.disabled for it in options] == [at <= level for at in range(5)]
        run.step({"choose": level})
        assert run.player and run.world.danger.id == f"geowar:danger_{level + 1}"
    assert after(saved, daily="2026-01-01").result()["danger"] == 1


def test_each_level_is_harder_and_scores_more(field):
    def figures(level):
        arena = field(danger=level)
        zombie, boss = arena.spawn("zombie", 500, 0), arena.spawn("lich", -500, 0)
        found = zombie.max_health, zombie.attack_speed, zombie.power, boss.max_health
        arena.kill(zombie)
        return *found, arena.world.score

    table = [figures(level) for level in range(1, 6)]
    assert table[0][:3] == (22, 1, 1)
    for lower, higher in pairwise(table):
        assert all(a <= b for a, b in zip(lower, higher, strict=True))
        assert lower[:4] != higher[:4] and lower[4] < higher[4]


def test_a_higher_level_brings_elites_sooner(field):
    arena = field(keep=["waves"], danger=5, start_at=184.5)
    assert arena.step(seconds=1, until=lambda: arena.world.count("elite"))
    assert arena.world.time == approx(140 + 45, abs=0.02)


@pytest.mark.parametrize(("move", "hurt"), [((0, 0), True), ((1, 0), False)])
def test_on_the_last_level_stars_fall_and_the_knight_can_leave(field, move, hurt):
    arena = field(danger=5)
    assert arena.step(seconds=1, until=lambda: arena.world.count("warning"))
    arena.step(seconds=0.25)
    arena.step(seconds=2, move=move)
    assert bool(arena.hits("falling_star")) == hurt


def test_the_flag_is_kept_in_the_replay_and_its_score(cli, tmp_path):
    file = tmp_path / "run.replay"
    played = cli("sim", "geowar", "--danger", 5, "--seconds", 2, "--record", file)
    assert "on danger 5" in played.out and read_header(file).score().danger == 5
    assert cli("replay", file, "--verify").status == 0


@pytest.mark.parametrize(
    ("game", "hint"),
    [("geowar", "1, 2, 3, 4, 5"), ("neo", "no levels"), ("geowar --daily", "for everybody")],
)
def test_a_wrong_level_is_refused_with_the_choices(cli, game, hint):
    outcome = cli("sim", *game.split(), "--danger", 9)
    assert outcome.status == 2 and hint in outcome.err


def test_a_pack_adds_a_level_with_a_script(make_pack):
    pack = make_pack(
        """
        [danger.doom]
        extends = "geowar:danger_4"
        appears = { mode = "geowar" }
        locked_by = "geowar:won_danger_5"
        level = 6
        script = "doom.lua"
        """,
        doom="return function(self) game.log(game.danger.name) end",
    )
    arena = Arena("geowar", mods=[pack.root], danger=6)
    arena.step(2)
    assert arena.result()["log"] == ["Doom"]
    assert arena.spawn("zombie", 500, 0).power == approx(1.2, abs=0.01)
