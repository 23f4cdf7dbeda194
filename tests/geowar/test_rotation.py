import pytest
from pytest import approx

BOSSES = {
    f"geowar:{name}"
    for name in ("necromancer", "death_knight", "vampire_lord", "lich", "demon", "assassin_lord")
}
GUEST = '[boss.ogre]\nappears = { mode = "geowar" }\n'
HURRY = '[patch."geowar:survival"]\n"geowar:boss_rotation" = { every = 1, warning = 0.5 }\n'


def next_bosses(arena, seconds=5):
    assert arena.step(seconds=seconds, until=lambda: arena.world.count("boss"))
    return arena.world.find("boss")


def parade(arena, count):
    order = []
    for _ in range(count):
        [boss] = next_bosses(arena)
        order.append(boss.content.id)
        boss.remove()
    return order


@pytest.mark.parametrize(
    ("mode", "due"), [("geowar", 90), ("geowar", 540), ("geowar:blitz", 20), ("geowar:blitz", 160)]
)
def test_a_boss_arrives_on_time_after_a_warning_that_names_it(field, mode, due):
    arena = field(mode=mode, start_at=due - 4)
    assert arena.step(seconds=2, until=lambda: arena.events("notice"))
    assert not arena.world.count("boss")
    [boss] = next_bosses(arena)
    assert arena.world.time == approx(due, abs=0.02)
    assert boss.content.name in arena.events("notice")[0].text


def test_bosses_are_drawn_by_seed_without_repeats(field, plugin):
    first, again, other = (
        parade(field(plugins=[plugin(HURRY)], seed=seed), 12) for seed in (1, 1, 2)
    )
    assert first == again != other
    assert set(first[:6]) == set(first[6:]) == BOSSES
    assert first[5] != first[6]


def test_a_boss_is_five_levels_ahead_twice_the_size_and_five_times_the_health(field, plugin):
    flat = plugin('[patch."geowar:survival"]\n"geowar:boss_rotation".health_per_level = 0')
    arena = field(plugins=[flat], level=7, start_at=89.9)
    [boss] = next_bosses(arena)
    assert (boss.level, boss.radius, boss.health) == (
        12,
        2 * boss.content.radius,
        5 * boss.content.health,
    )


def test_its_level_raises_its_health_and_damage_and_is_fixed_on_arrival(field):
    arena = field()
    early = arena.spawn("lich", 600, 0)
    figures = early.level, early.max_health, early.power
    arena.level_up()
    arena.choose()
    late = arena.spawn("lich", -600, 0)
    assert (early.level, early.max_health, early.power) == figures
    assert late.level == 7 and late.max_health > early.max_health and late.power > early.power


def test_a_later_boss_of_the_same_level_has_more_health(field):
    early, late = (field(start_at=time).spawn("lich", 600, 0) for time in (30, 500))
    assert early.level == late.level and late.max_health > 1.4 * early.max_health


def test_a_boss_leaves_an_item_and_a_chest_of_cards(field):
    arena = field()
    arena.kill(arena.spawn("demon", 300, 0, experience=0))
    [item], [chest] = arena.world.find("item"), arena.world.find("treasure_chest")
    arena.player.x = item.x + 10
    arena.step(seconds=1, move=(-1, 0), until=lambda: not chest.alive)
    arena.step(30)
    assert item.content.id in [gear.content.id for gear in arena.player.gear]
    assert (sum(not it.button for it in arena.world.prompt.options), arena.player.level) == (3, 1)


@pytest.mark.parametrize(("mode", "due"), [("geowar", 600), ("geowar:blitz", 180)])
def test_the_final_wave_is_every_boss_at_once_with_doubled_stats(field, mode, due):
    arena = field(mode=mode, start_at=due - 1)
    wave = next_bosses(arena)
    assert arena.world.time == approx(due, abs=0.02)
    assert sorted(boss.content.id for boss in wave) == sorted(BOSSES)
    for boss in wave:
        plain = arena.spawn(boss.content.id, 500, 0)
        for stat in ("health", "power", "experience"):
            assert boss[stat] == approx(2 * plain[stat])
        assert plain.speed < boss.speed <= 1.5 * plain.speed
        assert boss.speed < arena.player.speed, "the Knight must be able to walk away"


def test_victory_cannot_come_before_the_final_wave(field):
    arena = field(start_at=596.5)
    arena.kill(*(arena.spawn(id, 600, 0) for id in sorted(BOSSES)))
    next_bosses(arena)
    arena.step(5)
    assert arena.world.outcome == ""


