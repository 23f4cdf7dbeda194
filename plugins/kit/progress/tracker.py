"""Follows a run, and writes what it earns into the ledger."""

from collections.abc import Generator

from prismcade import World, hookimpl
from prismcade.plugins.kit.progress.achievements import Achievement, Condition
from prismcade.plugins.kit.progress.figures import Figures
from prismcade.plugins.kit.progress.ledger import Ledger, game_of

_TRACKER = "prismcade:tracker"
_EVERY = 1.0


class Tracker:
    def __init__(self, world: World) -> None:
        self._world = world
        self._figures = Figures(world)
        self._ledger = Ledger(world.saved, game_of(world.mode))
        self._peaks: dict[tuple[str, int], float] = {}
        self._entered: dict[tuple[str, int], float] = {}
        """How much of each peak the totals have had."""
        self._fleeting: list[tuple[Achievement, int, Condition]] = []
        self._watching = False

    def poll(self) -> None:
        self.update()
        self._world.after(_EVERY, self.poll)
        if not self._watching:
            self._watch()

    def _watch(self) -> None:
        """A field can rise and fall between two polls, as a combo does."""
        for achievement, place, condition in self._fleeting:
            self._read(achievement, place, condition)
        self._watching = bool(self._fleeting)
        if self._watching:
            self._world.after(0, self._watch)

    def _read(self, achievement: Achievement, place: int, condition: Condition) -> float:
        now, key = self._figures.read(condition, achievement), (achievement.id, place)
        self._peaks[key] = max(now, self._peaks.get(key, now))
        return now

    def update(self) -> None:
        world = self._world
        self._figures.refresh()
        self._fleeting = []
        for achievement, _ in () if world.cheats else world.pool(Achievement.pool):
            if not isinstance(achievement, Achievement) or world.achieved(achievement.id):
                continue
            tests = [self._holds(achievement, *it) for it in enumerate(achievement.when, 1)]
            if tests and all(tests):
                world.achieve(achievement.id)

    def _holds(self, achievement: Achievement, place: int, condition: Condition) -> bool:
        now, key = self._read(achievement, place, condition), (achievement.id, place)
        peak, step = self._peaks[key], ("steps", achievement.id, str(place))
        if not condition.figure:
            self._fleeting.append((achievement, place, condition))
        if condition.all_runs:
            self._ledger.add(peak - self._entered.get(key, 0), *step)
            self._entered[key] = peak
            now = peak = self._ledger.number("totals", *step)
        elif condition.goal is not None:
            self._ledger.reach(peak, *step)
        return (condition.goal is None or peak >= condition.goal) and (
            condition.at_most is None or now <= condition.at_most
        )


@hookimpl(specname="start", tryfirst=True)
def begin(world: World) -> None:
    tracker = world.state[_TRACKER] = Tracker(world)
    world.after(0, tracker.poll)


# A wrapper, since any other listener may still add to what the run has earned.
@hookimpl(specname="end", wrapper=True, tryfirst=True)
def close(world: World) -> Generator[None, object, object]:
    results = yield
    if world.tick:
        world.state[_TRACKER].update()
    return results
