"""How an exported game behaves, and what goes into it. Nothing is frozen here."""

import shutil
import sys

import attrs
import pytest

from prismcade.core.commands import frozen
from prismcade.core.disk.files import user_home
from prismcade.core.errors import UserError
from prismcade.core.exported import program
from prismcade.core.modding.library import load_library
from prismcade.core.shell.launcher.games import games_in
from prismcade.core.storage.claims import false_marks
from prismcade.core.storage.replay import read_replay
from prismcade.core.storage.setup import describe
from prismcade.core.tools.export import contents

TOUGHER = '[patch."wrecker:mite"]\nhealth = 3'
FOR_WRECKER = 'requires = { wrecker = "*" }'


def recorded(cli, path, *flags):
    played = cli("sim", "--seconds", 1, "--record", path, *flags)
    assert played.status == 0, played.err
    return read_replay(path)[0]


def test_its_own_content_earns_no_mark_and_a_players_pack_does(
    cli, become, wrecker, make_pack, tmp_path
):
    own = make_pack(TOUGHER, "own", FOR_WRECKER).root
    become("wrecker", [wrecker], [own])
    shutil.rmtree(wrecker.parent)
    shutil.rmtree(own)
    for flags in ((), ("--no-mods",)):
        replay = recorded(cli, tmp_path / "plain.replay", *flags)
        assert (replay.result.mode, replay.marks) == ("wrecker:rush", ())
        assert "own" in replay.setup.sources
    assert cli("replay", tmp_path / "plain.replay", "--verify").status == 0
    assert "part of the game" in cli("mod", "disable", "own").err

    needs = 'requires = { own = "*", wrecker = "*" }'
    theirs = make_pack('[patch."wrecker:lump"]\nspeed = 9', "demo", needs)
    assert cli("mod", "install", theirs.root).status == 0
    replay = recorded(cli, tmp_path / "modded.replay")
    assert (replay.marks, replay.setup.mods) == (("mods",), ("demo",))
    setup = attrs.evolve(replay.setup, built_in=("wrecker", "own", "demo"))
    forged = attrs.evolve(replay, setup=setup, marks=())
    assert "but it is a mod" in false_marks(forged, describe(load_library()))


def test_a_players_copy_of_its_pack_is_a_mod(cli, become, wrecker, make_pack, tmp_path):
    become("wrecker", [wrecker], [make_pack(TOUGHER, "own", FOR_WRECKER).root])
    assert cli("mod", "install", make_pack(TOUGHER + "0", "own", FOR_WRECKER).root).status == 0
    assert recorded(cli, tmp_path / "run.replay").marks == ("mods",)


def test_its_author_can_verify_a_players_replay(cli, become, wrecker, tmp_path):
    become("wrecker", [wrecker])
    recorded(cli, tmp_path / "run.replay")
    become()
    checked = cli("replay", tmp_path / "run.replay", "--verify", "--plugin", wrecker)
    assert checked.status == 0 and "Differs" not in checked.out
    assert "that its game was exported with wrecker" in checked.out


def test_it_has_its_own_name_and_saves(cli, become, monkeypatch):
    monkeypatch.delenv("PRISMCADE_HOME")
    ours = user_home()
    become("neo")
    assert user_home() == ours.with_name("neo")
    assert program().title == "Neo: The Rainbow Sorcerer"
    assert "Usage: neo sim" in cli("sim", "--help").out


def test_it_offers_only_its_game_and_the_stock_packs_for_that(cli, become):
    become("geowar")
    assert [it.title for it in games_in(load_library().blueprint.content)] == ["Geo War"]
    listed = cli("mod", "list").out
    assert "bazaar" in listed and "spectrum_siege" not in listed
    assert "Run: geowar mod disable mint" in cli("mod", "remove", "mint").err
    assert "To add one: geowar mod source add" in cli("mod", "source", "list").out


