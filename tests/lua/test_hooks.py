"""A mod hears every hook of a run, and changes or cancels outcomes as Python does."""

import pytest

from prismcade.core import hooks
from prismcade.core.modding.lua import api

GEAR = """
    [item.charm]
    script = "scripts/charm.lua"
    [item.plain]
    [pickup.coin]
    value = 5
    give_score = {}
"""
NO_SCRIPT = {"scripts/charm.lua": "return function() end"}


def log(arena):
    return arena.result()["log"]


def test_lua_has_every_hook_but_those_that_fire_outside_any_run():
    specs = {name for name, it in vars(hooks).items() if hasattr(it, "prismcade_spec")}
    assert set(api.HOOKS) == specs - {"register", "progress"} == specs - set(api.OUTSIDE_RUNS)


def test_main_runs_first_and_then_start_tick_and_end(play):
    arena = play("""
        print("main", game.player)
        for _, hook in ipairs { "start", "tick", "end" } do
          game.on(hook, function() print(hook, game.tick, game.player.alive) end)
        end
        game.on("tick", function() if game.tick == 2 then game.win("Done") end end)
    """)
    arena.step(5)
    assert log(arena) == [
        "main\tnil",
        "start\t0\ttrue",
        "tick\t1\ttrue",
        "tick\t2\ttrue",
        "end\t2\ttrue",
    ]
    assert (arena.result()["outcome"], arena.result()["cause"]) == ("won", "Done")


def test_spawn_is_changed_or_cancelled(play):
    arena = play("""
        game.on("spawn", "imp", function(event)
          if event.entity.x > game.player.x then event:cancel() else event.entity.max_health = 7 end
        end)
    """)
    kept, cancelled = arena.spawn("demo:imp", -100), arena.spawn("demo:imp", 100)
    assert (kept.alive, kept.health, cancelled.alive) == (True, 7, False)


def test_attack_is_changed_or_cancelled_and_later_listeners_may_undo_that(play):
    arena = play("""
        game.on("attack", function(event)
          if event.amount == 3 then event.cancelled = false end
        end, { order = "last" })
        game.on("attack", "small", function(event)
          assert(event.attacker == game.player and event.weapon == nil)
          if event.amount < 5 then event:cancel() else event.amount = event.amount * 2 end
        end)
    """)
    imp = arena.spawn("demo:imp", 100)
    assert [arena.player.attack(imp, amount) for amount in (10, 2, 3)] == [20, 0, 3]


def test_a_cancelled_collision_lets_a_shot_through(play):
    arena = play("""game.on("collide", function(event)
        if event.source.y < game.player.y then event:cancel() end end)""")
    passing = arena.spawn("prismcade:bullet", -40, -1)
    arena.step(30)
    assert passing.alive and arena.player.health == 1000
    arena.spawn("prismcade:bullet", -40, 1)
    arena.step(30)
    assert arena.player.health < 1000


def test_pickup_is_changed_or_cancelled(play):
    arena = play(
        """game.on("pickup", "coin", function(event)
            if event.item.value > 5 then event:cancel() else event.value = event.value * 3 end
        end)""",
        toml=GEAR,
        files=NO_SCRIPT,
    )
    arena.spawn("demo:coin")
    left = arena.spawn("demo:coin", value=6)
    arena.step(2)
    assert arena.world.score == 15 and left.alive


def test_cards_are_edited_in_place_or_replaced_and_a_level_can_be_denied(play):
    arena = play(
        """game.on("level_up", function(event)
            if event.level == 2 then
              table.remove(event.cards, 1)
              table.insert(event.cards, "plain")
            elseif event.level == 3 then event.cards = {}
            else event:cancel() end
        end)""",
        toml=GEAR,
        files=NO_SCRIPT,
    )
    offers = [arena.world.level_up(arena.player, ["demo:charm"] * 2) for _ in range(3)]
    assert offers == [["demo:charm", "demo:plain"], [], None]
    assert arena.player.level == 3


def test_death_is_cancelled_once_with_the_help_of_state(play):
    arena = play("""game.on("death", function(event)
        local entity = event.entity
        if not entity.state.revived then
          entity.state.revived, entity.health = true, 40
          event:cancel()
        end
    end)""")
    imp = arena.spawn("demo:imp", 100)
    arena.player.attack(imp, 500)
    arena.step()
    assert imp.health == 40
    arena.player.attack(imp, 500)
    arena.step()
    assert not imp.alive


def test_an_entity_hears_only_of_itself(play):
    arena = play(
        script="""return function(self)
            self:on("attack", function(event) print(self.id, event.target == self) end)
            self:on("death", function() print(self.id, "dies") end)
        end"""
    )
    first, second = arena.spawn("demo:imp", 100), arena.spawn("demo:imp", -100)
    arena.step()
    arena.player.attack(second, 500)
    arena.world.hurt(arena.player, 1)
    arena.step()
    assert first.alive and log(arena) == [f"{second.id}\ttrue", f"{second.id}\tdies"]


