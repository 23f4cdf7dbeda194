"""`prismcade generate`, through the command line."""

import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from prismcade.core import web
from prismcade.core.tools.generate import chat, designers
from prismcade.testing import Arena

WAVE = {
    "enemy": "neo:storm_whispling",
    "count": 1,
    "formation": "line",
    "side": "middle",
    "pause": 0,
}


def hill(height, name="Knoll"):
    return {"name": name, "height": height, "guard": "toy:goat"}


def saved(folder="out"):
    files = sorted(Path(folder).glob("content/levels/*.toml"))
    tables = [tomllib.loads(file.read_text("utf-8")) for file in files]
    return [level for table in tables for kind in table.values() for level in kind.values()]


def test_a_models_level_for_neo_becomes_a_pack_that_endless_draws_on(cli, server, monkeypatch):
    monkeypatch.setenv("PRISMCADE_API_KEY", "open-sesame\n")
    server.says({"name": "Hoarfrost", "color": "#30e8ff", "waves": [WAVE] * 4})
    flags = ["--count", 1, "--endpoint", server.url, "--model", "tiny"]
    done = cli("generate", "neo", "a frozen storm", *flags)
    assert done.status == 0 and "Hoarfrost (neo_frozen_storm:hoarfrost)" in done.out

    [request] = server.requests
    assert request["path"] == "/v1/chat/completions"
    assert (request["key"], request["model"]) == ("Bearer open-sesame", "tiny")
    assert "a frozen storm" in request["messages"][-1]["content"]
    assert "neo:cinder_imp: A red fire sprite" in request["messages"][0]["content"]
    schema = request["response_format"]["json_schema"]["schema"]
    assert list(schema["properties"]) == schema["required"] == ["name", "color", "waves"]
    wave = schema["properties"]["waves"]["items"]
    assert len(wave["properties"]["enemy"]["enum"]) == 4 and wave["required"] == list(WAVE)

    assert "prismcade play neo:endless --mod neo_frozen_storm --level 4\n" in done.out
    arena = Arena("neo", mods=["neo_frozen_storm"], level=4, without=["story"])
    arena.step(seconds=2)
    assert arena.events("notice")[0].text == "Hoarfrost"
    assert arena.world.count("enemy") == arena.world.count("neo:storm_whispling") == 4
    assert cli("mod", "install", "neo_frozen_storm").status == 0


def test_a_level_of_neo_that_overwhelms_the_bot_is_not_saved(cli, server):
    horde = [WAVE | {"count": 12, "enemy": f"neo:{it}"} for it in ("storm_whispling", "cinder_imp")]
    server.says({"name": "Doom", "waves": horde * 8})
    done = cli("generate", "neo", "doom", "--endpoint", server.url, "--attempts", 1)
    assert done.status == 1 and "too hard: the bot lost" in done.err
    assert not Path("neo_doom").exists()


def test_with_no_endpoint_neos_seeded_generator_follows_the_theme_and_it_says_so(cli):
    done = cli("generate", "neo", "icy wastes", "--count", 1)
    assert done.status == 0 and "seeded generator" in done.err
    [level] = saved("neo_icy_wastes")
    assert level["waves"][0]["enemy"] == "neo:crystal_automaton" and level["color"] == "#30e8ff"


def test_the_same_seed_gives_the_same_levels_and_a_second_call_adds_to_them(toy):
    assert toy(count=2).status == 0
    first = saved()
    Path("out").rename("before")
    assert toy().status == 0
    Path("out/mod.toml").write_text(manifest := Path("out/mod.toml").read_text() + "# mine\n")
    assert toy().status == 0
    assert saved() == first and [it["name"] for it in first] == ["steep", "steep 2"]
    assert first[0]["height"] != first[1]["height"]
    assert Path("out/mod.toml").read_text() == manifest
    assert tomllib.loads(manifest)["requires"] == {"toy": "*"}


def test_an_invalid_unplayable_or_repeated_draft_is_tried_again_with_the_reason(toy, server):
    server.says(hill(5), hill(900), hill(300), hill(99), hill(5, "Again"), hill(6))
    done = toy("--attempts", 5, server=server, count=2)
    assert done.status == 0 and [it["height"] for it in saved()] == [5, 6]
    reasons = ["from 1 to 500", "too hard", "ZeroDivisionError", "the same as 'Knoll'"]
    for request, reason in zip(server.requests[2:], reasons, strict=True):
        assert reason in request["messages"][-1]["content"] and reason in done.err


def test_attempts_are_bounded_and_the_levels_so_far_are_kept(toy, server):
    server.says(hill(5))
    server.says(None, refusal="I would rather not.")
    server.says('{"name": "Kno', finish_reason="length")
    server.sends(503, '{"error": {"message": "Loading model"}}')
    server.says("Sorry, I cannot help with that.")
    done = toy(server=server, count=3)
    assert done.status == 1 and len(server.requests) == 5 and len(saved()) == 1
    for words in (
        "refused: I would rather not",
        "cut off",
        "503: Loading model",
        "Sorry, I cannot",
    ):
        assert words in done.err
    assert "No playable level came of 4 attempts" in done.err
    assert "Kept 1 of 3 levels in out" in done.out


