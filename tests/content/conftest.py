"""A small game with kinds and verbs of its own, loaded from real files."""

import textwrap
from typing import Annotated, Literal

import attrs
import pytest

from prismcade.core.content.catalog import load_catalog
from prismcade.core.content.source import Source
from prismcade.core.sim.model.definitions import Body, Content, Crowd, Mode, Verb
from prismcade.core.sim.model.values import Ref, Seconds


@attrs.frozen(kw_only=True, eq=False)
class Enemy(Body):
    pass


@attrs.frozen(kw_only=True, eq=False)
class Boss(Enemy):
    phases: int = 1
    arena: Crowd | None = None


@attrs.frozen(kw_only=True, eq=False)
class Level(Content):
    waves: int


@attrs.frozen(kw_only=True)
class Chase(Verb):
    turn: float = 1
    target: Literal["player", "nearest"] = "player"


@attrs.frozen(kw_only=True)
class Summon(Verb):
    minion: Annotated[str, Ref("enemy")]
    every: Seconds | tuple[Seconds, ...] = 1


@attrs.frozen(kw_only=True)
class Orbit(Verb):
    near: float = 1
    far: float = 10
    add: float = 0

    def __attrs_post_init__(self):
        if self.near > self.far:
            raise ValueError("near must not be beyond far")


GAME = """
[mode.arena]
[enemy.zombie]
health = 40
speed = 10
tags = ["undead"]
appears = { mode = "game", after = 5 }
fields.power = 2
chase.turn = 3
[enemy.bat]
health = 4
orbit.near = 2
[enemy.small_bat]
extends = "bat"
orbit.far = 5
[boss.lich]
health = 100
tags = "undead"
[[boss.lich.summon]]
minion = "zombie"
[[boss.lich.summon]]
minion = "bat"
every = [4, 2]
"""


@pytest.fixture(scope="session")
def load_from():
    def load_from(folder, *, disabled=(), **packs):
        """Each pack is its TOML text, or that with a dict of further facts about its source."""
        sources = []
        for name, pack in {"game": GAME, **packs}.items():
            text, facts = (pack, {}) if isinstance(pack, str) else pack
            file = folder / name / "content.toml"
            file.parent.mkdir(exist_ok=True)
            file.write_text(textwrap.dedent(text), encoding="utf-8")
            stock = name == "game"
            facts = {"stock": stock, "trusted": stock, "pack": not stock, **facts}
            sources.append(Source(name=name, root=file.parent, files=(file,), **facts))
        return load_catalog(
            sources,
            kinds={"mode": Mode, "enemy": Enemy, "boss": Boss, "maps:level": Level},
            verbs={"chase": Chase, "summon": Summon, "orbit": Orbit, "maps:chase": Orbit},
            fields=["power", "maps:height"],
            disabled=disabled,
        )

    return load_from


@pytest.fixture
def attempt(load_from, tmp_path):
    return lambda **packs: load_from(tmp_path, **packs)


@pytest.fixture
def load(attempt):
    def load(**packs):
        catalog = attempt(**packs)
        assert catalog.faults == []
        return catalog

    return load
