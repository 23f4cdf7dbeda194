"""The three stages: their maps, their enemies and their shrines."""

import pytest
from pytest import approx

from prismcade.testing import Arena

STAGES = ["mirewood", "frost_citadel", "ember_foundry"]


@pytest.fixture
def field(field):
    """A stage has no scatter to leave out."""
    return lambda *who, keep=(), **options: field(*who, keep=["scatter", *keep], **options)


def woken(field, stage, name, **options):
    """An arena in which the player has just been put by a shrine that is awake."""
    arena = field(mode=f"geowar:{stage}", start_at=100, **options)
    arena.step(6)
    [shrine] = [it for it in arena.world.find(name) if not it.hidden]
    assert shrine.distance_to(arena.player) >= 600
    # Both stand whole, or no translation would be found for them.
    words = f"{shrine.content.name}: {shrine.content.description}"
    assert words in [it.text for it in arena.events("notice")]
    arena.player.x, arena.player.y = shrine.x + 50, shrine.y
    return arena, shrine


def use(arena, shrine):
    assert arena.step(seconds=3.2, until=lambda: shrine.hidden)


def test_each_stage_has_its_own_map_music_and_enemies_and_survival_stays_open():
    worlds = [Arena(id, start_at=550).world for id in ("geowar", *(f"geowar:{s}" for s in STAGES))]
    assert worlds[0].mode.id == "geowar:survival"
    assert [world.has_walls for world in worlds] == [False, True, True, True]
    assert len({world.mode.music for world in worlds}) == 4
    hordes = [{it.id for it, _ in world.pool("waves")} for world in worlds]
    own = [horde - hordes[0] for horde in hordes[1:]]
    assert [len(it) for it in own] == [3, 3, 3] and len(set().union(*own)) == 9


@pytest.mark.parametrize("stage", STAGES)
def test_a_player_can_walk_to_every_landmark(stage):
    world = Arena(f"geowar:{stage}").world
    player, landmarks = world.player, world.find("landmark")
    assert len(landmarks) >= 8 and not world.count("obstacle")
    for it in landmarks:
        assert world.find_path(player.x, player.y, it.x, it.y, 24)[-1] == approx((it.x, it.y))


def test_a_roster_keeps_some_of_the_horde_away(field):
    arena = field(mode="geowar:frost_citadel", keep=["waves"], start_at=540, level=99)
    arena.step(seconds=4)
    came = set(arena.result()["spawned"])
    assert "geowar:rime_mite" in came and not came & {"geowar:slime", "geowar:hell_boar"}


def test_a_shrine_keeps_its_progress_gives_once_and_then_rests(field):
    arena, well = woken(field, "mirewood", "moonwell")
    player, full = arena.player, arena.player.max_health
    player.health = 1
    arena.step(seconds=1)
    player.x += 100
    arena.step(seconds=0.5)
    assert well.value == approx(0.5) and player.health == 1
    player.x -= 100
    use(arena, well)
    arena.step(seconds=2.5)
    assert player.max_health == approx(full * 1.08) and player.health > 0.6 * full
    assert all(it.hidden for it in arena.world.find("moonwell"))


def test_the_elder_stone_deals_cards(field):
    arena, stone = woken(field, "mirewood", "elder_stone")
    use(arena, stone)
    arena.step()
    assert arena.world.prompt and arena.player.level == 1


def test_the_signal_fire_draws_in_gems_from_afar(field):
    arena, fire = woken(field, "frost_citadel", "signal_fire")
    gem = arena.world.spawn("gem", arena.world.mode.width / 2, arena.world.mode.height / 2)
    use(arena, fire)
    assert gem.alive and arena.step(seconds=3, until=lambda: not gem.alive)


def test_the_tomb_lets_out_an_elite(field):
    arena, tomb = woken(field, "frost_citadel", "frozen_tomb")
    use(arena, tomb)
    [crown] = arena.world.find("elite")
    assert 100 < crown.owner.distance_to(arena.player) < 300


def test_the_anvil_raises_the_weakest_weapon(field):
    arena, anvil = woken(field, "ember_foundry", "master_anvil", give={"sword": 3, "auto_bow": 1})
    use(arena, anvil)
    assert arena.ranks() == {"sword": 3, "auto_bow": 2}


def test_the_bot_travels_to_a_shrine_and_uses_it(field):
    arena = field("archer", mode="geowar:mirewood", start_at=15)
    assert arena.step(seconds=16, bot=True, until=lambda: arena.world.prompt)


def test_nothing_attacks_through_a_wall(field):
    arena = field(mode="geowar:frost_citadel")
    x, y = 15.5 * 64, 10 * 64  # In the wall of a vault.
    arena.player.x, arena.player.y = x, y + 80
    for name in ("bone_archer", "hell_boar", "bile_toad"):
        arena.world.spawn(name, x, y - 80, speed=0)
    assert not arena.step(seconds=0.5, until=lambda: arena.world.count("warning"))
    arena.player.y = y - 200
    assert arena.step(seconds=0.5, until=lambda: arena.world.count("warning"))