@pytest.fixture
def won(field):
    arena = field(mode="geowar:blitz", start_at=179.9, invincible=False)
    *others, last = next_bosses(arena)
    arena.kill(*others)
    arena.step(30)
    assert arena.world.outcome == ""
    arena.kill(last)
    assert (arena.world.outcome, arena.world.prompt.title) == ("won", "Victory")
    return arena


def test_the_last_death_of_the_final_wave_wins_and_the_player_may_stop(won):
    won.choose(0)
    assert won.over and won.result()["outcome"] == "won"


def test_the_player_may_go_on_without_end_and_the_victory_stands(won):
    won.choose(1)
    assert len(next_bosses(won, seconds=21)) == 1
    won.kill(*won.world.find("boss"))
    assert won.world.prompt is None and not won.over
    won.kill(won.player)
    assert won.over and won.result()["outcome"] == "won"


def test_an_outside_boss_joins_the_rotation(field, plugin):
    arena = field(plugins=[plugin(GUEST + HURRY)])
    assert set(parade(arena, 7)) == {*BOSSES, "guest:ogre"}


def test_an_outside_boss_joins_the_final_wave_and_must_die_too(field, plugin):
    arena = field(plugins=[plugin(GUEST)], start_at=599.9)
    arena.kill(*(boss for boss in next_bosses(arena) if boss.content.id in BOSSES))
    arena.step(5)
    assert arena.world.outcome == ""
    arena.kill(*arena.world.find("guest:ogre"))
    assert arena.world.outcome == "won"


SULK = """
def sulk(self):
    def fail(self):
        yield self.wait(0.5)
        raise RuntimeError("lost in the dark")

    yield self.together(self.hide(1000, intangible=True), fail)


@hookimpl
def register(registry):
    registry.define("boss", "shade", {"appears": {"mode": "geowar"}}, script=sulk)
"""


def test_a_boss_that_faults_while_hidden_does_not_block_victory(field, plugin):
    arena = field(plugins=[plugin(python=SULK)], start_at=599.9, allow_faults=True)
    arena.kill(*(boss for boss in next_bosses(arena) if boss.content.id in BOSSES))
    [shade] = arena.world.find("boss")
    assert shade.hidden and arena.world.outcome == ""
    arena.step(seconds=1)
    assert arena.world.outcome == "won"
    assert [fault.source for fault in arena.faults] == ["guest:shade"]


def test_with_every_boss_switched_off_lasting_until_the_final_wave_wins(field):
    arena = field(disable=sorted(BOSSES), start_at=599)
    assert arena.step(seconds=2, until=lambda: arena.world.outcome == "won")
    assert arena.world.time == approx(600, abs=0.02)


def test_a_boss_of_the_final_wave_that_splits_is_beaten_only_with_its_copies(field, plugin):
    arena = field(plugins=[plugin(GUEST + "split = { count = 2 }")], start_at=599.9)
    arena.kill(*next_bosses(arena))
    arena.step(5)
    copies = arena.world.find("guest:ogre")
    assert (len(copies), arena.world.outcome) == (2, "")
    arena.kill(*copies)
    assert arena.world.outcome == "won"


def test_the_horde_thins_for_the_final_wave_and_returns_after_it(field):
    arena = field(keep=["waves"], start_at=596, level=30, invincible=True)

    def arrivals():
        arena.world.group("enemy").remove()
        arena.step(seconds=3.9)
        return sum(enemy.owner is None for enemy in arena.world.find("enemy"))

    before, during = arrivals(), arrivals()
    for boss in arena.world.find("boss"):
        boss.remove()
    arena.step()
    arena.choose(1)
    assert 0 < during < min(before, arrivals()) * 0.6


@pytest.mark.parametrize(("due", "tune"), [(90, "geowar:boss_theme"), (600, "geowar:final_theme")])
def test_bosses_have_their_music_until_the_last_is_gone(field, due, tune):
    arena = field(start_at=due - 0.1)
    staging = arena._run.staging
    assert staging.tune.id == ""
    *others, last = next_bosses(arena)
    arena.kill(*others)
    arena.step(seconds=0.6)
    assert staging.tune.id == tune
    arena.kill(last)
    if arena.world.prompt:
        arena.choose(1)
    arena.step(seconds=0.6)
    assert staging.tune.id == ""
