"""`game.saved` and `world.saved`: what packs and plugins keep between runs."""

import textwrap

import pytest

from prismcade.testing import Arena

COUNT = "game.saved.runs = (game.saved.runs or 0) + 1 print(game.saved.runs)"


@pytest.fixture
def pack(tmp_path):
    def write(main, name="bank", version="1.0.0", toml=""):
        root = tmp_path / name
        (root / "content").mkdir(parents=True, exist_ok=True)
        (root / "mod.toml").write_text(
            f'id = "{name}"\nname = "{name}"\nversion = "{version}"\napi = 1\n'
        )
        (root / "content" / "all.toml").write_text(toml)
        (root / "main.lua").write_text(textwrap.dedent(main))
        return root

    return write


@pytest.fixture
def sim(cli, paddock):
    def play(*flags):
        return cli("sim", "paddock", "--plugin", paddock, "--seconds", "0.1", "--json", *flags)

    return play


def test_sim_starts_empty_and_writes_nothing_unless_it_is_told_to(sim, pack, home):
    mod = ("--mod", pack(COUNT))
    assert sim(*mod).json["log"] == ["1"] and not list(home.iterdir())
    assert [sim(*mod, "--saved").json["log"] for _ in range(2)] == [["1"], ["2"]]
    assert sim(*mod).json["log"] == ["1"]
    assert sim(*mod, "--saved").json["log"] == ["3"]


def test_a_replay_has_its_own_copy_and_writes_nothing(cli, sim, pack, paddock, home, tmp_path):
    mod = ("--mod", pack(COUNT + ' game.on("tick", function() game.score = game.saved.runs end)'))
    sim(*mod, "--saved")
    sim(*mod, "--saved", "--record", tmp_path / "run.replay")
    sim(*mod, "--saved")
    done = cli("replay", tmp_path / "run.replay", "--verify", "--plugin", paddock, *mod)
    assert done.status == 0 and "Score 2" in done.out
    assert sim(*mod, "--saved").json["log"] == ["4"]


def test_the_harness_starts_with_data_and_reads_it(pack, home):
    arena = Arena(mods=[pack(COUNT)], saved={"bank": {"runs": 4, "deep": {1: [1.0, "x"]}}})
    assert arena.saved("bank") == {"runs": 5, "deep": [[1.0, "x"]]}
    assert not list(home.iterdir())
    with pytest.raises(ValueError, match="Did you mean 'bank'"):
        arena.saved("bnak")