def test_a_time_out_stops_it_and_the_levels_so_far_are_kept(toy, server, monkeypatch):
    clock = SimpleNamespace(now=0)

    def answer_just_in_time(handler):
        clock.now += 599
        answer(handler)

    def let_the_time_run_out(handler):
        clock.now += 600
        server.closing.wait()

    monkeypatch.setattr(web, "time", SimpleNamespace(monotonic=lambda: clock.now))
    server.says(hill(5))
    [answer], server.answers = server.answers, [answer_just_in_time, let_the_time_run_out]
    done = toy("--timeout", 600, server=server, count=2)
    assert done.status == 1 and "timed out" in done.err and "--timeout" in done.err
    assert len(saved()) == 1


def test_ctrl_c_keeps_the_levels_so_far(toy, server, monkeypatch):
    def interrupt(seconds):
        raise KeyboardInterrupt

    server.says(hill(5))
    server.sends(503, "")
    monkeypatch.setattr("prismcade.core.tools.generate.designers.time.sleep", interrupt)
    done = toy(server=server, count=2)
    assert done.status == 130 and "Kept 1 of 2" in done.out and len(saved()) == 1


def test_any_name_makes_a_file_inside_the_pack(toy, server):
    names = ["../../up", "雪の嵐", "NUL", '9 "lives"']
    server.says(*(hill(at, name) for at, name in enumerate(names, 1)))
    assert toy(server=server, count=4, theme="雪\x1b[31m").status == 0
    assert sorted(it["name"] for it in saved()) == sorted(names)
    assert sorted(it.name for it in Path().iterdir()) == ["out", "toy.py"]


def test_a_folder_that_is_not_a_pack_is_left_alone(toy, server):
    Path("out").mkdir()
    Path("out/notes.txt").write_text("mine")
    done = toy(server=server)
    assert done.status == 1 and "is no mod pack" in done.err
    assert not server.requests and [it.name for it in Path("out").iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["geowar", "x"], "has no levels as data, so none can be generated. These have: neo."),
        (["noe", "x"], "Did you mean 'neo'?"),
        (["neo", " "], "THEME takes"),
        (["neo", "x", "--model", "m"], "--model needs an --endpoint"),
        (["neo", "x", "--timeout", "nan"], "--timeout takes"),
        (["neo", "x", "--endpoint", ""], "starts with http"),
    ],
)
def test_a_wrong_call_is_explained(cli, arguments, words):
    done = cli("generate", *arguments)
    assert done.status == 2 and words in done.err


@pytest.mark.parametrize(
    ("header", "wait"),
    [
        ("7", 7),
        ("Thu, 01 Jan 1970 00:02:00 GMT", 20),
        ("Thu, 01 Jan 1970 00:00:01 GMT", 0),
        ("-", 2),
    ],
)
def test_a_busy_server_is_left_alone_for_as_long_as_it_asks(toy, server, monkeypatch, header, wait):
    waits = []
    monkeypatch.setattr(designers, "BREATHER", 2)
    monkeypatch.setattr(designers, "time", SimpleNamespace(sleep=waits.append))
    monkeypatch.setattr(chat, "time", SimpleNamespace(time=lambda: 100))
    server.sends(429, "", **{"Retry-After": header})
    server.says({"name": "Knoll", "height": 3})
    assert (toy(server=server).status, waits) == (0, [wait])


def test_a_wait_longer_than_the_timeout_stops_it(toy, server):
    server.sends(429, "", **{"Retry-After": "86400"})
    outcome = toy(server=server)
    assert (outcome.status, len(server.requests)) == (1, 1)
    assert "asks for a wait of 86400 s" in outcome.err


@pytest.mark.parametrize(
    ("refusals", "kept"),
    [
        (['{"error": {"message": "response_format is unavailable"}}'], {"seed"}),
        (['[{"error": {"message": "Unknown name \\"seed\\""}}]'], {"response_format"}),
        (["no seed", "no json_schema"], set()),
        (["invalid argument"], set()),
    ],
)
def test_what_a_service_refuses_is_left_out_from_then_on(toy, server, refusals, kept):
    for body in refusals:
        server.sends(400, body)
    server.says({"name": "Knoll", "height": 3}, {"name": "Fell", "height": 4})
    assert toy("--attempts", 1, server=server, count=2).status == 0
    sent = [it.keys() & {"seed", "response_format"} for it in server.requests]
    assert sent[0] == {"seed", "response_format"} and sent[len(refusals) :] == [kept, kept]


def test_a_request_that_is_refused_whatever_is_left_out_stops_it(toy, server):
    server.sends(400, '[{"error": {"message": "the prompt is too long"}}]')
    outcome = toy(server=server)
    assert (outcome.status, len(server.requests)) == (1, 2)
    assert "answered 400: the prompt is too long" in outcome.err
