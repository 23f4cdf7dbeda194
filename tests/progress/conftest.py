import shutil

import attrs
import pytest

from prismcade import testing
from prismcade.core.commands import common

#: A game that pays 60 gold a second, and is won after four.
FAIR = """
[mode.fair]
game = "The Fair"
default = true
actions.move = { type = "stick", bind = ["w a s d"] }
walk = true
gold = { per_minute = 3600, victory = 1000 }

[mode.night]
extends = "fair"
locked_by = "stayer"

[character.ann]
appears = { mode = "fair" }
speed = 100

[item.balloon]
description = "It floats."
appears = { mode = "fair" }

[enemy.clown]
appears = { mode = "fair" }
locked_by = "stayer"

[achievement.stayer]
description = "Stay for three seconds."
appears = { mode = "fair" }
gold = 7
when = { figure = "time", at_least = 3 }

[upgrade.legs]
appears = { mode = "fair" }
price = 50
price_per_rank = 10
max_rank = 2
boost.percent = { speed = 10 }
"""
#: It hands out a gift at the start, and keeps counters of each kind.
LUA = """
local saved = game.saved
game.on("start", function()
  saved.starts = (saved.starts or 0) + 1
  game.player:give("balloon")
  game.run(nil, function() game.wait(4) game.win() end)
end)
game.on("tick", function()
  saved.ticks = (saved.ticks or 0) + 1
  game.score = game.score + game.random(0, game.player.speed) + game.player.gear[1].rank
end)
game.on("end", function()
  saved.left = game.outcome == "timeout" or nil
  saved.highest = saved.highest or {}
  saved.highest.tick = math.max(saved.highest.tick or 0, game.tick)
end)
"""


_loaded = {}


@pytest.fixture(autouse=True)
def load_once(monkeypatch, tmp_path_factory):
    """Packs with the same files share a library. It is made of copies, as tests edit theirs."""

    def load(chosen, real=common.load_library):
        files = (it for pack in chosen.mods for it in sorted(pack.rglob("*.*")))
        key = chosen.disabled, chosen.plugins, *((it.name, it.read_bytes()) for it in files)
        if key not in _loaded:
            folder = tmp_path_factory.mktemp("packs")
            copies = tuple(shutil.copytree(it, folder / it.name) for it in chosen.mods)
            _loaded[key] = real(attrs.evolve(chosen, mods=copies))
        return _loaded[key]

    for module in (common, testing):
        monkeypatch.setattr(module, "load_library", load)


@pytest.fixture
def fair(make_pack):
    return make_pack(FAIR, id="fair", main=LUA)


@pytest.fixture
def at_fair(cli, fair):
    """Runs a command with the pack, and gives its JSON."""

    def call(*words):
        done = cli(*words, "--mod", fair.root, "--json")
        assert done.status == 0, done.err
        return done.json

    return call
