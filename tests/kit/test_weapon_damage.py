"""A weapon's `damage` is that of its shots, however it fires them."""

import pytest

SHOTS = """
[projectile.blade]
radius = 20
speed = 0

[projectile.light]
shape = "beam"
speed = 0
"""
VERBS = [
    "shoot = { shot = 'blade', attach = true, every = 0.2 }",
    "orbit = { shot = 'blade', distance = 10 }",
    "ray = { shot = 'light' }",
]


def next_hit(arena):
    seen = len(arena.events("hit"))
    assert arena.step(seconds=2, until=lambda: len(arena.events("hit")) > seen)
    return arena.events("hit")[-1].amount


@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize(("line", "dealt"), [("damage = 25", 25), ("", 5)])
def test_shots_deal_the_weapons_damage_or_else_their_own_and_ranks_add(lab, verb, line, dealt):
    arena = lab(f"{SHOTS}[weapon.arm]\n{verb}\n{line}\nper_rank.damage = 3", give={"lab:arm": 1})
    arena.spawn("lab:post", 25)
    assert next_hit(arena) == dealt
    arena.player.give("lab:arm")
    assert next_hit(arena) == dealt + 3


@pytest.mark.parametrize("call", ["self.fire('blade')", "yield self.blast(shot='blade', warn=0)"])
def test_so_do_the_shots_of_its_script(lab, call):
    python = f"""
        def script(self):
            {call}
            yield

        @hookimpl
        def register(registry):
            registry.define("weapon", "arm", {{"damage": 25}}, script=script)
    """
    arena = lab(SHOTS, python, give={"lab:arm": 1})
    arena.spawn("lab:post", 25)
    assert next_hit(arena) == 25
