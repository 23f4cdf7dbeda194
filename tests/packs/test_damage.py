"""No damage to a pack's files gives a traceback."""

import contextlib
import copy
import datetime
import io
import json
import math
import tomllib
import zipfile

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from prismcade.core.content.catalog import load_catalog
from prismcade.core.content.edits import OPERATORS
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.modding.packs.manifest import PackError
from prismcade.core.modding.packs.pack import read_pack
from prismcade.core.modding.packs.state import Choices

FILES = {
    "mod.toml": """
        id = "frost"
        name = "Frost"
        version = 1.10
        api = 1
        optional = { other = ">=1, <2" }
        settings.tough = { default = 2, min = 1, max = 5 }
        settings.style = { default = "icy", choices = ["icy", "wet"] }
    """,
    "content/main.toml": """
        [mode.tundra.actions.move]
        type = "stick"
        bind = ["w a s d"]
        [sound.growl]
        extends = "other:growl"
        [projectile.ice]
        sprite = "diamond"
        color = "#88ccff"
        [enemy.yeti]
        health = { setting = "tough" }
        tags = ["cold"]
        appears = { mode = "tundra", weight = 2 }
        sounds.hit = "growl"
        fields.power = 2
        chase = true
        shoot = [{ shot = "ice" }, { shot = "ice", every = 2 }]
        [boss.king]
        extends = "yeti"
        pierce = { add = 1 }
        [patch.yeti]
        shoot.2.every = { multiply = 2 }
        appears.weight = { add = 1 }
        tags = { append = "big", remove = ["cold"] }
        [patch."tag:big kind:boss"]
        only_if = true
        speed = { set = 3 }
    """,
}
WORDS = st.sampled_from(
    [
        *OPERATORS,
        "setting",
        "tough",
        "yeti",
        "king",
        "1",
        "9",
        "",
        " ",
        "a:b",
        ":",
        "\0.svg",
        "../a.lua",
        "chase",
        "mode",
        "default",
        "kind:",
        "é",
    ]
)
VALUES = st.recursive(
    WORDS
    | st.sampled_from(
        [True, False, 0, -1, 1.5, 1e12, 1e308, 10**400, math.nan, -math.inf, datetime.date.min]
    ),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)
fixtures_are_shared = {
    "suppress_health_check": [HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
}


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@st.composite
def spliced(draw, whole):
    start = draw(st.integers(0, len(whole)))
    return whole[:start] + draw(st.binary(max_size=4)) + whole[start + draw(st.integers(0, 9)) :]


@st.composite
def damaged(draw):
    name = draw(st.sampled_from([*FILES, "content/main.toml"]))
    if draw(st.integers(0, 4)) == 0:
        return FILES | {name: draw(spliced(FILES[name].encode()))}
    data = tomllib.loads(FILES[name])
    for _ in range(draw(st.integers(1, 2))):
        spots = list(places(data))
        holder, key = spots[draw(st.integers(0, len(spots) - 1))]
        if isinstance(holder, dict) and draw(st.integers(0, 3)) == 0:
            holder[draw(WORDS)] = holder.pop(key)
        else:
            holder[key] = copy.deepcopy(draw(VALUES))
    return FILES | {name: tomli_w.dumps(data)}


@pytest.fixture(scope="module")
def stock():
    return load_library(Selection(no_mods=True))


def test_the_undamaged_pack_loads(data, folder):
    assert data("frost:king", "--mod", folder(FILES))["speed"] == 3


@settings(max_examples=10, **fixtures_are_shared)
@given(files=damaged())
def test_a_damaged_pack_loads_or_is_explained_by_the_command(cli, folder, files):
    outcome = cli("list", "--json", "--mod", folder(files))
    assert outcome.json and (outcome.status == 0 or ".toml" in outcome.err)


@settings(max_examples=300, **fixtures_are_shared)
@given(files=damaged())
def test_a_damaged_pack_loads_whole_or_not_at_all(stock, folder, files):
    try:
        source = read_pack(folder(files)).source(Choices())
    except PackError as error:
        assert all(fault.file.endswith("mod.toml") for fault in error.faults)
        return
    catalog = load_catalog([source], kinds=stock.kinds, verbs=stock.verbs, fields=["power"])
    assert bool(catalog.faults) != bool(catalog.sources)
    for id in catalog.all:
        json.dumps(
            [catalog.data(id), [step.value for step in catalog.history(id)]], allow_nan=False
        )


def archive():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as writer:
        for name, text in FILES.items():
            writer.writestr(zipfile.ZipInfo(name), text[:90], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


@settings(max_examples=100, **fixtures_are_shared)
@given(changes=st.dictionaries(st.integers(0, len(archive()) - 1), st.integers(0, 255), max_size=3))
def test_a_damaged_zip_never_yields_altered_files(folder, changes):
    whole = bytes(changes.get(at, byte) for at, byte in enumerate(archive()))
    path, scratch = folder({"pack.zip": whole}) / "pack.zip", folder({})
    with contextlib.suppress(PackError):
        pack = read_pack(path, scratch=scratch)
        for name, file in pack.files.items():
            assert file.read_text() == FILES[name][:90]
