import itertools
from types import SimpleNamespace

import pytest

from prismcade.core.modding.library import open_mods
from prismcade.core.shell import resume
from prismcade.core.shell.launcher import progress
from prismcade.core.storage.progress import today

FAIR = """
[mode.fair]
game = "The Fair"
default = true
actions.move = { type = "stick", bind = ["w a s d"] }
walk = true
gold = { per_minute = 3600 }
levelling = { first = 1 }

[mode.night]
extends = "fair"
locked_by = "stayer"

[character.ann]
appears = { mode = "fair" }
speed = 100

[item.balloon]
appears = { mode = "fair" }

[achievement.stayer]
description = "Stay for a second."
appears = { mode = "fair" }
when = { figure = "time", at_least = 1 }

[achievement.champion]
appears = { mode = "fair" }
when = { figure = "won" }

[upgrade.legs]
appears = { mode = "fair" }
price = 50
boost = { percent = { speed = 10 }, add = { bonus_cards = 1 } }

[twist.fog]
description = "You see little."
appears = { mode = "fair" }
"""


@pytest.fixture
def visitor(launch, pack, monkeypatch):
    clock = SimpleNamespace(perf_counter=itertools.count(0, 0.002).__next__)
    monkeypatch.setattr(resume, "time", clock)
    monkeypatch.setattr("prismcade.core.shell.launcher.home.HomeScene.update", lambda *_: None)
    open_mods().install(pack("fair", FAIR))
    found = launch()
    found.press("down", "down", "down")
    assert found.home.mode.id == "fair:fair"
    return found


def play(visitor, ticks):
    session = visitor.scene.session
    for tick in range(ticks):
        session.apply({"move": [tick % 2, 1]})
    return session.run


def open_page(visitor, name):
    visitor.open("Progress")
    rows = visitor.scene.menu.rows
    visitor.scene.menu.focus(max(at for at, row in enumerate(rows) if row.label == name))
    visitor.press("enter")


def test_a_locked_mode_opens_and_the_results_tell_of_it(visitor):
    visitor.press("right")
    assert "To open it: Stay for a second." in visitor.read()
    visitor.press("enter")
    assert visitor.screen == "MessageScene"
    visitor.press("enter", "left", "enter")
    play(visitor, 70).world.lose()
    assert "Achievement: Stayer" in visitor.toasts
    play(visitor, 1).stop()
    visitor.wait(1.3)
    assert all(it in visitor.read() for it in ("UNLOCKED Night", "Stayer", "Gold +7"))
    visitor.wait(0.4)
    visitor.press("escape", "right", "enter")
    assert visitor.scene.session.run.mode.id == "fair:night"
    assert "Continue" not in visitor.home.links


def test_gold_buys_upgrades_and_comes_back(visitor):
    visitor.press("enter")
    ticks = play(visitor, 80).tick
    visitor.app.pop()
    open_page(visitor, "Collection")
    assert visitor.labels == ["Characters", "Ann", "Items", "???"]
    visitor.press("escape", "escape")
    open_page(visitor, "Upgrades")
    visitor.press("enter", "enter")
    assert f"{ticks - 50} gold" in visitor.read() and "Rank 1 / 5" in visitor.read()
    visitor.on("Refund all", "enter")
    assert visitor.arcade.progress()["fair"].data["gold"] == ticks


def test_a_run_that_is_left_with_cards_open_is_continued_or_not(visitor, home):
    bought = {"bought": {"fair": {"fair:legs": [0]}}}
    visitor.saves.saved.edit("prismcade", lambda table: table.update(bought), {})
    visitor.press("enter")
    session = visitor.scene.session
    session.apply({"choose": 0})
    run = play(visitor, 100)
    run.stop = lambda stop=run.stop: (left.append(run.state_hash()), stop())
    left = []
    visitor.app.pop()
    (kept,) = home.glob("kept/*.replay")
    before = kept.read_bytes()

    visitor.open("Continue")
    visitor.press("enter")
    assert visitor.screen == "ResumeScene" and "of 0:01" in visitor.read()
    visitor.press("escape")
    assert visitor.screen == "KeptPage" and kept.read_bytes() == before
    visitor.press("enter")
    visitor.wait(0.3)
    resumed = visitor.scene.session.run
    assert resumed.state_hash() == left[0] and resumed.player.gear[0].rank == 1
    visitor.wait(2)
    assert resumed.tick > run.tick

    visitor.scene.restart()
    assert visitor.arcade.progress()["fair"].data["gold"] == resumed.tick and not kept.exists()
    assert visitor.scene.session.run.world.prompt is None
    visitor.wait(0.1)
    cards = visitor.scene.session.run.world.prompt
    visitor.scene.session.recorder._changes += 2
    visitor.app.pop()
    visitor.press("enter")
    visitor.wait(0.1)
    assert cards and visitor.scene.session.prompt.prompt == cards


def test_the_daily_run_keeps_its_seed(visitor):
    visitor.open("Daily run")
    visitor.on("The Fair")
    assert all(it in visitor.read() for it in (today(), "Fog You see little."))
    visitor.press("enter")
    first = visitor.scene.session.run.options
    visitor.scene.restart()
    assert first.daily == today() and visitor.scene.session.run.options.seed == first.seed


def test_the_glimpse_of_a_long_page_has_what_was_earned(visitor, monkeypatch):
    monkeypatch.setattr(progress, "_GLIMPSE", 1)
    visitor.press("enter")
    play(visitor, 70)
    visitor.app.pop()
    visitor.open("Progress")
    drawn = []
    monkeypatch.setattr(progress, "draw_icon", lambda _, __, entry, *at: drawn.append(entry.label))
    rows = visitor.scene.menu.rows
    visitor.scene.menu.focus(max(at for at, row in enumerate(rows) if row.label == "Achievements"))
    visitor.read()
    assert set(drawn) == {"Stayer"}
