import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
KEYS = {"mode", "seed", "ticks", "outcome", "score", "state_hash", "spawned", "killed", "taken"}


def test_sim_prints_a_line_of_json_for_a_run(cli):
    result = cli(
        "sim", "geowar", "--seconds", 10, "--seed", 7, "--character", "Mage", "--json"
    ).json
    assert {*KEYS, "damage", "log", "faults"} <= set(result)
    assert (result["mode"], result["seed"], result["ticks"]) == ("geowar:survival", 7, 600)
    assert result["outcome"] == "timeout" and result["damage"]["geowar:magic_wand"] > 0


def test_the_flags_set_up_the_run(cli):
    flags = "--spawn zombie=30 --spawn geowar:bat --give laser_gun=3 --level 9 --start-at 45"
    call = f"sim geowar --seconds 6 --bot idle --invincible --json {flags}"
    result = cli(*call.split()).json
    assert result["spawned"]["geowar:zombie"] >= 30 and result["spawned"]["geowar:bat"]
    assert result["level"] >= 9 and result["damage"]["geowar:laser_gun"]
    assert not any(id in result["damage"] for id in ("geowar:zombie", "geowar:bat"))


@pytest.mark.parametrize("game", ["geowar", "neo", "runner"])
def test_one_seed_gives_one_hash_in_any_process_with_or_without_drawing(
    cli, cli_process, tmp_path, game
):
    call = ("sim", game, "--seconds", 12, "--seed", 5, "--json")
    here = cli(*call).json
    there = cli_process(*call, "--screenshot", tmp_path / "last.png", PYTHONHASHSEED="1234").json
    assert here == there and (tmp_path / "last.png").stat().st_size
    assert (
        cli("sim", game, "--seconds", 12, "--seed", 6, "--json").json["state_hash"]
        != here["state_hash"]
    )


def test_runs_play_on_all_cores_and_are_summed_up(cli):
    call = ("sim", "geowar", "--seconds", 10, "--character", "archer", "--seed", 3)
    outcome = cli(*call, "--runs", 2, "--json")
    first, second = map(json.loads, outcome.out.splitlines())
    assert first == cli(*call, "--json").json and second["seed"] == 4 and "2/2" in outcome.err
    summary = cli(*call, "--runs", 2).out
    assert "Won 0 of 2" in summary and "median 0:10" in summary and "geowar:auto_bow" in summary


@pytest.mark.parametrize(
    ("call", "hint"),
    [
        ("sim geowra", "geowar"),
        ("sim geowar:survivl", "geowar:survival"),
        ("smi geowar", "sim"),
        ("sim geowar --invincibel", "--invincible"),
        ("sim geowar --character knigt", "geowar:knight"),
        ("sim geowar --spawn geowar:zombi=3", "geowar:zombie"),
        ("sim geowar --spawn zombie=many", "whole number"),
        ("sim geowar --spawn geowar:blitz", "mode"),
        ("sim geowar --give swrod", "geowar:sword"),
        ("sim geowar --give geowar:zombie", "weapon or item"),
        ("sim geowar --disable geowar:bta", "geowar:bat"),
        ("sim geowar --bot idel", "idle"),
        ("sim geowar --seconds nan", "--seconds"),
        ("sim geowar --start-at -1", "--start-at"),
        ("sim geowar --plugin nowhere.py", "nowhere.py"),
        ("list --kind enmy", "enemy"),
        ("show geowar:zombei", "geowar:zombie"),
    ],
)
def test_a_wrong_call_gets_the_nearest_spelling(cli, call, hint):
    outcome = cli(*call.split())
    assert (outcome.status, outcome.out) == (2, "") and hint in outcome.err


def test_list_and_show(cli):
    enemies = cli("list", "--kind", "enemy", "--json").json
    assert {"id": "geowar:bat", "kind": "enemy", "source": "geowar"} in enemies
    assert {entry["kind"] for entry in enemies} == {"enemy"} and "geowar:bat" in cli("list").out
    shown = cli("show", "geowar:knight", "--json").json
    assert (shown["id"], shown["kind"], shown["data"]["speed"]) == (
        "geowar:knight",
        "character",
        0.45,
    )
    [speed] = [step for step in shown["history"] if step["field"] == "speed"]
    assert (speed["source"], speed["value"], Path(speed["file"]).name) == (
        "geowar",
        0.45,
        "knight.toml",
    )


def test_what_goes_off_with_a_disabled_piece_is_named(cli):
    outcome = cli("sim", "geowar", "--seconds", 1, "--disable", "geowar:sword", "--json")
    assert outcome.status == 0 and "geowar:knight (needs geowar:sword)" in outcome.err
    refusal = cli("sim", "geowar", "--disable", "geowar:sword", "--character", "knight")
    assert refusal.status == 1 and "needs geowar:sword" in refusal.err


def test_a_fault_exits_1_with_the_result_and_plugins_cannot_spoil_the_output(cli, tmp_path):
    (tmp_path / "noisy.py").write_text(
        "from prismcade import hookimpl\nprint('hello')\n@hookimpl\ndef tick(world):\n"
        "    print('tick')\n    raise ValueError('\\x1b[2J[bold]')\n"
    )
    outcome = cli("sim", "runner", "--seconds", 1, "--plugin", tmp_path / "noisy.py", "--json")
    [fault] = outcome.json["faults"]
    assert (outcome.status, outcome.json["ticks"], fault["source"], fault["line"]) == (
        1,
        60,
        "noisy",
        6,
    )
    assert "noisy.py:6" in outcome.err and "[bold]" in outcome.err and "\x1b" not in outcome.err


def test_cli_py_names_the_set_up_command_where_dependencies_are_missing():
    done = subprocess.run([sys.executable, "-S", ROOT / "cli.py"], capture_output=True, text=True)
    assert done.returncode == 1 and "run.py play" in done.stderr and "Traceback" not in done.stderr
