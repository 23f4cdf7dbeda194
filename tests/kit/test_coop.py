"""Revival, and keeping to one view."""

import math
from random import Random

import pytest

from prismcade import VIEW, hookimpl
from prismcade.testing import Arena

BOSSES = ["assassin_lord", "death_knight", "demon", "lich", "necromancer", "vampire_lord"]


def geowar(players=2, **options):
    return Arena("geowar", players=players, without=["waves", "scatter"], **options)


def fell(arena, player):
    arena.world.hurt(player, 1e9)
    arena.step()


def held(player):
    return sorted((it.content.id, it.rank) for it in player.gear)


def test_the_fallen_wait_unarmed_and_come_back_with_all_they_had():
    arena, heard = geowar(give={"auto_bow": 3, "speed_boots": 2}), []
    ears = {
        name: hookimpl(specname=f"prismcade:{name}")(lambda _, event, name=name: heard.append(name))
        for name in ("player_down", "player_revived")
    }
    arena.listen(type("Ears", (), ears)())
    world, (one, two) = arena.world, arena.world.party
    before, two.x = (held(one), one.speed), one.x + 400
    fell(arena, one)
    gem, place = world.spawn("geowar:gem", one.x + 20, one.y), one.x
    arena.step(seconds=4, move=(1, 0))
    assert (world.players, world.player, one.x, gem.x) == ([two], two, place, place + 20)
    assert held(one) == [("geowar:speed_boots", 2)] and not world.hurt(one, 5)
    two.x = one.x - 60
    arena.step(seconds=2)
    two.x -= 300
    arena.step(seconds=1)
    two.x += 300
    arena.step(seconds=1.9)
    assert world.players == [two], "what was done has run down by a second"
    arena.step(seconds=0.2)
    assert world.players == [one, two] and (held(one), one.speed) == before
    assert one.health == pytest.approx(one.max_health / 2) and one.safe
    arena.step(seconds=3)
    assert heard == ["player_down", "player_revived"] and not one.safe


def test_the_run_is_lost_when_the_last_two_fall_together():
    arena = geowar(3)
    fell(arena, arena.world.party[1])
    for player in arena.world.players:
        arena.world.hurt(player, 1e9)
    arena.step()
    assert arena.over and arena.world.outcome == "lost"


def test_what_saves_a_player_comes_before_revival():
    arena = geowar()
    saviour = hookimpl(trylast=True)(lambda _, event: event.cancel())
    arena.listen(type("Saviour", (), {"death": saviour})())
    fell(arena, arena.player)
    assert len(arena.world.players) == 2


def test_a_bot_revives_its_friend():
    arena = geowar()
    one, two = arena.world.party
    two.x += 300
    fell(arena, one)
    assert arena.step(seconds=10, bot=True, until=lambda: one in arena.world.players)


@pytest.mark.parametrize("boss", BOSSES)
def test_every_boss_goes_on_against_the_others(boss):
    arena = geowar()
    one, two = arena.world.party
    two.x += 1100
    arena.world.spawn(f"geowar:{boss}", one.x + 500, one.y)
    arena.step(seconds=1)
    fell(arena, one)
    assert arena.step(seconds=25, until=lambda: two.health < two.max_health)


def test_lua_sees_the_party_and_can_revive(make_pack):
    main = """
        game.on("prismcade:player_down", function(event)
          print(#game.players, #game.party, game.seat_of(game.player), game.color_of(event.player))
          local fallen = event.player
          game.ask("Up?", { "Yes" }, function() game.revive(fallen) end, { player = fallen })
        end)
    """
    arena = geowar(mods=[make_pack(main=main).root])
    one = arena.player
    armed = held(one)
    fell(arena, one)
    assert arena.result()["log"][0].split() == ["1", "2", "2", arena.world.color_of(one)]
    assert arena.world.prompt.seat == 1
    arena.choose()
    arena.step(2)
    assert len(arena.world.players) == 2 and held(one) == armed


@pytest.mark.parametrize("seed", range(3))
def test_walking_apart_keeps_all_in_view_and_moves_nobody(seed):
    random, arena = Random(seed), Arena(players=2 + seed)
    players, widest = arena.world.players, 0
    for player in players:
        player.speed = 900
    for _ in range(8):
        ways = [(random.choice((-1, 0, 1)), random.choice((-1, 1))) for _ in players[1:]]
        moves = {f"move@{seat}": way for seat, way in enumerate(ways, 2)}
        for _ in range(40):
            still = players[0].x, players[0].y
            arena.step(**moves)
            spans = [max(it[a] for it in players) - min(it[a] for it in players) for a in "xy"]
            assert spans[0] <= VIEW[0] - 100 and spans[1] <= VIEW[1] - 200
            assert (players[0].x, players[0].y) == still
            widest = max(widest, spans[1])
    assert widest > VIEW[1] - 230


def test_one_who_is_thrown_past_a_wall_is_not_dragged_back_through_it():
    arena = geowar()
    one, two = arena.world.players
    one.x, two.x = 500, 2200
    wall = arena.world.spawn("geowar:wall", 2100, two.y, width=40, height=4000)
    arena.step(seconds=2, move=(-1, 0), **{"move@2": (-1, 0)})
    assert one.x == 500 and two.x == pytest.approx(wall.x + 20 + two.radius, abs=1)


def test_walking_apart_on_a_map_puts_nobody_in_a_wall():
    random, arena = (
        Random(1),
        Arena("geowar:frost_citadel", players=4, without=["waves"], invincible=True),
    )
    world = arena.world
    for player in world.party:
        player.speed = 750
    for _ in range(8):
        ways = [(random.uniform(-9, 9), random.uniform(-9, 9)) for _ in range(4)]
        moves = dict(zip(("move", "move@2", "move@3", "move@4"), ways, strict=True))
        for _ in range(40):
            before = [(it.x, it.y) for it in world.party]
            arena.step(bot=bool(world.prompt), **moves)
            for it, place in zip(world.party, before, strict=True):
                assert math.dist((it.x, it.y), place) < 2 * 750 / 60
                assert world.free_place(it.x, it.y, it.radius - 2) == pytest.approx((it.x, it.y))
