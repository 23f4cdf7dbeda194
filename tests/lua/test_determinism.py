"""A run with Lua is a function of its content, seed and inputs, whether or not it is drawn."""

import attrs
import pytest

from prismcade.core.modding.library import Selection, load_library
from prismcade.core.modding.lua import limits
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run

MODE = """
    [mode.field]
    [character.hero]
    appears = { mode = "field" }
"""

SHUFFLER = """
    local Key = {}
    local cache = setmetatable({}, { __mode = "k" })
    local late = {}
    setmetatable(late, late).__mode = "v"

    local function stir()
      local words, objects, rows = {}, {}, {}
      for n = 1, 40 do
        words["word" .. math.random(1000)] = n
        objects[setmetatable({}, Key)] = n
        cache[setmetatable({}, Key)], late[#late + 1] = n, {}
      end
      for _, entity in ipairs(game.find("imp")) do objects[entity] = entity.id end
      for _, keys in ipairs { words, objects } do
        for key, n in pairs(keys) do rows[#rows + 1] = { rank = n % 3, n = n, key = key } end
      end
      for n = 1, 150 do rows[#rows + 1] = { rank = n % 3, n = n } end
      table.sort(rows, function(a, b) return a.rank < b.rank end)
      local sum = select(2, next(words)) + tonumber(("%p"):format(rows)) + #late
      sum = sum + tonumber(tostring({}):sub(8)) + collectgarbage("count")
      for place, row in ipairs(rows) do sum = (sum * 31 + row.n * place) % 1000003 end
      for _, n in next, cache do sum = sum + n end
      return sum
    end

    game.on("tick", function()
      if game.tick <= 20 then
        local sum = stir()
        game.spawn("imp", sum % 1280, sum % 719)
        print(sum)
      end
    end)
"""


class Recorder:
    """A canvas that notes what is drawn on it."""

    time, symbols, best = 1.5, True, 70.0

    def __init__(self):
        self.strokes = []
        self.below = self.above = self

    def position(self, entity):
        return entity.x, entity.y

    def __getattr__(self, shape):
        return lambda *values, **named: self.strokes.append((shape, *values, *named.items()))


@pytest.fixture
def start(pack):
    def begin(main, **options):
        library = load_library(Selection(mods=(pack(main, toml=MODE),), no_mods=True))
        return Run(library.blueprint, Options(mode="demo:field", **options))

    return begin


def played(run, ticks, frames=0):
    for _ in range(ticks):
        run.step({})
        for _ in range(frames):
            run.draw(Recorder())
    return run.result()


def test_one_state_hash_across_processes(pack, cli_process):
    mod = pack(SHUFFLER, toml=MODE)
    call = ("sim", "demo:field", "--mod", mod, "--seconds", 1, "--json", "--seed")
    first, second = (cli_process(*call, 1, PYTHONHASHSEED=n).json for n in "12")
    assert first == second and len(set(first["log"])) == 20 and not first["faults"]
    assert cli_process(*call, 2).json["log"] != first["log"]


def test_keys_with_no_serial_number_are_walked_with_one_warning(play):
    arena = play("""for _ = 1, 3 do
        local sum = 0
        for _, n in pairs { [{}] = 1, [{}] = 2, [print] = 4 } do sum = sum + n end
        print(sum)
    end""")
    warning, *sums = arena.result()["log"]
    assert "demo: warning" in warning and "may drift" in warning and sums == ["7"] * 3


def test_a_mod_draws_shapes_bars_and_text(start):
    run = start("""game.on("draw", function(canvas)
        canvas:text(canvas.best, 10, 20, { align = "right" })
        canvas:bar(1, 2, 30, 4, 0.5, "#ff000080")
        local x, y = canvas:position(game.player)
        canvas.below:circle(x, y, 9, "#00ff00", 2)
        canvas.above:polygon({ { 0, 0 }, { x = 5, y = 0 }, { 0, 5 } }, "#0000ff")
    end)""")
    run.draw(canvas := Recorder())
    assert canvas.strokes == [
        ("text", "70", 10, 20, ("align", "right")),
        ("bar", 1, 2, 30, 4, 0.5, "#ff000080"),
        ("circle", 640, 360, 9, "#00ff00", 2),
        ("polygon", [(0, 0), (5, 0), (0, 5)], "#0000ff"),
    ]


