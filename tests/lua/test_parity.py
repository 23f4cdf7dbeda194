"""Lua does what Python does, on the same ticks."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from prismcade.testing import Arena

DEMON = """
    local BREATH_REACH, BREATH_ARC = 290, 40

    local function flames(self, after)
      game.wait(after)
      game.sound("prismcade:explosion_sound", 0.5)
      while true do
        self:fire("geowar:flame", self.angle + game.random(-0.4, 0.4) * BREATH_ARC)
        game.wait(0.03)
      end
    end

    local function breathe_fire(self, sweep)
      local warning = 1.6
      self:during(function()
        local named = { warn = warning, shot = "geowar:fire_breath" }
        self:cone(BREATH_REACH, BREATH_ARC, 1.4, sweep, named)
      end, function()
        flames(self, warning)
      end)
    end

    local function smash(self, gaps)
      self:shockwave(480, { speed = 230, gaps = gaps, gap = 44, warn = 1.4 })
      game.sound("prismcade:explosion_sound")
      game.effect("shake", { size = 0.5 })
      game.effect("ripple", self.x, self.y, self.radius * 2, self.content.color)
    end

    local function smoulder(self)
      self:wait(2)
      breathe_fire(self)
      self:wait(1.5)
      smash(self, 3)
    end

    local function blaze(self)
      game.sound("prismcade:roar_sound")
      smash(self, 3)
      self:stand(1)
      smash(self, 3)
      self:wait(2)
      breathe_fire(self)
      self:wait(1.5)
    end

    local function inferno(self)
      game.sound("prismcade:roar_sound")
      breathe_fire(self, 70)
      breathe_fire(self, -70)
      smash(self, 2)
      self:wait(2)
    end

    return function(self)
      self:phases(smoulder, 0.6, blaze, 0.25, inferno)
    end
"""


def fight(mods):
    """The events and state hash of each tick, as the Demon is worn down through his phases."""
    arena = Arena(seed=3, mods=mods)
    demon, ticks, seen = arena.spawn("geowar:demon", 260, 40), [], 0
    for tick in range(1, 1900):
        arena.step(move=(0.3, 0.2 if tick % 400 < 200 else -0.3))
        if tick in (570, 1290, 1850):
            arena.player.attack(demon, 1e4)
        events = arena._effects[seen:]
        ticks.append((events, arena._run.state_hash() if tick % 10 == 0 else demon["phase"]))
        seen += len(events)
    assert not demon.alive and arena.player.health < 1000
    return ticks


def test_the_demon_in_lua_does_the_same_things_on_the_same_ticks(pack):
    patch = '[patch."geowar:demon"]\nscript = "demon.lua"'
    twin = pack(toml=patch, files={"demon.lua": DEMON})
    python = fight([])
    assert fight([twin]) == python
    assert {1, 2, 3} <= {phase for _, phase in python}
    # The twin really is what ran.
    assert fight([pack(toml=patch, files={"demon.lua": DEMON.replace("= 230", "= 231")})]) != python


# What a script may do, in Lua and in Python.
ACTS = {
    "note(self.x)": "note(self.x)",
    "note(self.vx)": "note(self.vx)",
    "note(self.speed)": "note(self.speed)",
    "note(self.health)": "note(self.health)",
    "note(me.y)": "note(me.y)",
    "note(self.age + game.time)": "note(self.age + world.time)",
    "note(self:angle_to(me))": "note(self.angle_to(me))",
    "note(self:distance_to(me))": "note(self.distance_to(me))",
    "self.x = self.x + 0.1": "self.x += 0.1",
    "self.vx = self.x / 77": "self.vx = self.x / 77",
    "self.speed = self.speed - 20.3": "self.speed -= 20.3",
    "self.max_health = self.health + 1.5": "self.max_health = self.health + 1.5",
    "me.y = me.y + 3.3": "me.y += 3.3",
    "for n = 1, 12 do self.y = n / 3 end": "self.y = 4",
    "self:modify('speed', 7, 1, 0.03)": "self.modify('speed', 7, 1, 0.03)",
    "me:attack(self, 1)": "me.attack(self, 1); self.vx += 1",
    "self:wait()": "yield self.wait()",
    "self:stand(0.02)": "yield self.stand(0.02)",
}


#: Scripts that keep to these are woken in batches.
PLAIN = [
    act for act in ACTS if not any(word in act for word in ("modify", "attack", "stand", "max_"))
]
program = st.one_of(
    st.lists(st.sampled_from(acts), min_size=2, max_size=8) for acts in (PLAIN, list(ACTS))
)


@settings(
    max_examples=15,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(st.lists(program, min_size=12, max_size=12))
def test_the_shortcuts_of_waking_scripts_change_nothing(pack, programs):
    """Each program drives one entity for a few ticks. A listener in Lua cuts in on every attack."""
    bodies = "".join(f"function(self, me) {' '.join(acts)} end,\n" for acts in programs)
    mod = pack(f"""
        local notes = {{}}
        function note(value) notes[#notes + 1] = ("%.17g"):format(value) end
        game.after(11 / 60, function() for _, line in ipairs(notes) do print(line) end end)
        game.on("attack", function(event) event.target.vx = event.target.vx + 1 end)
        game.on("start", function()
          for place, body in ipairs {{ {bodies} }} do
            game.run(game.spawn("imp", place * 200, 100), function(self)
              while true do body(self, game.player) game.wait() end
            end)
          end
        end)""")
    lua, python = Arena(mods=[mod]), Arena(mods=[pack(name="python")])
    world = python.world
    names = {"world": world, "me": world.player, "note": lambda value: world.log(f"{value:.17g}")}
    for place, acts in enumerate(programs, 1):
        lines = [f"  {ACTS[act]}" for act in acts]
        exec("\n".join(["def script(self):", " while True:", *lines, "  yield"]), names)
        world.run(world.spawn("python:imp", place * 200, 100), names["script"])
    lua.step(11)
    python.step(10)
    assert lua.result()["log"] == python.result()["log"]
