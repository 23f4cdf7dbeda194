from typing import NamedTuple

import pytest

from prismcade import hookimpl
from prismcade.testing import Arena


class Hit(NamedTuple):
    time: float
    source: str
    target: object
    amount: float


class Field(Arena):
    """Geo War with a record of every attack, where ids need no namespace."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.attacks = []
        self.listen(self)

    @hookimpl(trylast=True)
    def attack(self, world, event):
        source = event.source.content.id.partition(":")[2] if event.source else ""
        self.attacks.append(Hit(world.time, source, event.target, event.amount))

    def hits(self, source="", on=None):
        """The attacks on an entity, by default the player."""
        target = on or self.player
        return [it for it in self.attacks if it.target is target and source in ("", it.source)]

    def post(self, dx, dy=0):
        """A target that neither moves, bites nor dies."""
        return self.spawn("zombie", dx, dy, speed=0, damage=0, max_health=1e5, mass=1e6)

    def kill(self, *victims):
        for victim in victims:
            victim.health = 0
        self.step()

    def level_up(self):
        self.player["experience"] = self.player["experience_needed"]
        self.step()
        return self.world.prompt

    def ranks(self):
        return {gear.content.id.partition(":")[2]: gear.rank for gear in self.player.gear}


@pytest.fixture
def field():
    """Makes a field with no waves and no obstacles unless `keep` names them, and no weapon."""

    def make(character="knight", mode="geowar", keep=(), armed=False, give=None, **options):
        without = [verb for verb in ("waves", "scatter") if verb not in keep]
        arena = Field(mode, character=character, without=without, **options)
        if not armed:
            for gear in arena.player.gear:
                gear.remove()
            arena.step()
        for id, rank in (give or {}).items():
            arena.player.give(id, rank)
        return arena

    return make


@pytest.fixture
def plugin(tmp_path):
    """Writes an outside plugin called `guest`, and gives its path."""

    def write(toml="", python=""):
        (tmp_path / "guest.toml").write_text(toml)
        (tmp_path / "guest.py").write_text("from prismcade import *\n" + python)
        return tmp_path / "guest.py"

    return write
