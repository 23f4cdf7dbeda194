"""A map's picture is the one that Tiled shows, at any scale."""

import itertools

import numpy as np
import pygame
import pytest

from prismcade.core.shell.paint import DrawList, Painter, Sprites
from prismcade.core.shell.paint.software import Software
from prismcade.core.shell.snapshot import Snapshot
from prismcade.core.shell.stage.scenery import Scenery
from prismcade.core.sim.model.tilemap import FLIP_DIAGONAL, FLIP_X, FLIP_Y

RED, GREEN, BLUE, YELLOW = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]


@pytest.fixture
def show(play):
    """Gives the pixels of a map's layers, by x and y."""

    def show(*layers, size=(128, 128), scale=1, origin=(0, 0), seconds=0, **more):
        run, sprites = play(play.tiled.map(*layers, **more)), Sprites(pytest.fail)
        pen = Painter(DrawList(*size), sprites, size[0]).moved(origin, scale)
        scenery = Scenery(run, run.mode.provenance.map)
        scenery.look(pen)
        scenery.draw(pen, seconds, above=False)
        show.frame = pen.frame
        return pygame.surfarray.array3d(Software(sprites.cache).picture(pen.frame))

    return show


@pytest.fixture
def tiled(play):
    return play.tiled


@pytest.fixture
def noise(tiled):
    """A picture of 600 by 320 in which no flip or shift goes unnoticed."""
    colors = np.random.default_rng(0).integers(1, 5, (600, 320, 3)) * 60
    pygame.image.save(pygame.surfarray.make_surface(colors), tiled.folder / "noise.png")
    return colors


@pytest.mark.parametrize("size", [(32, 32), (600, 320)])
def test_every_flip_of_a_tile_stands_on_its_cell_s_bottom_left(show, tiled, noise, size):
    tileset = tiled.tileset(image="noise.png", tilewidth=size[0], tileheight=size[1])
    for diagonal, across, down in itertools.product((0, FLIP_DIAGONAL), (0, FLIP_X), (0, FLIP_Y)):
        tile = noise[: size[0], : size[1]]
        tile = tile.transpose(1, 0, 2) if diagonal else tile
        tile = tile[:: -1 if across else 1, :: -1 if down else 1]
        layer = tiled.layer([[1 | diagonal | across | down]])
        view = tile.shape[:2]
        seen = show(layer, tilesets=[tileset], size=view, origin=(0, 32 - view[1]))
        assert (seen == tile).all()