def test_a_mode_in_a_pack_brings_what_it_requires_and_nothing_else(cli, become, make_pack):
    mode = '[mode.night]\nextends = "geowar:survival"'
    needs = 'name = "Long Night"\nrequires = { geowar = "*", bazaar = "*" }'
    for pack in (make_pack(mode, "night", needs), make_pack(id="other")):
        assert cli("mod", "install", pack.root).status == 0
    become("night")
    assert program()[:3] == ("night", "Long Night", "night:night")
    assert sorted(program().packs) == ["bazaar", "mint", "night"]
    assert [it.id for it in games_in(load_library().blueprint.content)[0].modes] == ["night:night"]


def test_with_no_game_it_is_prismcade(cli, become):
    become("")
    assert program().name == "prismcade" and len(games_in(load_library().blueprint.content)) == 3
    assert "Missing argument 'GAME'" in cli("sim").err


def test_a_lone_file_brings_what_it_names_and_not_its_neighbours(cli, become, wrecker, dot):
    (art := wrecker.parents[1] / "art").mkdir()
    for file in (art / "tug.svg", art / "unused.svg", wrecker.with_name("diary.txt")):
        file.write_text(dot)
    (art / "LICENSE.txt").write_text("Free.")
    wrecker.with_name("locale").mkdir()
    (wrecker.parent / "locale" / "de.po").write_text('msgid "Rush"\nmsgstr "Ansturm"\n')
    toml = wrecker.with_suffix(".toml")
    toml.write_text(toml.read_text().replace('"triangle"', '"../art/tug.svg"'))
    folder = become("wrecker", [wrecker])
    shutil.rmtree(art)
    names = {it.name for it in folder.glob("plugins/**/*.*")}
    assert names == {"LICENSE.txt", "de.po", "tug.svg", "wrecker.py", "wrecker.toml"}
    listed = cli("list", "--kind", "mode", "--language", "de")
    assert "Ansturm" in listed.out and not listed.err


def test_a_full_path_is_refused(become, wrecker, dot):
    (picture := wrecker.with_name("tug.svg")).write_text(dot)
    toml = wrecker.with_suffix(".toml")
    toml.write_text(toml.read_text().replace('"triangle"', f"'{picture}'"))
    with pytest.raises(UserError, match="by its full path"):
        become("wrecker", [wrecker])


def test_an_installed_plugin_goes_in_only_if_the_game_needs_it(cli, become, tmp_path, monkeypatch):
    assert cli("plugin", "new", tmp_path / "gems", "--kind", "game").status == 0
    (info := tmp_path / "gems" / "prismcade_gems-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: prismcade-gems\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[prismcade]\ngems = prismcade_gems\nbad = nowhere\n")
    try:
        with monkeypatch.context() as installed:
            installed.syspath_prepend(info.parent)
            assert contents.choose("neo", (), ()).plugins == []
            become("gems")
        shutil.rmtree(info.parent)
        played = cli("sim", "--seconds", 0.1)
        assert (played.status, played.err) == (0, "") and "gems:" in played.out
    finally:
        for name in [it for it in sys.modules if it.startswith("prismcade_gems")]:
            del sys.modules[name]


def test_with_no_streams_it_prints_to_a_log_and_shows_why_it_cannot_start(home, monkeypatch):
    from prismcade.core.commands import launch

    def refuse(*_):
        raise UserError("No window today.")

    shown = []
    monkeypatch.setattr(frozen, "_borrow_console", lambda: False)
    monkeypatch.setattr(frozen, "_show", shown.append)
    monkeypatch.setattr(launch, "launch", refuse)
    for words, status in ((["sim", "neo", "--seconds", "0.1", "--players", "4"], 0), ([], 1)):
        with monkeypatch.context() as windowed:
            windowed.setattr(sys, "stdout", None)
            windowed.setattr(sys, "stderr", None)
            assert frozen.run(words) == status
            sys.stderr.close()
    log = (home / frozen.LOG).read_text()
    assert "Warning: " in log and "State hash" in log
    assert [it.strip() for it in shown] == ["No window today."]
