"""Aseprite's exports and plain grids, as a pack brings them."""

import copy
import json
import random

import pytest

from prismcade.core.content.aseprite import read_aseprite
from prismcade.core.content.files import FileError
from prismcade.core.content.paths import Finder
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.sim.model.animation import Frame, Tag


@pytest.fixture
def read(tmp_path, art):
    def read(data, files=None):
        art.write(tmp_path, {"art/moth.json": data, **(files or {"art/moth.png": art.strip()})})
        folder = tmp_path / "art"
        return read_aseprite(folder / "moth.json", lambda it: Finder().find(it, [folder], tmp_path))

    return read


@pytest.fixture
def load(make_pack, art):
    def load(content, files):
        pack = make_pack(content)
        art.write(pack.root / "assets", files)
        return load_library(Selection(mods=(pack.root,), no_mods=True))

    return load


def test_a_hash_and_an_array_are_read_alike_however_they_are_saved(read, art):
    tags = ("Idle", 0, 1), ("spin", 2, 5, {"direction": "pingpong_reverse", "repeat": "3"})
    times = [50, 100, 150, 200, 250, 300]
    sheet, warnings = read(art.export(*tags, durations=times))
    assert not warnings and sheet.canvas == (8, 8)
    assert sheet.frames[2] == Frame(16, 0, 8, 8, 0, 0, 0.15)
    assert dict(sheet.tags) == {"idle": Tag(0, 1), "spin": Tag(2, 5, "pingpong_reverse", 3)}
    text = json.dumps(art.export(*tags, durations=times, as_hash=True), indent=1)
    same_names = text.replace('.aseprite"', '"')
    for n in range(6):
        same_names = same_names.replace(f"moth {n}", "moth")
    windows = text.replace("\n", "\r\n")
    for data in (text, same_names, windows.encode("utf-8-sig"), windows.encode("utf-16")):
        assert read(data) == (sheet, [])


def test_trimmed_and_padded_frames_go_back_to_their_place(read, art):
    data = art.export(count=1)
    data["frames"][0] |= {
        "frame": {"x": 1, "y": 1, "w": 7, "h": 6},
        "spriteSourceSize": {"x": 9, "y": 4, "w": 5, "h": 4},
        "sourceSize": {"w": 16, "h": 12},
    }
    sheet, _ = read(data)
    assert sheet.canvas == (16, 12) and sheet.frames == (Frame(1, 1, 7, 6, 8, 3),)


@pytest.mark.parametrize(
    ("written", "file"),
    [
        (None, "art/moth.png"),
        ("C:\\Users\\someone\\art\\Sheet.PNG", "art/sheet.png"),
        ("/home/someone/sheet.png", "art/sheet.png"),
        ("../sheets/sheet.png", "sheets/sheet.png"),
        ("from/the/project/root/sheet.png", "art/sheet.png"),
        ("its old name.png", "art/moth.png"),
    ],
)
def test_the_image_is_found_wherever_the_export_says_it_was(read, art, tmp_path, written, file):
    assert read(art.export(image=written), {file: art.strip()})[0].image == str(tmp_path / file)


def test_an_image_outside_the_pack_is_never_read(load, art, tmp_path):
    art.write(tmp_path, {"secret.png": art.strip()})
    for image in ("../../secret.png", str(tmp_path / "secret.png")):
        library = load('[enemy.moth]\nsprite = "moth.json"', {"moth.json": art.export(image=image)})
        assert "put 'secret.png' beside it" in str(library.faults[0])


def test_tags_that_count_frames_left_out_of_the_export_are_told(read, art):
    with pytest.raises(FileError, match=r"'fly' ends at frame 6.*only 5.*left out of the export"):
        read(art.export(("fly", 2, 5), count=5))
    data = art.export(("fly", 2, 3))
    del data["frames"][1]
    assert "Frame 2 was left out of the export" in read(data)[1][0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda it: it.pop("frames"), "not the JSON data of an Aseprite export"),
        (lambda it: it.update(frames=[]), "It has 0 frames"),
        (lambda it: it.update(frames=it["frames"] * 200), "from 1 to 1,024"),
        (lambda it: it["frames"][1]["frame"].update(x=44), "Frame 2 lies outside moth.png"),
        (lambda it: it["frames"][0]["frame"].update(w="8"), "'frame.w' of frame 1"),
        (lambda it: it["frames"][0].update(rotated=True), "Frame 1 is rotated"),
        (lambda it: it["meta"]["frameTags"][0].update(direction="up"), "direction of the tag"),
    ],
)
def test_a_bad_export_is_refused_by_its_cause(read, art, change, message):
    data = art.export(("fly", 0, 2))
    change(data)
    with pytest.raises(FileError, match=message):
        read(data)


def test_no_damage_to_an_export_gets_past_the_reader(read, art):
    dice, whole, refused = random.Random(1), art.export(("fly", 0, 1, {"repeat": "2"}), count=2), 0
    files = {"art/moth.png": art.strip()}
    nonsense = [None, True, -1, 0.5, 10**30, float("nan"), float("inf"), "", "\0.png", [], [1], {}]
    for _ in range(150):
        data = place = copy.deepcopy(whole)
        while True:
            key = dice.choice(list(place) if isinstance(place, dict) else range(len(place)))
            if not isinstance(place[key], dict | list) or dice.random() < 0.2:
                break
            place = place[key]
        place[key] = dice.choice(nonsense)
        try:
            sheet, _ = read(data, files)
            assert all(0 < it.seconds <= 100 for it in sheet.frames) and min(sheet.canvas) > 0
        except FileError:
            refused += 1
    assert refused > 25
    for text in ("", "{", "[" * 100_000, "9" * 5000):
        with pytest.raises(FileError):
            read(text)


GRID = """
[enemy.moth]
sprite = "moth.png"
frames = { columns = 3, rows = 2, seconds = 0.2, animations.Move = { first = 2, last = 5 } }
"""


def test_a_grid_is_cut_and_handed_down_until_a_child_ends_it(load, art):
    children = """
    [enemy.red]
    extends = "moth"
    sprite = "red.png"
    frames.seconds = { multiply = 2 }
    [enemy.plain]
    extends = "moth"
    frames = { set = {} }
    """
    library = load(GRID + children, dict.fromkeys(("moth.png", "red.png"), art.strip(rows=2)))
    moth, red, plain = (
        library.blueprint.content[f"demo:{it}"].provenance.sheet for it in ("moth", "red", "plain")
    )
    assert moth.frames[4] == Frame(8, 8, 8, 8, seconds=0.2) and moth.tags == (("move", Tag(1, 4)),)
    assert red.image.endswith("red.png") and red.frames[4] == Frame(8, 8, 8, 8, seconds=0.4)
    assert plain is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("columns = 3", "columns = 5", "moth.png is 24 pixels wide, which is not 5 equal columns"),
        ("last = 5", "last = 7", "It ends at frame 7, but there are only 6"),
        ("moth.png", "moth.aseprite", "use Export Sprite Sheet"),
    ],
)
def test_a_bad_grid_is_refused_at_its_line(load, art, old, new, message):
    (fault,) = load(GRID.replace(old, new), {"moth.png": art.strip(rows=2)}).faults
    assert message in fault.message and fault.line in (2, 3)
