"""A run with Lua is a function of its content, seed and inputs, whether or not it is drawn."""

import itertools
import time

import pytest

from prismcade.core.modding.library import Selection, load_library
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
        objects[setmetatable({}, Key)], objects[{}], objects[function() return n end] = n, n, -n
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
    width, height = 1280, 720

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


def test_tables_and_functions_are_walked_in_the_order_in_which_they_became_keys(play):
    arena = play("""local keys = {}
        for n = 1, 60 do keys[n] = n % 2 == 0 and {} or function() return n end end
        local t = { [keys[60]] = 1, [print] = 2 }
        for n = 59, 1, -1 do
          if n % 3 == 0 then rawset(t, keys[n], 62 - n) else t[keys[n]] = 62 - n end
        end
        for _, n in pairs(t) do print(n) end
        for _, n in next, t do print(n) end""")
    assert arena.result()["log"] == [str(n) for n in range(1, 62)] * 2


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
          for _ = 1, 1700000 do end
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


def test_many_draw_hooks_share_one_budget_for_each_frame(start):
    run = start("""for _ = 1, 500 do
          game.on("draw", function(canvas) for _ = 1, 1.9e6 do end canvas:text("x", 0, 0) end)
        end""")
    drawn = []
    for _ in range(2):
        run.draw(canvas := Recorder())
        drawn.append(len(canvas.strokes))
    assert 15 < drawn[0] == drawn[1] < 25
    assert "budget" in run.result()["faults"][0]["message"]


def test_the_rules_cannot_read_a_canvas_that_was_kept(start):
    run = start("""local kept
        game.on("draw", function(canvas) kept = canvas end)
        game.on("tick", function() game.score = kept and kept.time or 0 end)""")
    assert "only lent" in played(run, 2, frames=1)["faults"][0]["message"]


@pytest.mark.parametrize("work", ["", "local _ = long .. game.score"])
def test_a_runaway_is_stopped_at_the_same_point_whatever_the_clock_says(start, monkeypatch, work):
    run = start(f"""local long = ("x"):rep(1e6)
        game.after(0.05, function() while true do game.score = game.score + 1 {work} end end)""")
    quick = played(run, 5)
    assert "never waits" in quick["faults"][0]["message"] and quick["score"] > 100
    hours = itertools.count(0, 3600)
    for clock in ("time", "monotonic", "perf_counter", "process_time", "thread_time"):
        monkeypatch.setattr(time, clock, lambda: next(hours))
    assert played(Run(run.blueprint, run.options), 5) == quick
