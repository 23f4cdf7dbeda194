"""What scripts may ask of a picture, and that the run never notices."""

import pytest

from prismcade.testing import Arena

MOTH = """
[enemy.moth]
script = "moth.lua"
health = 500
chase = true
shoot = { every = 0.5 }
"""
LOOKS = """
sprite = "moth.json"
motion = { gait = "flap", wind_up = 1 }
"""
SCRIPT = """
return function(self)
  while true do
    %s
    self:wait(0.2)
    self:dash()
  end
end
"""
SHOW = """
self.animation, self.sprite = "Roar", "geowar:bat"
assert(self.animation == "Roar" and self.sprite == "geowar:bat")
self.animation, self.sprite = nil, "no such file.png"
game.wind_up(self, 0.2)
"""


def test_no_look_changes_the_hash(make_pack, art, tmp_path):
    def play(content, script):
        pack = make_pack(content, moth=SCRIPT % script)
        art.write(pack.root, {"moth.json": art.export(("roar", 0, 2)), "moth.png": art.strip()})
        arena = Arena("geowar", mods=[pack.root], invincible=True)
        moth = arena.spawn("demo:moth", 200, 0)
        arena.step(seconds=3, bot=True)
        return moth.sprite, arena.result()["state_hash"]

    plain, animated = play(MOTH, ""), play(MOTH + LOOKS, SHOW)
    assert (plain[0], animated[0]) == ("", "no such file.png") and plain[1] == animated[1]


def test_a_handle_keeps_what_was_set_and_refuses_what_is_no_name():
    arena = Arena()
    bat = arena.spawn("geowar:bat", 200, 0)
    bat.animation = "roar"
    for nonsense in (3, "x" * 201):
        with pytest.raises(ValueError, match="sprite must be text of at most 200"):
            bat.sprite = nonsense
    bat.remove()
    arena.step()
    bat.animation = "other"
    assert (bat.animation, arena.spawn("geowar:bat", 200, 0).animation) == ("roar", "")


def test_a_plugins_older_names_keep_their_meaning(lab):
    toml = """
    ["lab:flipbook".book]
    frames = 3
    motion = "slow"
    sprite = "geowar:bat.svg"
    """
    python = """
    import attrs

    @attrs.frozen(kw_only=True, eq=False, repr=False)
    class Flipbook(Body):
        frames: int = 1
        motion: str = ""

    @hookimpl
    def register(registry):
        registry.kind("flipbook", Flipbook)
        registry.script_verb("animation", lambda self: "mine")

    @hookimpl
    def tick(world):
        world.log(world.player.animation())
    """
    arena = lab(toml, python)
    book = arena.spawn("lab:book", 50, 0)
    arena.step()
    assert (book.content.frames, book.content.motion) == (3, "slow")
    assert "mine" in arena.result()["log"][0]