@pytest.mark.parametrize("angle", [0, 90, 180, 30])
def test_a_tile_object_s_picture_lies_on_its_wall(show, play, tiled, angle):
    shape = {"gid": 2 | FLIP_Y, "x": 64, "y": 64, "width": 48, "height": 24, "rotation": angle}
    drawn = show(tiled.objects(shape))[2::4, 2::4, 1] > 0
    walls = tiled.read(tiled.map(tiled.objects(shape))).walls.T
    walls = np.kron(walls, np.ones((32 // len(walls),) * 2)) > 0
    assert drawn.sum() > 60 and (drawn != walls).sum() <= (8 if angle % 90 else 0)


@pytest.mark.parametrize("scale", [0.37, 0.625, 1, 1.0672, 1.5, 2.37])
def test_no_scale_shows_a_seam_or_blurs_pixel_art(show, tiled, scale):
    tiled.picture("art.png", [["#ff0000", "#0000ff"] * 8, ["#0000ff", "#ff0000"] * 8] * 8, 2)
    tilesets = [tiled.tileset(image="art.png")]
    tiles = tiled.layer(np.full((30, 30), 1 | FLIP_DIAGONAL), offsetx=0.3)
    image = {"type": "imagelayer", "image": "art.png", "repeatx": True, "repeaty": True}
    for layer in (tiles, image):
        view = {"scale": scale, "origin": (10.4, 77.77), "size": (250, 200)}
        seen = show(layer, tilesets=tilesets, width=30, height=30, **view).astype(int)
        assert (seen.sum(axis=2) > 240).all()
        assert scale < 1 or set(np.unique(seen)) == {0, 255}


def test_a_frame_holds_only_what_is_in_view(show, tiled):
    big = tiled.layer(np.ones((300, 300), int))
    objects = tiled.objects(*({"gid": 1, "x": 32 * it, "y": 5056} for it in range(300)))
    show(big, objects, width=300, height=300, origin=(5000, 5000))
    assert [len(it.poses) for it in show.frame.items] == [25, 5]


def test_offset_tint_opacity_and_parallax(show, tiled):
    layer = tiled.layer([[4]], offsetx=10, offsety=20, tintcolor="#ff8000", opacity=0.5)
    seen = show(layer)
    assert np.abs(seen[10, 20] - np.array([128, 64, 0])).max() <= 2 and not seen[9, 19].any()
    assert not show(layer | {"visible": False}).any()
    # At half speed, a view whose middle is 64 past the origin has left it 32 behind.
    seen = show(tiled.layer([[1]], parallaxx=0.5), parallaxoriginx=20, origin=(20, 0))
    assert seen[:, 0, 0].nonzero()[0][[0, -1]].tolist() == [12, 43]


def test_animation_transparent_colour_and_the_order_of_objects(show, tiled):
    frames = [{"tileid": 1, "duration": 100}, {"tileid": 2, "duration": 300}]
    tilesets = [tiled.tileset(tiles=[{"id": 0, "animation": frames}], transparentcolor="#ffff00")]
    layers = tiled.layer([[2, 2]]), tiled.layer([[1, 4]])
    for seconds, color in ((0.05, GREEN), (0.11, BLUE), (0.39, BLUE), (0.41, GREEN)):
        seen = show(*layers, tilesets=tilesets, seconds=seconds)
        assert [seen[5, 5].tolist(), seen[40, 5].tolist()] == [color, GREEN]
    objects = [{"gid": 1, "y": 40}, {"gid": 4, "y": 32}, {"gid": 3, "y": 44, "type": "coin"}]
    assert show(tiled.objects(*objects))[5, 20].tolist() == RED
    assert show(tiled.objects(*objects, draworder="index"))[5, 20].tolist() == YELLOW


def test_an_svg_sheet_bleeds_nothing_into_its_tiles(show, tiled):
    halves = '<path d="M0 0H32V32H0Z" fill="red"/><path d="M32 0H64V32H32Z" fill="blue"/>'
    tiled.write("set.svg", f'<svg width="64" height="32">{halves}</svg>')
    tilesets = [tiled.tileset(image="set.svg", imagewidth=64, imageheight=32, tiles=[])]
    seen = show(tiled.layer(np.ones((4, 4), int)), tilesets=tilesets, scale=1.37)
    assert (np.abs(seen - np.array(RED)) <= 1).all()


def test_a_layer_above_hides_the_player_and_the_map_s_colour_is_the_floor(play, tiled):
    above = [{"name": "above", "value": True}]
    for properties, hidden in (([], False), (above, True)):
        layer = tiled.layer(np.full((4, 4), 4), properties=properties)
        frame = Snapshot().frame(play(tiled.map(layer, backgroundcolor="#0000ff")))
        assert (list(frame.get_at((640, 360)))[:3] == YELLOW) == hidden
        assert list(frame.get_at((300, 360)))[:3] == BLUE


def test_a_map_that_paints_too_much_is_named_and_left_out(play, tiled):
    tiled.picture("dot.png", [["#ff0000"]], 1)
    dots = {"type": "imagelayer", "image": "dot.png", "repeatx": True, "repeaty": True}
    (snapshot := Snapshot()).frame(play(tiled.map(dots)))
    assert [it[:45] for it in snapshot.problems] == [
        "demo:maze/map: It is not drawn, since it pain"
    ]
