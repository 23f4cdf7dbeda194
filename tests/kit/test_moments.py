"""The hooks that the kit and the stock games declare."""

from types import SimpleNamespace

from prismcade import hookimpl
from prismcade.testing import Arena


def hear(arena, hook, **changes):
    """The events of a hook, as they come. Each gets the changes."""
    events = []

    @hookimpl(specname=hook)
    def listener(event):
        events.append(event)
        for name, value in changes.items():
            setattr(event, name, value)

    arena.listen(SimpleNamespace(listener=listener))
    return events


def test_a_boss_is_announced_arrives_changes_phase_and_is_defeated():
    arena = Arena("geowar", start_at=88, without=["waves"], invincible=True)
    announced, arrived, phases, defeated = (
        hear(arena, f"prismcade:boss_{it}") for it in ("announced", "arrived", "phase", "defeated")
    )
    assert arena.step(seconds=3, until=lambda: phases)
    (boss,) = arena.world.find("boss")
    assert [(it.id, it.final) for it in announced] == [(boss.content.id, False)]
    assert [it.boss for it in arrived] == [boss] and not defeated
    arena.step(600, until=lambda: arena.world.hurt(boss, 1e9, True) < 0 or defeated)
    assert [it.phase for it in phases] == list(range(1, int(boss["phase"]) + 1)) != [1]
    assert [it.boss for it in defeated] == [boss]


def test_a_boss_that_a_late_listener_removes_or_saves_is_not_told_of(lab):
    code = """
        @hookimpl(trylast=True)
        def spawn(entity):
            if entity.matches("ghost"):
                entity.remove()

        @hookimpl(trylast=True)
        def death(event):
            event.cancel()
        """
    arena = lab("[boss.ogre]\n[boss.ghost]", code)
    arrived, defeated = (
        hear(arena, "prismcade:boss_arrived"),
        hear(arena, "prismcade:boss_defeated"),
    )
    ogre, _ = arena.spawn("lab:ogre", 300, 0), arena.spawn("lab:ghost", -300, 0)
    arena.world.hurt(ogre, 1e9)
    arena.step()
    assert [it.boss for it in arrived] == [ogre] and not defeated


def test_a_surge_can_be_resized():
    arena = Arena("geowar")
    period = dict(arena.world.mode.verbs)["waves"].surge_every
    arena = Arena("geowar", start_at=period - 0.1, without=["boss_rotation"])
    surges = hear(arena, "prismcade:surge", count=77)
    arena.step(12)
    assert len(surges) == 1 and 77 <= arena.world.count(surges[0].id) < 90


def test_a_lost_life_is_told_of_and_can_be_given_back():
    arena = Arena("neo", without=["levels", "story"])
    lost, lives = hear(arena, "prismcade:life_lost"), arena.player["neo:lives"]
    for _ in range(2):
        arena.world.hurt(arena.player, 1e9)
        arena.step(seconds=3)
        assert arena.player["neo:lives"] == lives - 1
        hear(arena, "prismcade:life_lost", cancelled=True)
    assert [(it.player, it.left) for it in lost] == [(arena.player, lives - it) for it in (1, 2)]


def test_a_level_of_neo_tells_of_its_start_its_waves_and_its_end():
    arena = Arena("neo", without=["story"], disable=["neo:entropy"], invincible=True)
    started, waves = hear(arena, "neo:level_started"), hear(arena, "neo:wave", count=20)
    cleared = hear(arena, "neo:level_cleared", bonus=12_345)
    assert arena.step(seconds=3, until=lambda: waves)
    assert arena.world.count(waves[0].id) == 20 * sum(it.id == waves[0].id for it in waves)
    arena.world.group("enemy").remove()
    hear(arena, "neo:wave", cancelled=True)
    assert arena.step(seconds=60, until=lambda: cleared) and arena.world.score == 12_345
    assert [it.number for it in (*started, *cleared)] == [1, 1]


def test_an_escape_and_the_ultimate_can_be_changed():
    arena = Arena("neo", without=["levels", "story"])
    escaped, player = hear(arena, "neo:escaped", damage=1), arena.player
    imp = arena.spawn("neo:cinder_imp", 400, 100)
    assert arena.step(seconds=5, until=lambda: escaped) and escaped[0].enemy is imp
    assert player.health == player.max_health - 1
    hear(arena, "neo:ultimate", seconds=0.5)
    player["neo:elixirs"] = 20
    arena.step(ultimate=True)
    assert player["neo:rainbow"] and arena.step(40, until=lambda: not player["neo:rainbow"])


def test_hue_runner_tells_of_its_start_hues_gates_and_gears():
    arena = Arena("runner", start_at=15)
    off, hues, gates, gears = (
        hear(arena, f"runner:{it}") for it in ("set_off", "hue_changed", "gate_passed", "sped_up")
    )
    assert arena.step(seconds=30, bot=True, until=lambda: gears and len(gates) > 1)
    assert len(off) == 1 and gears[0].gear == 1 and hues[0].player is arena.player
    assert [it.gates for it in gates] == list(range(1, len(gates) + 1))
    assert all(it.piece.content.hue == it.hue for it in gates)
