"""Listeners that answer each other's hits, and sources that go off with one another."""

import pytest

from prismcade import hookimpl
from prismcade.testing import Arena

THORNS = """
game.on("attack", function(event)
  if event.target.team == "%s" and event.attacker then
    event.target:attack(event.attacker, event.amount / 2)
  end
end)
"""


def pack(folder, name, lua="", toml="", requires=""):
    (root := folder / name / "content").mkdir(parents=True)
    needs = f'requires = {{ {requires} = "*" }}' if requires else ""
    (root.parent / "mod.toml").write_text(f'id = "{name}"\nversion = "1.0"\napi = 1\n{needs}')
    (root.parent / "main.lua").write_text(lua)
    (root / "all.toml").write_text(toml)
    return root.parent


@pytest.mark.parametrize("split", [True, False], ids=["two packs", "one pack"])
@pytest.mark.parametrize("count", [1, 200])
def test_two_kinds_of_thorns_are_cut_short_and_both_go_on(tmp_path, split, count):
    codes = [THORNS % "player", THORNS % "enemy"]
    codes = codes if split else ["".join(codes)]
    arena = Arena(mods=[pack(tmp_path, f"thorns{at}", code) for at, code in enumerate(codes)])
    player, x = arena.player, range(100, 100 + 19 * count, 19)
    player.safety = 0
    foes = arena.world.spawn_many("geowar:zombie", x, 99, health=50, radius=9)
    foes = list(foes)
    for turn in (1, 2):
        arena.world.spawn("prismcade:blast", 0, 99, player, radius=4000, damage=1.5)
        arena.step()
        # 1.5, and a quarter of it again and again; half of each comes back.
        assert [50 - it.health for it in foes] == pytest.approx([2 * turn] * count, rel=0.01)
        assert 1000 - player.health == pytest.approx(count * turn, rel=0.01)


def test_a_chain_that_branches_is_cut_too_and_the_next_hit_is_answered_afresh(lab):
    arena, heard = lab(), []
    posts = [arena.spawn("lab:post", 100 + 50 * at, 0, health=1e6) for at in range(3)]

    class Lightning:
        @hookimpl
        def attack(self, event):
            heard.append(event)
            for other in [it for it in posts if it is not event.target]:
                event.target.attack(other, 1)

    arena.listen(Lightning())
    arena.world.hurt(posts[0], 1)
    first = len(heard)
    arena.world.hurt(posts[0], 1)
    assert 48 <= first < 200 and len(heard) == 2 * first


def test_a_long_chain_that_ends_is_left_whole(lab):
    arena = lab()
    posts = [arena.spawn("lab:post", 100 + 30 * at, 0) for at in range(48)]

    class Relay:
        @hookimpl
        def attack(self, event):
            for other in posts[posts.index(event.target) + 1 :][:1]:
                event.target.attack(other, 1)

    arena.listen(Relay())
    arena.world.hurt(posts[0], 1)
    assert {it.health for it in posts} == {99}


@pytest.mark.parametrize("lua", ["error('no')", "game.after(0.1, function() error('no') end)"])
def test_all_that_goes_off_with_a_pack_is_named_with_the_reason(tmp_path, lua):
    packs = [
        pack(tmp_path, "base", lua, "[enemy.own]"),
        pack(tmp_path, "child", toml="[enemy.heir]\nextends = 'base:own'", requires="base"),
        pack(tmp_path, "grandchild", requires="child"),
    ]
    (tmp_path / "user.py").write_text("")
    (tmp_path / "user.toml").write_text("[enemy.fan]\nneeds = ['base:own']\n[enemy.other]")
    arena = Arena(mods=packs, plugins=[tmp_path / "user.py"], allow_faults=True)
    arena.step(10)
    assert {it.source: it.message for it in arena.faults} == {
        "base": "no",
        "child": "It requires base, which is switched off.",
        "grandchild": "It requires child, which is switched off.",
        "user:fan": "It requires base:own, which is switched off.",
    }
