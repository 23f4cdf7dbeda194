"""Tiled's files, as it and people save them."""

import base64
import codecs
import gzip
import zlib

import numpy as np
import pytest

from prismcade.core.content.files import FileError
from prismcade.core.content.tiled import files
from prismcade.core.sim.model.tilemap import FLIP_DIAGONAL, FLIP_X, FLIP_Y, Look

CELLS = np.array([[1, 2 | FLIP_X, 0], [3, 1, 2 | FLIP_DIAGONAL]], "<u4")
RAW, CSV = CELLS.tobytes(), ",".join(map(str, CELLS.ravel()))
TSX = """<tileset name="set" tilewidth="32" tileheight="32"><image source="../tiles.png"/>
<tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
<tile id="2"><properties><property name="solid" type="bool" value="false"/></properties></tile>
<tile id="3" class="coin"><animation><frame tileid="0" duration="100"/>
<frame tileid="3" duration="50"/></animation></tile></tileset>"""


def packed(data):
    return base64.b64encode(data).decode()


def tmx(tiled, inside, head='orientation="orthogonal"', before=""):
    (tiled.folder / "sets").mkdir(exist_ok=True)
    tiled.write("sets/set.tsx", TSX)
    sizes = 'width="3" height="2" tilewidth="32" tileheight="32"'
    tileset = '<tileset firstgid="1" source="Sets\\set.tsx"/>'
    return f'<?xml version="1.0"?>\n{before}<map {head} {sizes}>\n{tileset}{inside}</map>'


def layer(data, how='encoding="csv"'):
    return f'<layer name="Floor" width="3" height="2"><data {how}>\n {data}\n</data></layer>'


def drawing(map):
    return " ".join("".join(".~?#"[it] for it in line) for line in map.walls)


def extent(map):
    """The box round all walls, in pixels."""
    (lines, columns), size = map.walls.nonzero(), map.size[0] / map.walls.shape[1]
    return [it * size for it in (columns.min(), lines.min(), columns.max() + 1, lines.max() + 1)]


@pytest.mark.parametrize(
    ("data", "how"),
    [
        (CSV, 'encoding="csv"'),
        (packed(RAW), 'encoding="base64"'),
        (packed(zlib.compress(RAW)), 'encoding="base64" compression="zlib"'),
        (packed(gzip.compress(RAW, mtime=0)), 'encoding="base64" compression="gzip"'),
        ("".join(f'<tile gid="{it}"/>' if it else "<tile/>" for it in CELLS.ravel()), ""),
    ],
    ids=["csv", "base64", "zlib", "gzip", "xml"],
)
def test_every_encoding(tiled, data, how):
    old = '<!DOCTYPE map SYSTEM "map.dtd">'
    map = tiled.read(tmx(tiled, layer(data, how), before=old), "map.tmx")
    assert (map.layers[0].cells == CELLS).all() and map.size == (96, 64)
    assert drawing(map) == ".#. ..#"


def test_json_with_a_tileset_of_either_format(tiled):
    tmx(tiled, "")
    tiled.write("set.tsj", tiled.tileset(tiles=[{"id": 1, "properties": tiled.solid}]))
    packing = {"encoding": "base64", "compression": "zlib", "data": packed(zlib.compress(RAW))}
    for source, more in (("set.tsj", {}), ("sets/set.tsx", packing)):
        tilesets = [{"firstgid": 1, "source": source}]
        data = tiled.map(tiled.layer(CELLS, **more), tilesets=tilesets, width=3, height=2)
        assert drawing(tiled.read(data)) == ".#. ..#"


@pytest.mark.parametrize("saved", [codecs.BOM_UTF8, "utf-16"], ids=["mark", "utf-16"])
def test_it_reads_the_same_as_windows_saves_it(tiled, saved):
    text = tmx(tiled, layer(CSV))
    clean = tiled.read(text, "map.tmx")
    text = text.replace("\n", "\r\n")
    data = saved + text.encode() if isinstance(saved, bytes) else text.encode(saved)
    (tiled.folder / "maze.tmx").write_bytes(data)
    tiled.write("all.toml", '[mode.maze]\nmap = "Maze.TMX"')
    assert tiled.library().catalog.content["demo:maze"].provenance.map.digest == clean.digest


def test_an_infinite_map_ends_where_its_tiles_do(tiled):
    chunks = '<chunk x="-4" y="-2" width="2" height="2">0,0,0,2</chunk>'
    chunks += '<chunk x="0" y="0" width="2" height="2">1,0,0,0</chunk>'
    start = '<objectgroup><object type="player" x="-16" y="0"><point/></object></objectgroup>'
    text = tmx(tiled, layer(chunks) + start, 'orientation="orthogonal" infinite="1"')
    map = tiled.read(text, "map.tmx")
    assert drawing(map) == "#... ...." and map.markers[0][:4] == ("player", "", 80, 32)


