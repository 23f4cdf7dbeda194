"""The vocabulary of scripts, verb by verb."""

import math

import pytest


@pytest.fixture
def arena(lab):
    return lab(
        "[boss.ogre]\nhealth = 1000\ndamage = 20\nspeed = 0\n"
        "[projectile.slug]\ndamage = 20\nlifetime = 2"
    )


@pytest.fixture
def ogre(arena):
    return arena.spawn("lab:ogre", -200, 0)


def test_a_script_waits_and_ends_with_its_entity(arena, ogre):
    beats, cleaned = [], []

    def script(self):
        try:
            while True:
                beats.append(self.world.tick)
                yield self.wait(0.5)
        finally:
            cleaned.append(True)

    arena.world.run(ogre, script)
    arena.step(70)
    ogre.attack_speed = 2
    arena.step(40)
    ogre.health = 0
    arena.step(100)
    assert beats == [1, 31, 61, 91, 106] and cleaned


ATTACKS = {
    "beam": lambda self: self.beam(),
    "cone": lambda self: self.cone(radius=260, arc=30),
    "blast": lambda self: self.blast(50, self.x + 200, self.y),
    "volley": lambda self: self.volley("lab:slug", 1),
    "dash": lambda self: self.dash(),
    "shockwave": lambda self: self.shockwave(gaps=1, gap=60, angle=30.1 + 8),
}


@pytest.mark.parametrize("attack", ATTACKS)
def test_an_attack_is_announced_and_then_hurts_whoever_stayed(arena, ogre, attack):
    arena.world.run(ogre, ATTACKS[attack])
    arena.step(seconds=0.85)
    assert arena.world.count("warning") and arena.player.health == 1000
    arena.step(seconds=3, until=lambda: arena.events("hurt"))
    assert arena.player.health == 980 and not arena.world.count("warning")
    assert arena.result()["damage"] == {"lab:ogre": 20}


@pytest.mark.parametrize("attack", ATTACKS)
def test_an_attack_misses_whoever_left_its_warning(arena, ogre, attack):
    arena.world.run(ogre, ATTACKS[attack])
    arena.step(seconds=0.85, move=(0, 1))
    arena.step(seconds=3)
    assert arena.player.health == 1000 and not arena.world.count("projectile")


def test_a_sweeping_beam_reaches_what_it_was_not_aimed_at(arena, ogre):
    arena.world.run(ogre, lambda self: self.beam(angle=-60, sweep=90, seconds=1, warn=0))
    arena.step(seconds=0.5)
    assert arena.player.health == 1000
    arena.step(seconds=0.6)
    assert arena.player.health == 980


def test_ring_fan_and_aim(arena, ogre):
    assert [shot.angle for shot in ogre.ring(count=4)] == pytest.approx([0, 90, 180, 270])
    assert [shot.angle for shot in ogre.fan(count=3, spread=40)] == pytest.approx([-20, 0, 20])
    shot = ogre.fire("lab:dart", angle=90, speed=50)
    assert (shot.team, shot.owner, round(shot.vx), shot.vy) == ("enemy", ogre, 0, 50)
    arena.player.vy = 100
    assert (ogre.aim(), ogre.aim(lead=2)) == (0, pytest.approx(45))


def test_move_teleport_and_stand_take_over_from_chasing(lab):
    arena = lab()
    biter = arena.spawn("lab:biter", 500, 0)
    arena.spawn("lab:rock", -500, 0)
    places = []

    def script(self):
        yield self.move(2500, 2300, speed=300)
        places.append((self.x, self.y))
        yield self.stand(1)
        places.append((self.x, self.y))
        yield self.teleport(1510, 2000, warn=0)
        places.append((self.x, self.y))

    arena.world.run(biter, script)
    arena.step(seconds=3)
    assert places == [pytest.approx(it, abs=1) for it in ((2500, 2300), (2500, 2300), (1562, 2000))]
    assert biter.x > 1600


def test_summon_slow_and_hide(arena, ogre):
    player, ogre.power = arena.player, 3
    minions = ogre.summon("lab:post", 3)
    assert [(it.team, it.owner, it.power) for it in minions] == [("enemy", ogre, 3)] * 3
    for minion in minions:
        minion.remove()
    ogre.slow(player, 0.5, 1)
    ogre.slow(player, 0.5, 1)
    arena.world.run(ogre, lambda self: self.hide(1))
    arena.step(2)
    assert player.speed == 75 and player.nearest_foe() is None
    arena.step(seconds=1)
    assert player.speed == 150 and player.nearest_foe() is ogre


