"""Follows a run, and writes what it earns into the ledger."""

import math
from collections.abc import Generator

from prismcade import Body, Event, Summary, World, hookimpl
from prismcade.plugins.kit.progress import gold, perks
from prismcade.plugins.kit.progress.achievements import (
    Achievement,
    Condition,
    followed,
    is_collected,
)
from prismcade.plugins.kit.progress.figures import Figures
from prismcade.plugins.kit.progress.ledger import Ledger, game_of
from prismcade.plugins.kit.scaling import UNCHANGED

_TRACKER = "prismcade:tracker"
_EVERY = 1.0


class Tracker:
    def __init__(self, world: World) -> None:
        self._world = world
        self._figures = Figures(world)
        self._ledger = Ledger(world.saved, game_of(world.mode))
        self._peaks: dict[tuple[str, int], float] = {}
        self._entered: dict[tuple[str, ...], float] = {}
        """What this run has added to each of the totals."""
        self._before = {id for id, it in self._ledger.table("highest", "earned").items() if it}
        self.rewards: dict[str, int] = {}
        """The gold of each achievement that this run has earned."""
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

    def _count(self, amount: float, *keys: str) -> None:
        """Bring this run's part of a total up to date."""
        if gain := amount - self._entered.get(keys, 0):
            self._ledger.add(gain, *keys)
            self._entered[keys] = amount

    def update(self) -> None:
        world, ledger = self._world, self._ledger
        self._fleeting = []
        if world.cheats:
            return
        self._figures.refresh()
        world.state[gold.EARNED] = gold.earned(world)
        self._count(world.state[gold.EARNED], "gold", ledger.game)
        self._count(int(world.outcome in ("won", "lost")), "runs", ledger.game)
        self._count(int(world.outcome == "won"), "wins", ledger.game)
        met = ledger.table("highest", "met", ledger.game)
        for content, _ in self._figures.tally("spawned"):
            if content.id not in met and isinstance(content, Body) and is_collected(content):
                ledger.reach(1, "met", ledger.game, content.id)
        for content, count in self._figures.tally("killed"):
            self._count(count, "kills", content.id)
        pool = world.pool(Achievement.pool)
        for achievement in followed(it for it, _ in pool if isinstance(it, Achievement)):
            if achievement.id not in self._before:
                self._test(achievement)
        ledger.trim()

    def _test(self, achievement: Achievement) -> None:
        world, id = self._world, achievement.id
        if not world.achieved(id) and achievement.when:
            # Every condition is read, since each keeps its own count.
            tests = [self._holds(achievement, *it) for it in enumerate(achievement.when, 1)]
            if all(tests):
                world.achieve(id)
        if achievement.gold and world.achieved(id):
            # Not among the totals, so that two runs which both earn it pay it once.
            self._ledger.reach(achievement.gold, "rewards", self._ledger.game, id)
            self.rewards[id] = achievement.gold

    def _holds(self, achievement: Achievement, place: int, condition: Condition) -> bool:
        now, key = self._read(achievement, place, condition), (achievement.id, place)
        peak, step = self._peaks[key], ("steps", achievement.id, str(place))
        if not condition.figure:
            self._fleeting.append((achievement, place, condition))
        if condition.all_runs:
            self._count(peak, *step)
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
    ledger, twists = Ledger(world.saved, game_of(world.mode)), _twists(world)
    ranks: dict[perks.Perk, int] = dict.fromkeys(twists, 1)
    for it, _ in () if world.daily else world.pool(perks.Upgrade.pool):
        if isinstance(it, perks.Upgrade) and (rank := len(ledger.paid_for(it.id))):
            ranks[it] = min(rank, it.max_rank)
    for player in world.players:
        for perk, rank in ranks.items():
            perks.grant(player, perk, rank)
    if twists:
        # No longer than any other, or it hides the first enemies. The pause screen lists them too.
        world.notice(f"Today's twists: {', '.join(it.name for it in twists)}", gold.COLOR)
    if any((it.enemies, it.bosses) != (UNCHANGED, UNCHANGED) for it in twists):
        world.after(0, lambda: perks.twist_enemies(world, twists))


def _twists(world: World) -> list[perks.Twist]:
    pool = world.pool(perks.Twist.pool) if world.daily else ()
    return perks.twists_of(world.daily, (it for it, _ in pool))


@hookimpl(specname=gold.FOUND, wrapper=True, tryfirst=True)
def pocket(world: World, event: Event) -> Generator[None, object, object]:
    results = yield
    if not event.cancelled:
        world.state[gold.PURSE] = world.state.get(gold.PURSE, 0) + event.amount
        if world.party and not world.cheats:
            world.state[gold.EARNED] = gold.earned(world)
    return results


@hookimpl(specname="summary")
def sum_up(world: World, summary: Summary) -> None:
    if not world.cheats and _TRACKER in world.state:
        rewards = world.state[_TRACKER].rewards.values()
        total = int(math.fsum((world.state.get(gold.EARNED, 0), *rewards)))
        if total and summary.final:
            summary.line("", "Gold", f"+{total:,}")
    for twist in () if summary.final else _twists(world):
        summary.line("Today's twists", twist.name, id=twist.id)


# A wrapper, since any other listener may still add to what the run has earned.
@hookimpl(specname="end", wrapper=True, tryfirst=True)
def close(world: World) -> Generator[None, object, object]:
    results = yield
    if world.tick:
        world.state[_TRACKER].update()
    else:
        Ledger(world.saved, game_of(world.mode)).trim()
    return results
