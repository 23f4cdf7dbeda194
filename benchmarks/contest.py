"""Prismcade against its rivals, on the horde workload."""

import sys
from collections.abc import Callable, Iterator

from benchmarks.frames import has_mesa
from benchmarks.ours import Prismcade
from benchmarks.report import Figure
from benchmarks.rivals.native import LuaJit, PlainC
from benchmarks.rivals.sprites import Sprites
from benchmarks.workload import Contender, State, UnavailableError, neighbours, take_turns

CLUMPING = 90
"""Seconds of play before measuring. By then deaths and arrivals balance, at either size."""
RIVALS: dict[str, Callable[[State], Contender]] = {
    "sprites": Sprites,
    "LuaJIT": LuaJit,
    "C": PlainC,
}


def _clumped(enemies: int) -> Prismcade:
    ours = Prismcade(enemies)
    ours.play(CLUMPING)
    return ours


def _race(ours: Prismcade, rounds: int, turn: int) -> tuple[dict[str, float], dict[str, str]]:
    """Each contender's median tick from the same moment, and the work that it did."""
    state, before = ours.state(), ours.hits
    field: dict[str, Contender] = {"ours": ours}
    for name, rival in RIVALS.items():
        try:
            field[name] = rival(state)
        except UnavailableError as reason:
            print(f"Skipping {name}: {reason}.", file=sys.stderr)
    times = take_turns({name: it.tick for name, it in field.items()}, rounds, turn)
    work = {}
    for name, contender in field.items():
        hits = (contender.hits - (before if contender is ours else 0)) / (rounds * turn)
        density = neighbours(contender.places(), 24).mean()
        work[name] = f"{times[name]:.3g} ms, {hits:.3g} hits a tick, {density:.1f} neighbours"
    return times, work


def large() -> Iterator[Figure]:
    ours = _clumped(10_000)
    times, work = _race(ours, rounds=12, turn=10)
    detail = {name: f"{it}; ours {work['ours']}" for name, it in work.items()}
    name, ratio = "Tick, 10,000 clumped, against pygame sprites", times["sprites"] / times["ours"]
    yield Figure(name, ratio, "× faster", "at least", 35, 70, detail["sprites"])
    if "LuaJIT" in times:
        name, ratio = "The same against LuaJIT tables", times["LuaJIT"] / times["ours"]
        yield Figure(name, ratio, "× faster", "at least", 1.1, 2, work["LuaJIT"])
    if "C" in times:
        ratio = times["ours"] / times["C"]
        yield Figure("The same against C", ratio, "× slower", "at most", 2.5, 1.5, work["C"])
    yield _frames(ours, "Whole frame with effects, 10,000, against sprites", 7, 12)
    if has_mesa():
        yield _frames(ours, "The same on the GPU path", 20, 35, gpu=True)


def _frames(ours: Prismcade, name: str, must: float, aim: float, gpu: bool = False) -> Figure:
    sprites = Sprites(ours.state())
    times = take_turns({"ours": ours.frames(gpu), "sprites": sprites.frame}, rounds=12, turn=10)
    detail = f"{times['sprites']:.3g} ms with no effects; ours {times['ours']:.3g} ms"
    return Figure(name, times["sprites"] / times["ours"], "× faster", "at least", must, aim, detail)


def small() -> Iterator[Figure]:
    times, work = _race(_clumped(1_000), rounds=20, turn=30)
    name, ratio = "Tick, 1,000, against pygame sprites", times["sprites"] / times["ours"]
    yield Figure(
        name, ratio, "× faster", "at least", 12, 20, f"{work['sprites']}; ours {work['ours']}"
    )


def scaling() -> Iterator[Figure]:
    few, many = Prismcade(5_000), Prismcade(50_000)
    few.play(0.25)
    many.play(0.25)
    times = take_turns({"few": few.tick, "many": many.tick}, rounds=6, turn=10)
    name, ratio = "Tick at 50,000 against 5,000, evenly spread", times["many"] / times["few"]
    yield Figure(
        name, ratio, "×", "at most", 12, 10, f"{times['many']:.3g} and {times['few']:.3g} ms"
    )
