"""Several players in one run."""

import pytest

from prismcade import hookimpl
from prismcade.core.errors import UsageError
from prismcade.testing import Arena


def test_each_moves_by_their_own_actions():
    arena = Arena(players=3)
    starts = [(it.x, it.y) for it in arena.world.players]
    arena.step(60, move=(0, 1), **{"move@3": (1, 0)})
    moves = [(it.x - x, it.y - y) for it, (x, y) in zip(arena.world.players, starts, strict=True)]
    assert moves == [pytest.approx(it) for it in [(0, 150), (0, 0), (150, 0)]]
    with pytest.raises(ValueError, match="no action 'move@4'"):
        arena.step(**{"move@4": (1, 0)})


def test_the_run_goes_on_against_the_others_until_the_last_one_falls(lab):
    arena = lab(players=2)
    world, (first, second) = arena.world, arena.world.players
    biter = arena.spawn("lab:biter", -200, 0)
    assert biter.nearest_foe() is first is world.player
    world.hurt(first, 1e6)
    arena.step(**{"move@2": (0, 1)})
    assert (arena.over, world.players, world.player) == (False, [second], second)
    assert biter.nearest_foe() is second and world.input.vector("move") == (0, 1)
    biter.damage = 1e6
    arena.step(seconds=10)
    assert (world.outcome, arena.result()["cause"]) == ("lost", "Defeated by Biter")
    assert (world.players, world.player) == ([], first)


def test_a_pickup_flies_to_the_nearest_and_is_taken_once(lab):
    arena, takers = lab(players=2), []
    first, second = arena.world.players
    first.pickup_range = second.pickup_range = 400
    arena.listen(
        type("Ears", (), {"pickup": hookimpl(lambda _, event: takers.append(event.collector))})()
    )
    arena.spawn("lab:coin", 200, 0)
    arena.step(seconds=2)
    arena.spawn("lab:coin", 25, 0, radius=99)
    arena.step()
    assert takers == [second, first] and arena.world.score == 14


def test_each_has_a_character_and_is_held_to_the_modes_caps():
    arena = Arena("geowar", players=2, character="mage, archer", give={"shield": 2})
    for player, id in zip(arena.world.players, ("geowar:mage", "geowar:archer"), strict=True):
        player.speed = 9999
        assert (player.content.id, player.speed, len(player.gear)) == (id, 750, 2)
    with pytest.raises(UsageError, match="one for each player"):
        Arena("geowar", players=3, character="mage,archer")
    with pytest.raises(UsageError, match="1 to 4 players"):
        Arena("geowar", players=5)


def test_lua_follows_the_first_who_stands(tmp_path):
    (tmp_path / "mod.toml").write_text('id = "watch"\nversion = "1.0"\napi = 1')
    (tmp_path / "main.lua").write_text("""
        game.on("tick", function()
          local last = game.players[#game.players]
          print(#game.players, game.player == last, game.input:vector("move"))
          print(game.input_of(last):vector("move"))
        end)
    """)
    arena = Arena(mods=[tmp_path], players=2)
    arena.step(**{"move@2": (1, 0)})
    arena.player.remove()
    arena.step(**{"move@2": (1, 0)})
    lines = [line.split() for line in arena.result()["log"]]
    moving = ["1.0", "0.0"]
    assert lines == [["2", "false", "0.0", "0.0"], moving, ["1", "true", *moving], moving]


@pytest.mark.parametrize("game", ["geowar", "neo", "runner"])
def test_bots_fill_every_seat_and_the_replay_verifies(cli, tmp_path, game):
    file = tmp_path / "two.replay"
    result = cli("sim", game, "--players", 2, "--seconds", 8, "--record", file, "--json").json
    assert result["spawned"][result["character"]] == 2 and not result["faults"]
    assert "Verified" in cli("replay", file, "--verify").out