def test_drawing_leaves_no_trace_even_in_the_budget(start):
    """The mod ends by burning what is left of a tick, and so shows how much that was."""
    main = f"""{SHUFFLER}
        local walked = {{ a = 1, b = 2, c = 3 }}
        game.on("draw", function(canvas)
          canvas:text(tostring(walked) .. tostring(setmetatable({{}}, {{}})), math.random(99), 0)
          next(walked, "a")
          for _, imp in ipairs(game.find("imp")) do local _ = imp.state, imp.content.name end
          for _ = 1, 50000 do end
          local _ = ("text"):match("t(.-)t")
        end)
        game.after(22 / 60, function()
          print(walked, next(walked, "b"), ("text"):match("t(.-)t"))
          for _, imp in ipairs(game.find("imp")) do local _ = imp.state, imp.content.name end
          for _ = 1, 700000 do end
          while true do game.score = game.score + 1 end
        end)"""
    unseen, seen = played(start(main), 25), played(start(main), 25, frames=2)
    assert unseen == seen and unseen["score"] > 100
    assert "budget" in unseen["faults"][0]["message"]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("game.player.x = 5", "cannot set 'x'"),
        ("game.player.hidden = true", "cannot set 'hidden'"),
        ("game.score = 5", "cannot set 'score'"),
        ("game.spawn('imp', 0, 0)", "cannot call spawn"),
        ("game.random()", "cannot call random"),
        ("game.player:ring()", "cannot call ring"),
        ("game.wait(1)", "cannot call wait"),
        ("while true do end", "budget"),
        ("canvas:text('big', 0, 0, 1e5)", "'size' must be at most"),
        ("canvas:circle(0, 0, 5, 'red')", "'#rrggbb'"),
        ("while true do canvas:line(0, 0, 1, 1, '#ffffff') end", "shapes in a frame"),
    ],
)
def test_a_draw_hook_that_fails_is_reported_and_changes_nothing(start, code, said):
    main = f"""game.on("tick", function() game.spawn("imp", math.random(99), 0) end)
        game.on("draw", function(canvas) {code} end)"""
    run = start(main)
    seen = played(run, 3, frames=1)
    assert seen["state_hash"] == played(Run(run.blueprint, run.options), 3)["state_hash"]
    (fault,) = seen["faults"]
    assert fault["line"] == 2 and said in fault["message"] and seen["spawned"]["demo:imp"] == 3


def test_the_rules_cannot_read_a_canvas_that_was_kept(start):
    run = start("""local kept
        game.on("draw", function(canvas) kept = canvas end)
        game.on("tick", function() game.score = kept and kept.time or 0 end)""")
    assert "only lent" in played(run, 2, frames=1)["faults"][0]["message"]


def test_a_replay_strikes_where_the_clock_did(start, monkeypatch):
    monkeypatch.setattr(limits, "SLOW_TICK", -1)
    monkeypatch.setattr(limits, "PATIENCE", 0)
    # Only the clock can end the recording, and only the record can end the replay.
    monkeypatch.setattr(limits, "INSTRUCTIONS", 10**15)
    run = start("game.after(0.05, function() while true do game.score = game.score + 1 end end)")
    recorded = played(run, 5)
    assert [strike[:2] for strike in run.strikes] == [("demo", 3)]
    assert "held up the game" in recorded["faults"][0]["message"] and recorded["score"]
    monkeypatch.setattr(limits, "PATIENCE", 60)
    again = Run(run.blueprint, attrs.evolve(run.options, strikes=tuple(run.strikes)))
    assert played(again, 5) == recorded and again.strikes == run.strikes