def test_gear_hears_of_its_holder_for_as_long_as_it_is_held(play):
    charm = """return function(self)
        self:on("attack", function(event)
          if event.target == self.owner then event.amount = event.amount - self.rank end
        end)
        self:on("tick", function() game.score = game.score + 1 end)
    end"""
    arena = play(toml=GEAR, files={"scripts/charm.lua": charm})
    gear = arena.player.give("demo:charm", 2)
    arena.step(5)
    assert arena.world.hurt(arena.player, 10, steady=True) == 8
    gear.remove()
    arena.step()
    score = arena.world.score
    arena.step(5)
    assert arena.world.hurt(arena.player, 10, steady=True) == 10
    assert arena.world.score == score > 0


def test_main_listeners_and_timers_can_wait(play):
    arena = play("""
        game.on("start", function()
          game.after(1, function() print("timer", game.tick) game.wait(0.5) print(game.tick) end)
          game.wait(0.25)
          print("listener", game.tick)
        end)
        game.wait(2)
        print("main", game.tick)
    """)
    arena.step(seconds=3)
    assert log(arena) == ["listener\t15", "timer\t60", "90", "main\t120"]


def test_a_mode_has_input_prompts_settings_and_a_bot(play):
    arena = play(
        mode="demo:duel",
        manifest="[settings.prize]\ndefault = 25",
        toml="""
            [mode.duel]
            script = "rules.lua"
            actions.move = { type = "stick" }
            actions.bet = { type = "button" }
            [character.hero]
            appears = { mode = "duel" }
        """,
        files={
            "rules.lua": """return function(self)
                self:on("autoplay", function(bot)
                  bot.actions.move, bot.actions.bet = { 0, -1 }, true
                  if game.prompt then bot.actions.choose = bot.actions.choose + 1 end
                end)
                repeat game.wait() until game.input:pressed("bet")
                print(game.input:vector("move"))
                game.ask("Bet", { "Small", { label = "Large", details = { "x2" } } }, function(n)
                  game.score = game.settings.prize * n
                  game.lose(game.mode.name .. " is over")
                end)
            end"""
        },
    )
    arena.step(10, bot=True)
    result = arena.result()
    assert (result["log"], result["score"], result["cause"]) == (["0.0\t-1.0"], 50, "Duel is over")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("game.on('atack', print)", "Did you mean 'attack'?"),
        ("game.on('tick')", "one function"),
        ("game.on('tick', 'enemy', print)", "takes no labels"),
        ("game.spawn('imq', 0, 0)", "Did you mean 'demo:imp'?"),
        ("game.spawn('imp', 'left', 0)", "'x' of spawn must be a number, not 'left'"),
        ("game.spawn('imp', 0/0, 0)", "must be a number"),
        ("game.spawn('imp', 0)", "'y' of spawn must be a number, not nil"),
        ("game.spawn('imp', 0, 0, { helth = 1 })", "Did you mean 'health'?"),
        ("local _ = game.plaier", "Did you mean 'player'?"),
        ("game.time = 4", "'time' can only be read"),
        ("game.player.zzz = 4", "go in its `state` table"),
        ("game.player.health = math.huge", "finite number"),
        ("game.player.health = 'full'", "must be a number"),
        ("game.player.tint = 'red'", "'#rrggbb'"),
        ("game.player.ring('bullet')", "call 'ring' with a colon"),
        ("game.player:rign()", "Did you mean 'ring'?"),
        ("game.player:ring('bullet', 2.5)", "must be a whole number"),
        ("game.player:ring('bullet', { cuont = 2 })", "Did you mean 'count'?"),
        ("game.player:ring('bullet', 2, { count = 2 })", "given 'count' twice"),
        ("game.player:aim(1, 2)", "too many arguments: it takes lead"),
        ("game.player:dash { speed = 0 }", "a dash needs a speed above 0"),
        ("game.player:together(5)", "must be a function"),
        ("game.player:warn(1, 'square')", "'circle' or 'beam' or 'cone'"),
        ("game.wait(-1)", "0 seconds or more"),
    ],
)
def test_a_mistake_is_explained_with_its_line_and_can_be_caught(play, code, said):
    arena = play(
        f"""game.on("start", function()
            print(pcall(function() {code} end))
            {code}
            print("not reached")
        end)""",
        faults=True,
    )
    arena.step(3)
    (fault,) = arena.faults
    assert (fault.source, fault.file, fault.line) == ("demo", "main.lua", 3)
    assert said in fault.message
    assert log(arena) == [f"false\tmain.lua:2: {fault.message}"]