def test_groups_hand_down_their_looks_and_what_is_hidden_is_still_wall(tiled):
    look = {"offsetx": 32, "opacity": 0.5, "tintcolor": "#ff8000", "parallaxy": 0.5}
    shown = tiled.layer([[1]], **look)
    hidden = {"type": "group", "visible": False, "properties": tiled.solid, "offsety": 32}
    group = {"type": "group", "layers": [shown, hidden | {"layers": [tiled.layer([[4]])]}], **look}
    map = tiled.read(tiled.map(group, width=2, height=2))
    tint = pytest.approx((1, 0.252, 0, 0.25), abs=1e-3)
    assert [it.look for it in map.layers] == [Look(64, 0, tint, (1, 0.25))]
    assert drawing(map) == ".. .#"


def test_margins_spacing_collections_and_animations(tiled):
    sheet = tiled.tileset(
        tilewidth=10, tileheight=8, margin=2, spacing=3, transparentcolor="#F0F0F0"
    )
    part = {"id": 7, "image": "tiles.png", "x": 32, "width": 64, "height": 20}
    tilesets = [sheet, {"firstgid": 100, "tiles": [part]}]
    tiles = tiled.read(tiled.map(tiled.layer([[11, 107]]), tilesets=tilesets)).tiles
    assert tiles[11].frames[0][0][2:] == ((15, 13, 10, 8), "#f0f0f0")
    assert tiles[107].frames[0][0].part == (32, 0, 64, 20)
    frames = tiled.read(tmx(tiled, layer("4,0,0,0,0,0")), "map.tmx").tiles[4].frames
    assert [(picture.part[0], time) for picture, time in frames] == [(0, 100), (96, 50)]


@pytest.mark.parametrize(
    ("flips", "box"), [(0, [32, 64, 96, 96]), (FLIP_DIAGONAL | FLIP_X, [32, 32, 64, 96])]
)
def test_an_oversized_tile_stands_on_its_cell_s_bottom_left(tiled, flips, box):
    tiles = tiled.layer([[0, 0], [0, 0], [0, 2 | flips]])
    assert extent(tiled.read(tiled.map(tiles, tilesets=[tiled.tileset(tilewidth=64)]))) == box


@pytest.mark.parametrize(
    ("flips", "box"),
    [
        (0, [0, 0, 16, 8]),
        (FLIP_X, [16, 0, 32, 8]),
        (FLIP_Y, [0, 24, 16, 32]),
        (FLIP_DIAGONAL, [0, 0, 8, 16]),
        (FLIP_DIAGONAL | FLIP_X, [24, 0, 32, 16]),
        (FLIP_DIAGONAL | FLIP_Y, [0, 16, 8, 32]),
    ],
)
def test_a_collision_shape_flips_with_its_tile(tiled, flips, box):
    shapes = {"objects": [{"x": 0, "y": 0, "width": 16, "height": 8}]}
    tileset = tiled.tileset(tiles=[{"id": 0, "properties": tiled.solid, "objectgroup": shapes}])
    assert extent(tiled.read(tiled.map(tiled.layer([[1 | flips]]), tilesets=[tileset]))) == box


@pytest.mark.parametrize(
    ("shape", "alignment", "box"),
    [
        ({"gid": 2}, "unspecified", [64, 48, 96, 64]),
        ({"gid": 2 | FLIP_X, "rotation": 90}, "unspecified", [64, 64, 80, 96]),
        ({"gid": 2}, "center", [48, 56, 80, 72]),
        ({"gid": 2, "rotation": 180}, "topleft", [32, 48, 64, 64]),
        ({}, "center", [64, 64, 96, 80]),
        ({"ellipse": True}, "center", [64, 64, 96, 80]),
        ({"rotation": -90}, "center", [64, 32, 80, 64]),
    ],
)
def test_an_object_is_wall_where_tiled_shows_it(tiled, shape, alignment, box):
    shape = {"name": "it", "x": 64, "y": 64, "width": 32, "height": 16, **shape}
    objects = tiled.objects(shape, properties=tiled.solid)
    map = tiled.read(tiled.map(objects, tilesets=[tiled.tileset(objectalignment=alignment)]))
    assert extent(map) == box
    assert map.markers[0][2:4] == pytest.approx(((box[0] + box[2]) / 2, (box[1] + box[3]) / 2))


