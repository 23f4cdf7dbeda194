import codecs
import tomllib

import attrs
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from prismcade.core.disk.files import user_home
from prismcade.core.storage.saves import Saves
from prismcade.core.storage.settings import Settings


def stored(home, name="settings.toml"):
    return tomllib.loads((home / name).read_text(encoding="utf-8"))


def change(home, **values):
    with Saves(home) as saves:
        for name, value in values.items():
            setattr(saves.settings, name, value)
    return saves


def test_the_home_is_where_the_environment_says_or_else_the_systems_place(home, monkeypatch):
    assert user_home() == home
    monkeypatch.setenv("PRISMCADE_HOME", "")
    assert user_home().name == "prismcade"


def test_only_looking_writes_nothing(home):
    assert change(home).settings == Settings()
    assert not list(home.iterdir())


def test_settings_come_back_with_a_version_and_a_backup(home):
    change(home, shake=0.25, fullscreen=True)
    assert Saves(home).settings == Settings(shake=0.25, fullscreen=True)
    assert stored(home)["format"] == 1
    assert stored(home, "settings.toml.bak") == stored(home)


def test_controls_are_rebound_for_a_game_and_can_be_reset(home, new_run):
    mode = new_run().mode
    heir = attrs.evolve(
        mode, id="other:field", provenance=attrs.evolve(mode.provenance, parents=(mode.id,))
    )
    with Saves(home) as saves:
        saves.settings.rebind(mode, "graze", ["space", "pad:a"])
    with Saves(home) as saves:
        assert saves.settings.actions(heir)["graze"].bind == ("space", "pad:a")
        assert saves.settings.actions(mode)["move"] == mode.actions["move"]
        saves.settings.reset_controls(mode)
    assert Saves(home).settings.actions(mode) == mode.actions


def test_unknown_keys_and_unusable_values_stay_in_the_file(home):
    (home / "settings.toml").write_text(
        'format = 1\nshake = 7\nfullscreen = "yes"\nhdr = true\n'
        '[bindings.gone]\njump = ["spcae"]\nduck = "S"\n[future]\nx = [1]\n'
    )
    saves = change(home, flashes=0)
    assert saves.settings == Settings(flashes=0, bindings={"gone": {"duck": ["s"]}})
    warnings = "\n".join(saves.take_warnings())
    assert "'shake' must be a number from 0 to 1" in warnings
    assert "'fullscreen' must be true or false" in warnings
    assert "Did you mean 'space'?" in warnings
    data = stored(home)
    assert (data["shake"], data["hdr"], data["future"]) == (7, True, {"x": [1]})
    assert data["bindings"]["gone"]["jump"] == ["spcae"]


def test_two_windows_keep_each_others_changes(home):
    with Saves(home) as first, Saves(home) as second:
        first.settings.shake = 0
        second.settings.music_volume = 0
    assert Saves(home).settings == Settings(shake=0, music_volume=0)


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + b"shake = 0\r\nwindow_width = 800.0\r\n",
        "shake = 0.0\nwindow_width = 800".encode("utf-16"),
    ],
)
def test_a_file_as_an_editor_saves_it_reads_like_a_clean_one(home, saved):
    (home / "settings.toml").write_bytes(saved)
    saves = Saves(home)
    assert (saves.settings, saves.take_warnings()) == (Settings(shake=0, window_width=800), [])


@pytest.mark.parametrize(
    "junk", [b"", b"\0" * 64, b"shake = = 1", b"\xff\xfe\xfd", b"bindings = 3"]
)
def test_a_damaged_file_is_set_aside_and_the_backup_used(home, junk):
    change(home, shake=0.5)
    (home / "settings.toml").write_bytes(junk)
    saves = Saves(home)
    assert saves.settings.shake == 0.5
    [warning] = saves.take_warnings()
    assert "settings.toml" in warning and "backup is used" in warning
    assert (home / "settings.toml.damaged-1").read_bytes() == junk
    assert stored(home)["shake"] == 0.5
    assert Saves(home).take_warnings() == []


def test_with_the_backup_damaged_too_both_are_set_aside(home):
    for round in (1, 2):
        for name in ("settings.toml", "settings.toml.bak"):
            (home / name).write_text(f"[broken {round}")
        assert Saves(home).settings == Settings()
    assert len(list(home.glob("*.damaged-*"))) == 4


def test_a_newer_versions_file_is_read_but_never_written(home):
    newer = "format = 2\nshake = 0.5\nflashes = { large = 0 }\n"
    (home / "settings.toml").write_text(newer)
    saves = change(home, music_volume=0.1)
    assert "newer Prismcade" in saves.take_warnings()[0]
    assert (home / "settings.toml").read_text() == newer
    assert Saves(home).settings == Settings(shake=0.5, music_volume=0.1)


_values = st.sampled_from(["1", "0.5", "nan", "-inf", "true", '"w"', "[]", '[["a"]]', "{a=1}"])
_keys = st.sampled_from(
    ["format", "shake", "window_width", "bindings", "bindings.a", "bindings.b.c"]
)


@settings(
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
    max_examples=40,
)
@given(st.dictionaries(_keys, _values, max_size=3))
def test_no_file_keeps_the_game_from_starting_or_saving(tmp_path_factory, lines):
    home = tmp_path_factory.mktemp("fuzz")
    (home / "settings.toml").write_text("".join(f"{key} = {it}\n" for key, it in lines.items()))
    change(home, flashes=0.125, bindings={"a": {"jump": ["w"]}})
    found = Saves(home).settings
    assert (found.flashes, found.bindings["a"]["jump"]) == (0.125, ["w"])
