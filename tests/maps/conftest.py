import functools
import json

import attrs
import numpy as np
import pygame
import pytest

from prismcade.core.content.source import Source
from prismcade.core.content.tiled.maps import reader
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.tilemap import MapFile
from prismcade.core.sim.run import Run

CONTENT = """
[mode.maze]
map = "maze.tmj"
actions.move = { type = "stick" }
walk = true

[character.hero]
appears = { mode = "maze" }
health = 1000
speed = 150
fields = { armor = 1 }

[enemy.chaser]
speed = 180
damage = 0
chase = true

[enemy.ghost]
extends = "chaser"
phasing = true

[enemy.post]
speed = 0
damage = 0
health = 100

[enemy.ball]
damage = 0
bounce = true

[projectile.dart]
team = "player"
radius = 2
damage = 10

[pickup.coin]
give_score = true
"""
SOLID = [{"name": "solid", "type": "bool", "value": True}]
COLORS = ("#ff0000", "#00ff00", "#0000ff", "#ffff00")


class Tiled:
    """Writes Tiled's files into a pack. Of its four tiles, 2 is a wall and 3 a low one."""

    solid = SOLID

    def __init__(self, root):
        self.root, self.folder = root, root / "content"
        self.folder.mkdir(parents=True)
        (root / "mod.toml").write_text('id = "demo"\nversion = "1.0"\napi = 1\n')
        self.write("all.toml", CONTENT)
        self.picture("tiles.png", [COLORS], 32)
        self.write("maze.tmj", self.drawn("....\n.@..\n...."))

    def picture(self, name, lines, size):
        surface = pygame.Surface((len(lines[0]) * size, len(lines) * size))
        for y, line in enumerate(lines):
            for x, color in enumerate(line):
                surface.fill(color, (x * size, y * size, size, size))
        pygame.image.save(surface, self.folder / name)

    def write(self, name, data):
        (self.folder / name).write_text(data if isinstance(data, str) else json.dumps(data))
        return self.folder / name

    def tileset(self, **more):
        low = [*SOLID, {"name": "low", "type": "bool", "value": True}]
        tiles = [{"id": 1, "properties": SOLID}, {"id": 2, "properties": low}]
        sizes = {"tilewidth": 32, "tileheight": 32}
        return {"firstgid": 1, "image": "tiles.png", "tiles": tiles, **sizes, **more}

    def layer(self, cells, **more):
        height, width = np.shape(cells)
        data = np.ravel(cells).tolist()
        return {"type": "tilelayer", "width": width, "height": height, "data": data, **more}

    def objects(self, *objects, **more):
        return {"type": "objectgroup", "objects": list(objects), **more}

    def map(self, *layers, **more):
        sizes = {"width": 4, "height": 4, "tilewidth": 32, "tileheight": 32}
        usual = {"orientation": "orthogonal", "tilesets": [self.tileset()], **sizes}
        return {**usual, "layers": list(layers), **more}

    def drawn(self, text, *objects):
        """# is wall, ~ is low wall and @ is a start."""
        lines = text.split()
        cells = [[{"#": 2, "~": 3}.get(it, 1) for it in line] for line in lines]
        starts = [
            {"type": "player", "x": x * 32 + 16, "y": y * 32 + 16}
            for y, line in enumerate(lines)
            for x, it in enumerate(line)
            if it == "@"
        ]
        layers = self.layer(cells), self.objects(*starts, *objects)
        return self.map(*layers, width=len(lines[0]), height=len(lines))

    def read(self, data, name="map.tmj"):
        source = Source(name="demo", root=self.root, pack=True)
        return reader(source)(self.write(name, data))

    def library(self):
        return load_library(Selection(mods=(self.root,), no_mods=True))


@pytest.fixture
def tiled(tmp_path):
    return Tiled(tmp_path / "demo")


@pytest.fixture(scope="session")
def play(tmp_path_factory):
    """Starts a run on a map, given as data or as a drawing. All share one load of the content."""
    tiled = Tiled(tmp_path_factory.mktemp("maps") / "demo")
    blueprint = functools.cache(lambda: tiled.library().blueprint)

    def start(map, *objects, mode="demo:maze", **options):
        map = tiled.read(tiled.drawn(map, *objects) if isinstance(map, str) else map)
        old = blueprint().content[mode]
        file = MapFile("", map.size, map.digest, lambda: map)
        provenance = attrs.evolve(old.provenance, map_file=file)
        new = attrs.evolve(old, width=map.size[0], height=map.size[1], provenance=provenance)
        content = {**blueprint().content, mode: new}
        return Run(attrs.evolve(blueprint(), content=content), Options(mode=mode, **options))

    start.tiled = tiled
    return start