def test_a_solid_line_seals_however_thin(play):
    line = {"polyline": [{"x": 0, "y": 90}, {"x": 33, "y": 70}, {"x": 128, "y": 101}]}
    world = play("@... .... .... ....", line | {"properties": play.tiled.solid}).world
    assert not any(world.line_of_sight(x, 10, 128 - x, 120) for x in range(1, 128))


def test_templates_and_tiles_give_objects_their_class_and_numbers(tiled):
    value = '<properties><property name="value" type="int" value="{}"/></properties>'
    objects = '<object template="sets/coin.tx" x="0" y="32"/>'
    objects += (
        f'<object template="sets/coin.tx" class="gem" x="32" y="32">{value.format(9)}</object>'
    )
    text = tmx(tiled, f"<objectgroup>{objects}</objectgroup>")
    base = f'<object gid="8" width="32" height="32">{value.format(5)}</object>'
    tileset = '<tileset firstgid="5" source="set.tsx"/>'
    tiled.write("sets/coin.tx", f"<template>{tileset}{base}</template>")
    assert tiled.read(text, "map.tmx").markers == (
        ("coin", "", 16, 16, (("value", 5),)),
        ("gem", "", 48, 16, (("value", 9),)),
    )


BOMB = packed(zlib.compress(bytes(20_000_000)))


@pytest.mark.parametrize(
    ("inside", "options", "said"),
    [
        ("", {"head": 'orientation="isometric"'}, "'isometric'. Only orthogonal"),
        (layer("AAAA", 'encoding="base64" compression="zstd"'), {}, "'zstd' is not supported"),
        (layer(BOMB, 'encoding="base64" compression="zlib"'), {}, "but there are more"),
        (layer("1,2"), {}, "In 'Floor': 3 x 2 takes 6 tiles, but there are only 2"),
        (layer("1,2,x,4,5,6"), {}, "damaged"),
        (layer("1,2,3,4,5,6"), {}, "tile 4, which this tileset does not have"),
        ('<layer width="99999" height="99999"/>', {}, "over the limit of 1,048,576"),
        ("<layer>", {}, "not valid XML"),
        ("<group>" * 100, {}, "nested over the limit"),
        ("<objectgroup/>" * 300, {}, "over the limit of 256 layers"),
        ("&a;", {"before": '<!DOCTYPE map [<!ENTITY a "b">]>'}, "XML entities"),
        ('<objectgroup><object x="nan"/></objectgroup>', {}, "'x' must be a number"),
        ('<tileset firstgid="9" source="../../set.tsx"/>', {}, "leaves the pack"),
        ('<imagelayer><image source="C:/art/sky.png"/></imagelayer>', {}, "leaves the pack"),
        ('<objectgroup><object template="/a.tx"/></objectgroup>', {}, "leaves the pack"),
        ('<imagelayer><image source="tile.png"/></imagelayer>', {}, "Did you mean"),
        ('<imagelayer><image source="all.toml"/></imagelayer>', {}, "must be a PNG or SVG"),
    ],
    ids=lambda it: str(it)[:20],
)
def test_refusals_name_the_cause(tiled, inside, options, said):
    with pytest.raises(FileError, match=said):
        tiled.read(tmx(tiled, inside, **options), "map.tmx")


def test_the_work_of_a_pack_s_maps_is_bounded(tiled, monkeypatch):
    monkeypatch.setattr(files, "MOST_WORK", 3_000_000)
    with pytest.raises(FileError, match="cells of work"):
        tiled.read(tiled.map(*[tiled.layer([[1]])] * 4, width=1000, height=1000))


def test_no_wrong_value_gives_a_traceback(tiled):
    shape = {"gid": 2, "x": 1, "y": 40, "width": 5, "type": "a", "properties": tiled.solid}
    line = {"polygon": [{"x": 0, "y": 0}, {"x": 9, "y": 50}], "properties": tiled.solid}
    image = {"type": "imagelayer", "image": "tiles.png", "tintcolor": "#ffffff"}
    data = tiled.map(tiled.layer([[1, 2]], offsetx=0), tiled.objects(shape, line), image)

    def places(value):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key]) if isinstance(value[key], dict | list) else ()

    outcomes, wrong = set(), [None, -1, 1e7, 10**30, "", "\0", [[]], {"a": 1}]
    for turn, (holder, key) in enumerate(list(places(data))):
        right = holder[key]
        for holder[key] in wrong[turn % 2 :: 2]:
            try:
                outcomes.add(type(tiled.read(data)))
            except FileError:
                outcomes.add(FileError)
        holder[key] = right
    assert len(outcomes) == 2
