"""Another program holds a file for a moment, as virus scanners do on Windows."""

import errno
import os
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest

from prismcade.core.disk import files
from prismcade.core.storage.saves import Saves
from prismcade.core.storage.scores import Score


@pytest.fixture
def scanner(home, monkeypatch):
    """Call it, and from then on all that Windows could refuse works only at every third try."""

    def start():
        tries = Counter()

        def grudging(action, applies):
            def call(path, *more, **keywords):
                if Path(path).is_relative_to(home) and applies(Path(path), *more, **keywords):
                    tries[action, path] += 1
                    if tries[action, path] % 3:
                        raise PermissionError(errno.EACCES, "It is being used by another process")
                return action(path, *more, **keywords)

            return call

        monkeypatch.setattr(files, "PAUSES", (0, 0))
        monkeypatch.setattr(Path, "replace", grudging(Path.replace, lambda *_: True))
        monkeypatch.setattr(shutil, "rmtree", grudging(shutil.rmtree, lambda _, **keys: not keys))
        syncing = grudging(Path.open, lambda _, mode="r", *__, **___: mode == "rb+")
        monkeypatch.setattr(Path, "open", syncing)

    return start


def test_settings_scores_and_replays_are_saved_all_the_same(home, scanner, play):
    (home / "settings.toml").write_text("[damaged")
    scanner()
    with Saves(home) as saves:
        saves.settings.shake = 0
        play(saves, 12)
    assert ["set aside" in it for it in saves.take_warnings()] == [True]
    saves = Saves(home)
    assert (saves.settings.shake, saves.scores.best("paddock:field", ("mods",))) == (0, 12)
    assert len(saves.replays()) == 2


def test_a_pack_is_installed_and_upgraded_all_the_same(cli, home, scanner, tmp_path):
    scanner()
    for version in (1, 2):
        (tmp_path / "mod.toml").write_text(f'id = "frost"\nversion = {version}\napi = 1\n')
        assert cli("mod", "install", tmp_path).status == 0
    assert [it.name for it in (home / "mods").iterdir() if it.is_dir()] == ["frost@2"]


def test_a_file_that_cannot_be_read_for_a_moment_is_not_taken_for_damaged(home, monkeypatch):
    Saves(home).scores.add(Score(mode="a:b", score=3))
    refusals, real = [PermissionError(errno.EACCES, "In use")] * 2, Path.open

    def open(path, *more, **keywords):
        if path.name == "scores.toml" and refusals:
            raise refusals.pop()
        return real(path, *more, **keywords)

    monkeypatch.setattr(files, "PAUSES", (0, 0))
    monkeypatch.setattr(Path, "open", open)
    saves = Saves(home)
    assert (saves.scores.best("a:b"), saves.take_warnings(), refusals) == (3, [], [])


def test_what_could_not_be_saved_in_play_is_saved_at_the_end(home, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "In use")

    monkeypatch.setattr(files, "PAUSES", ())
    with Saves(home) as saves, monkeypatch.context() as held:
        held.setattr(os, "replace", refuse)
        saves.scores.add(Score(mode="a:b", score=3))
        assert "scores.toml cannot be saved" in saves.take_warnings()[0]
    assert Saves(home).scores.best("a:b") == 3


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows minds an open file.")
def test_a_file_that_is_really_held_open_is_replaced_once_it_is_let_go(home, monkeypatch):
    file = home / "held"
    file.write_bytes(b"old")
    with file.open("rb") as holder:
        monkeypatch.setattr(files.time, "sleep", lambda _: holder.close())
        files.replace(file, b"new")
        assert holder.closed
    assert file.read_bytes() == b"new"
