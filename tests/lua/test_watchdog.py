"""The watchdog on a machine of our own making, whose clock moves only when we say."""

import itertools
import random

import pytest

from prismcade.core.modding.lua import limits, sandbox, watchdog
from prismcade.testing import Arena

SLOW = "took far longer"
#: Seconds for an instruction: a plain one, and one that goes through 2,000 `__index` tables.
PLAIN, CRAFTED = 1e-8, 1e-5
BUSY = "for _ = 1, 1e6 do end"
CHAIN = "local t = {} for _ = 1, 20 do t = setmetatable({}, { __index = t }) end\n"


class Machine:
    def __init__(self):
        self.now, self.looks = 0.0, 0
        self.plain = self.mod = PLAIN
        self.mod_stalls = self.reference_stalls = itertools.repeat(0)

    def stretch(self):
        self.looks += 1
        self.now += 1000 * self.mod + next(self.mod_stalls)

    def lap(self):
        self.now += 10_000 * self.plain + next(self.reference_stalls)


@pytest.fixture
def machine(monkeypatch):
    """Its every look at the wall clock shows a new second, so the watchdog is always awake."""
    machine, look, read = Machine(), watchdog.Watchdog.look, sandbox.runtime_file
    monkeypatch.setattr(watchdog, "thread_time", lambda: machine.now)
    monkeypatch.setattr(watchdog, "_reference", lambda: machine.lap)
    monkeypatch.setattr(watchdog.Watchdog, "look", lambda *them: machine.stretch() or look(*them))
    monkeypatch.setattr(
        sandbox,
        "runtime_file",
        lambda name: b"os.time = math.random " * (name == b"boot") + read(name),
    )
    return machine


def every_tick(code):
    return f"game.on('tick', function() {code} end)"


def stalls(seed, share, seconds):
    chance = random.Random(seed)
    return (seconds * (chance.random() < share) for _ in itertools.count())


@pytest.mark.parametrize("slowness", [0.1, 1, 1000])
def test_the_speed_of_the_machine_decides_nothing(machine, play, slowness):
    machine.plain, machine.mod = PLAIN * slowness, PLAIN * slowness * 20
    arena = play(CHAIN + every_tick("for _ = 1, 5e5 do local _ = t.x end"), faults=True)
    arena.step(3)
    assert not arena.faults and machine.looks > 3000
    machine.mod = CRAFTED * slowness
    arena.step(1)
    [fault] = arena.faults
    assert SLOW in fault.message and (fault.source, fault.file, fault.line) == (
        "demo",
        "main.lua",
        2,
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("in_reference", [0, 0.5])
def test_stalls_stop_nobody(machine, play, seed, in_reference):
    machine.mod_stalls = itertools.chain([0] * 99, [3600] * (limits.SLOW_ROUNDS - 1), [0] * 9999)
    machine.reference_stalls = stalls(seed, in_reference, 60)
    arena = play(every_tick(BUSY))
    arena.step(3)
    # A machine that is throttled stalls as often in the reference as in the mod.
    machine.mod_stalls, machine.reference_stalls = stalls(seed, 0.02, 1), stalls(seed + 9, 0.2, 1)
    arena.step(10)
    assert not arena.faults and machine.now > 3600


def test_a_machine_that_changes_its_speed_stops_nobody(machine, play):
    arena = play(every_tick(BUSY))
    for slowness in (1000, 1, 1000, 1):
        machine.plain = PLAIN * slowness
        machine.mod_stalls = itertools.chain([0.5] * 3, itertools.repeat(1000 * machine.plain))
        arena.step(1)
    assert not arena.faults


def test_a_little_slow_work_is_no_fault_even_on_a_slow_machine(machine, play):
    arena = play(every_tick("for _ = 1, 3e4 do end"))
    machine.plain, machine.mod = PLAIN * 1000, CRAFTED * 1000
    arena.step(10)
    assert not arena.faults


def test_the_time_of_the_game_and_of_other_mods_is_left_out(machine, pack, monkeypatch):
    def slow_log(*_):
        machine.now += 10

    monkeypatch.setattr("prismcade.core.modding.lua.quotas.Quotas.log", slow_log)
    caller = every_tick(
        "for _ = 1, 50 do for _ = 1, 999 do end print() game.spawn('imp', 0, 0) end"
    )
    hearer = "game.on('spawn', function() for _ = 1, 2000 do end print() end)"
    arena = Arena(mods=[pack(caller), pack(hearer, name="other")])
    arena.step(2)
    assert not arena.faults and machine.now > 2000


@pytest.mark.parametrize(
    "main",
    [
        "while true do end",
        every_tick("while true do pcall(function() while true do end end) end"),
        every_tick("while true do game.count() end"),
    ],
)
def test_slow_code_is_stopped_in_loading_under_pcall_and_between_calls(machine, play, main):
    machine.mod = CRAFTED * 10
    arena = play(main, faults=True)
    arena.step(1)
    assert [SLOW in fault.message for fault in arena.faults] == [True]
    assert machine.now < 2


def test_so_are_many_scripts_that_each_run_too_little_to_be_counted(machine, play):
    arena = play(script="return function() while true do game.wait() end end", faults=True)
    for _ in range(200):
        arena.world.spawn("demo:imp", 500, 500)
    arena.step(2)
    machine.mod = CRAFTED * 10
    arena.step(1)
    assert [SLOW in fault.message for fault in arena.faults] == [True]


def test_being_watched_does_not_change_the_count(request, play):
    def turns():
        main = "n = 0 while true do n = n + 1 if n % 97 == 0 then game.score = n end end"
        arena = play(every_tick(main), faults=True)
        arena.step(1)
        return arena.world.score

    unwatched = turns()
    machine = request.getfixturevalue("machine")
    assert turns() == unwatched > 10_000 and machine.looks > 100