def test_together_waits_for_all_and_during_for_the_first(arena, ogre):
    ends = []

    def script(self):
        yield self.together(self.wait(0.5), lambda me: me.wait(1))
        ends.append(self.world.tick)
        yield self.during(self.wait(0.5), self.hide(9))
        ends.append((self.world.tick, self.hidden))

    arena.world.run(ogre, script)
    arena.step(seconds=2)
    assert ends == [61, (91, False)]


def test_crossing_a_threshold_cancels_the_phase_and_its_parts_at_once(arena, ogre):
    def first(self):
        yield self.together(self.beam(warn=0, seconds=9, angle=90), self.hide(9), self.warn(9))

    arena.world.run(ogre, lambda self: self.phases(first, 0.5, lambda me: me.wait(9)))
    arena.step(10)
    assert arena.world.count("projectile") == 2 and ogre.hidden and ogre.steered
    arena.world.hurt(ogre, 500)
    arena.step()
    assert arena.world.count("projectile") == 0 and not ogre.hidden and not ogre.steered
    assert ogre["phase"] == 2


@pytest.mark.parametrize(
    "burst",
    [lambda it: it.world.hurt(it, 1e9), lambda it: setattr(it, "health", min(it.health, 1))],
)
def test_a_burst_of_damage_skips_no_phase(arena, ogre, burst):
    entered = []

    def phase(self):
        entered.append(self["phase"])
        yield self.wait(9)

    arena.world.run(ogre, lambda self: self.phases(phase, 2 / 3, phase, 1 / 3, phase))
    for _ in range(4):
        arena.step()
        burst(ogre)
    assert entered == [1, 2, 3]


def test_phases_explains_a_wrong_plan(arena, ogre):
    with pytest.raises(ValueError, match="shares must fall"):
        next(ogre.phases(print, 50, print))
    with pytest.raises(ValueError, match="functions, with shares between"):
        next(ogre.phases(print, print))


def test_haste_and_power_reach_a_weapons_script_without_its_help(lab):
    code = """
        def zap(self):
            while True:
                yield self.wait(1)
                yield self.blast(300)
        @hookimpl
        def register(registry):
            registry.define("weapon", "zapper", {"damage": 2}, script=zap)
    """
    arena = lab(python=code)
    arena.player.attack_speed, arena.player.power = 2, 3
    arena.player.give("lab:zapper")
    post = arena.spawn("lab:post", 200, 0)
    arena.step(seconds=2.2)
    assert math.isclose(post.health, 100 - 4 * 6) and not arena.world.count("warning")


def test_healing_cannot_hide_that_a_threshold_was_reached(lab):
    arena = lab("[boss.troll]\nhealth = 100\nregenerate.rate = 50")
    troll = arena.spawn("lab:troll", 900, 0)
    arena.world.run(troll, lambda self: self.phases(lambda _: None, 0.5, lambda _: None))
    arena.step()
    arena.world.hurt(troll, 99)
    troll.heal(5)
    arena.step(7)
    assert troll["phase"] == 2 and troll.health > 55


def test_yielding_an_instant_verb_waits_one_tick_whatever_it_returns(arena):
    ogre, ticks = arena.spawn("lab:ogre", 200, 0), []

    def script(self):
        for verb in (self.aim, self.ring):
            yield verb()
            ticks.append(self.world.tick)

    arena.world.run(ogre, script)
    arena.step(5)
    assert ticks == [2, 3]


def test_the_scripts_of_entities_that_have_gone_are_let_go(arena):
    for _ in range(20):
        post = arena.spawn("lab:post", 300, 0)
        arena.world.run(post, lambda self: self.stand(1e5))
        arena.step(2)
        post.remove()
    arena.step(300)
    assert not arena._run.scripts._due


def test_a_parallel_part_that_stands_does_not_stop_a_dash(arena, ogre):
    dash = ogre.dash(300, angle=90, warn=0)
    arena.world.run(ogre, lambda self: self.together(dash, self.warn(0.1), self.stand(2)))
    arena.step(seconds=1.5)
    assert ogre.y == pytest.approx(2300, abs=6)
