"""Which packs mark a run, and runs of several players."""

from pathlib import Path

import attrs
import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run
from prismcade.core.storage.claims import false_marks
from prismcade.core.storage.replay import read_header
from prismcade.core.storage.saves import Saves
from prismcade.core.storage.setup import describe

IDLE = "return function(self) end"
ELSEWHERE = '[enemy.imp]\nappears = { mode = "runner" }\nscript = "imp.lua"\n'


@pytest.fixture
def crowded(make_pack):
    packs = [
        make_pack(ELSEWHERE, "elsewhere", imp=IDLE),
        make_pack(ELSEWHERE, "sly", imp=f'game.on("tick", function() end) {IDLE}'),
        make_pack(ELSEWHERE, "greedy", imp=f"game.score = 9 {IDLE}"),
        make_pack("", "kept_out", 'games = ["runner"]', main="game.score = 9"),
        make_pack('[patch."geowar:blitz".waves]\nrate = 3', "blitzer"),
        make_pack('[patch."geowar:bat"]\nhealth = 1', "patcher"),
        make_pack('[enemy.imp]\nappears = { mode = "geowar" }', "joiner"),
        make_pack("[character.giant]\nhealth = 900", "guest"),
    ]
    stock = Path(__file__).parents[2] / "mods" / "spectrum_siege"
    library = load_library(Selection(mods=(*(it.root for it in packs), stock), no_mods=True))
    assert not library.faults
    return library


def test_only_the_packs_that_touch_a_mode_count_in_it(crowded):
    def mods(mode, **options):
        return set(describe(crowded, Run(crowded.blueprint, Options(mode=mode, **options))).mods)

    everywhere = {"sly", "greedy"}
    assert mods("geowar") == everywhere | {"patcher", "joiner"}
    assert mods("geowar:blitz") == mods("geowar") | {"blitzer"}
    assert mods("geowar", character="giant") == mods("geowar") | {"guest"}
    assert mods("runner") == everywhere | {"elsewhere", "kept_out"}


def test_a_bystander_leaves_a_run_unmarked_but_a_replay_cannot_just_claim_so(
    make_pack, cli, tmp_path
):
    pack, file = make_pack(ELSEWHERE, imp=IDLE).root, tmp_path / "run.replay"
    cli("sim", "geowar", "--seconds", 1, "--mod", pack, "--record", file)
    replay = read_header(file)
    assert (replay.marks, replay.score().mods, replay.setup.bystanders) == ((), (), ("demo",))
    assert "Verified" in cli("replay", file, "--verify", "--mod", pack).out
    assert "demo touches nothing" in false_marks(replay, attrs.evolve(replay.setup, bystanders=()))


def test_runs_of_several_players_are_ranked_apart(home, library, new_run):
    saves = Saves(home)
    for players in (2, 3, 2):
        with saves.record(new_run(players=players), library) as recorder:
            best = recorder.best
            recorder.step({"graze": True})
            recorder.run.world.score = 10 * players
    marks = [it.marks for it in saves.scores.of("paddock:field")]
    assert (best, marks) == (20, [("mods", "3p"), ("mods", "2p"), ("mods", "2p")])
