"""What comes when: levels with a boss between them, or one unbroken flood."""

import itertools
from collections.abc import Iterator, Mapping
from random import Random
from typing import Annotated, get_args

import attrs

from prismcade import (
    STEP,
    Amount,
    Content,
    Group,
    Label,
    Range,
    Ref,
    Seconds,
    Share,
    Steps,
    Task,
    Verb,
    World,
    exact,
)
from prismcade.plugins.kit import draw_lots
from prismcade.plugins.neo.rules import composer
from prismcade.plugins.neo.rules.level import NeoLevel
from prismcade.plugins.neo.rules.lookup import foes
from prismcade.plugins.neo.rules.waves import Side, Wave, send

STAGE = "neo:stage"
_TASK, _RIVALS = "neo:stage_task", "neo:rivals_met"
LevelId = Annotated[str, Ref("level", needed=False)]
EnemyId = Annotated[str, Ref("enemy", needed=False)]
Growth = Annotated[float, Range(0, 10)]
#: About how long a level and its boss take, for a run that starts with the clock ahead.
_LEVEL_SECONDS = 100


@attrs.define
class Stage:
    """Where the run is, for the HUD and the sky."""

    title: str
    color: str
    progress: float = 0


@attrs.frozen(kw_only=True)
class Levels(Verb):
    """For a mode: one level after another, with a boss from the pool `bosses` after each.

    First come `opening`, then those in the pool `levels`, in an order drawn by weight, and then
    generated ones without end. The player's `level` is the level's number.
    """

    opening: tuple[LevelId, ...] = ()
    """The first levels, in order."""
    only: LevelId = ""
    """Play just this level, with no boss, and win by clearing it."""
    start: Annotated[int, Range(1, 1000)] = 1
    """The number to start at, unless `--level` is higher."""
    heal: Share = 0.5
    """The share of the player's health that beating a boss restores."""
    bonus: Amount = 500
    """Points for clearing a level and its boss."""
    rivals: Label = ""
    """Bosses with this label take turns of their own, and none comes twice before all have."""
    rivals_between: Annotated[int, Range(1, 100)] = 2
    """How many levels they end, after each that one of the other bosses does."""

    def update(self, world: World, group: Group) -> None:
        if _TASK not in world.state:
            world.state[_TASK] = Task(world, self._campaign(world))
        world.state[_TASK].advance()

    def _campaign(self, world: World) -> Steps:
        first = max(int(world.player.level), self.start, 1 + int(world.time / _LEVEL_SECONDS))
        for player in world.players:
            player.level = first
        if self.only:
            if isinstance(level := world.content(self.only), NeoLevel):
                yield self._play(world, first, level.name, level.color, level.waves)
            world.score += world.emit("neo:level_cleared", number=first).bonus
            world.win("The level is clear")
            return
        written = self._written(world)
        for _ in range(first - 1):
            next(written)
        for number in itertools.count(first):
            if level := next(written):
                yield self._play(world, number, level.name, level.color, level.waves)
            else:
                # From the seed alone, so that one seed has the same levels however it is played.
                random = Random(f"{world.seed} {number}")
                yield self._play(
                    world, number, *composer.compose(random, world.pool("waves"), number)
                )
            yield self._boss(world, number)
            for player in world.players:
                world.level_up(player)

    def _opening(self, world: World) -> list[NeoLevel]:
        return [it for it in map(world.content, self.opening) if isinstance(it, NeoLevel)]

    def _written(self, world: World) -> Iterator[NeoLevel | None]:
        """Each written level once, and None whenever there is no other to be had."""
        played: list[Content] = list(opening := self._opening(world))
        yield from opening
        while True:
            pool = world.pool("levels")
            fresh = [it for it in pool if isinstance(it[0], NeoLevel) and it[0] not in played]
            played += (drawn := draw_lots(world, fresh))
            yield next((it for it in drawn if isinstance(it, NeoLevel)), None)

    def _play(
        self, world: World, number: int, name: str, color: str, waves: tuple[Wave, ...]
    ) -> Steps:
        stage = world.state[STAGE] = Stage(f"Level {number} · {name}", color)
        world.notice(name, "#ffffff")
        world.emit("neo:level_started", number=number, name=name)
        yield 1.5
        regulars = {wave.enemy for level in self._opening(world) for wave in level.waves}
        regulars |= {wave.enemy for wave in waves}
        for sent, wave in enumerate(waves, 1):
            send(world, wave)
            stage.progress = sent / len(waves)
            if wave.pause:
                send_guests(world, regulars)
                yield _lull(world, wave.pause)
        yield
        while foes(world):
            yield 0.2

    def _draw_boss(self, world: World, number: int) -> list[Content]:
        pool = world.pool("bosses")
        rivals = [it for it in pool if self.rivals and it[0].matches(self.rivals)]
        if not (rivals and (number - 1) % (self.rivals_between + 1)):
            return draw_lots(world, [it for it in pool if it not in rivals])
        met = world.state.setdefault(_RIVALS, [])
        if all(it in met for it, _ in rivals):
            met.clear()
        met += (drawn := draw_lots(world, [it for it in rivals if it[0] not in met]))
        return drawn

    def _boss(self, world: World, number: int) -> Steps:
        for content in self._draw_boss(world, number):
            boss = yield herald(world, content)
            while boss and boss.alive:
                yield 0.1
            world.effect("shake", size=0.8)
        for player in world.players:
            player.heal(player.max_health * self.heal)
        bonus = world.emit("neo:level_cleared", number=number, bonus=self.bonus).bonus
        world.score += bonus
        world.notice("Level clear", "#7dffb0", 2)
        if bonus:
            world.effect("text", world.player.x, world.player.y - 40, text=f"{bonus:+g}")
        yield 3


