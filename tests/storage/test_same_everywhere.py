"""Runs of three minutes that were recorded on one machine, and must play alike on all."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RECORDINGS = sorted(Path(__file__).with_name("recordings").glob("*.replay"))


@pytest.mark.parametrize("file", RECORDINGS, ids=lambda it: it.stem)
def test_a_recorded_run_verifies_without_the_vectors_that_it_was_made_with(cli_process, file):
    pack = ROOT / "mods" / file.stem
    outcome = cli_process(
        *("replay", file, "--verify", *(("--mod", pack) if pack.exists() else ())),
        NPY_DISABLE_CPU_FEATURES="X86_V3",
    )
    advice = "If the rules or a stock game were meant to change, run scripts/recordings.py."
    assert outcome.status == 0, f"{outcome.out}\n{advice}"


def test_there_is_one_of_each_game_and_of_a_pack_with_lua():
    assert [it.stem for it in RECORDINGS] == ["geowar", "neo", "runner", "the_hive"]