def herald(world: World, boss: Content) -> Steps:
    """Announce a boss, and bring it in. Returns its entity."""
    world.notice(f"{boss.name} approaches", "#ff7088")
    world.sound("prismcade:warning_sound")
    world.emit("prismcade:boss_announced", id=boss.id)
    yield 2.5
    return world.spawn(boss.id, world.mode.width / 2, -70)


def send_guests(world: World, regulars: set[str]) -> None:
    """Let in enemies that appear in the mode but that the level's author did not know of."""
    for enemy in draw_lots(world, world.pool("waves")):
        if enemy.id not in regulars:
            side = world.random.choice(get_args(Side))
            send(world, composer.wave_of(world.random, enemy, 0.6, side, 0))


def _lull(world: World, seconds: float) -> Steps:
    """Wait for the next wave, but never for long with next to nothing to shoot at."""
    waited = 0.0
    while waited < seconds:
        # The last wait takes the odd rest with it, which alone might be shorter than a tick.
        yield (span := 0.25 if seconds - waited >= 0.5 else seconds - waited)
        waited += span
        if world.count("enemy", "enemy") < 2 and waited > 1:
            return


@attrs.frozen(kw_only=True)
class Flood(Verb):
    """For a mode: waves from the pool `waves` come without a break, ever larger and sooner."""

    level_every: Annotated[float, Range(1, 1e6)] = 30
    """The seconds after which the player's `level` rises, and with it `neo:pace`."""
    pause: Seconds = 5
    """The time between two waves, at the first level."""
    growth: Growth = 0.1
    """The share that a wave's strength grows by, each level."""
    debuts: Mapping[EnemyId, Seconds] = attrs.field(factory=dict)
    """Enemies that are held back at first, each with the time at which it joins."""

    def update(self, world: World, group: Group) -> None:
        before, now = ((world.time - ago + 1e-7) / self.level_every for ago in (STEP, 0))
        if _TASK not in world.state:
            for player in world.players:
                player.level += int(before)
            world.state[_TASK] = Task(world, self._waves(world))
            world.state[STAGE] = Stage("", "#3040a0")
        if int(now) > int(before):
            for player in world.players:
                world.level_up(player)
        stage: Stage = world.state[STAGE]
        stage.title, stage.progress = f"Danger {world.player.level:.0f}", now % 1
        world.state[_TASK].advance()

    def _waves(self, world: World) -> Steps:
        yield 1
        while True:
            rise = 1 + self.growth * (world.player.level - 1)
            pool = world.pool("waves")
            due = [it for it in pool if world.time >= self.debuts.get(it[0].id, 0)]
            for enemy in draw_lots(world, due or pool):
                side = world.random.choice(get_args(Side))
                send(world, composer.wave_of(world.random, enemy, 0.8 * rise, side, 0))
            yield _lull(world, max(0.25, self.pause / exact.pow(rise, 0.7)))
