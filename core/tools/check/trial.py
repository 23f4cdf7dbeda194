"""One run, stage-managed so that a bot meets one piece of content in all of its states."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import attrs

from prismcade.core.errors import Fault, UserError
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.blueprint import Blueprint, Options
from prismcade.core.sim.model.cast import appearances
from prismcade.core.sim.model.clock import RATE
from prismcade.core.sim.model.definitions import VIEW, Body, Character, Content, Gear, Mode
from prismcade.core.sim.model.events import Effect
from prismcade.core.sim.model.values import LARGEST
from prismcade.core.sim.run import Run
from prismcade.core.tools.check.labels import Asked, unmatched
from prismcade.core.tools.headless import drive

if TYPE_CHECKING:
    from prismcade.core.tools.check.sheet import Camera

#: The shares of health that a fighter is taken through, for scripts that watch it themselves.
_RUNGS = (0.7, 0.45, 0.2, 0.05)
_MOST_STAGES = 24
#: A trial whose ticks take this many times as long as they stand for is cut short.
_HOPELESS = 5


@attrs.frozen
class Trial:
    mode: str
    subject: str
    seconds: float
    """How long a phase is watched. Everything else takes a share of this."""
    brief: bool = False
    """The pack changes none of its scripts, and nothing in their tuning."""
    brought_by: str = ""


@attrs.define
class Outcome:
    faults: dict[Fault, str] = attrs.field(factory=dict)
    """Each with the stage in which it came up."""
    stages: list[str] = attrs.field(factory=list)
    hashes: list[str] = attrs.field(factory=list)
    """The state after each second, and at the end."""
    costs: list[float] = attrs.field(factory=lambda: [0.0])
    """The processor time of each second of play. The last is of a part of one."""
    ticks: int = 0
    cut_short: bool = False
    met: set[str] = attrs.field(factory=set)
    """What the game and the pack spawned by themselves."""
    pools: set[str] = attrs.field(factory=set)
    unmatched: list[Asked] = attrs.field(factory=list)
    pictures: dict[str, bytes] = attrs.field(factory=dict)
    undrawn: list[str] = attrs.field(factory=list)
    """What could not be drawn, and why."""


class _Over(Exception):
    """There is no more to learn from this run."""


def play(blueprint: Blueprint, trial: Trial, camera: Callable[[Run], Camera] | None) -> Outcome:
    outcome = Outcome()
    try:
        _Referee(blueprint, trial, outcome, camera).conduct()
    except UserError as error:
        outcome.faults[Fault(trial.subject, "", 0, str(error))] = ""
    return outcome


class _Referee:
    def __init__(
        self,
        blueprint: Blueprint,
        trial: Trial,
        outcome: Outcome,
        camera: Callable[[Run], Camera] | None,
    ) -> None:
        self._trial, self._outcome = trial, outcome
        self._placed: set[int] = set()
        self._content = content = blueprint.content[trial.subject]
        if not isinstance(content, Body):
            blueprint = _favouring(blueprint, content)
        character = content.id if isinstance(content, Character) else ""
        options = Options(mode=trial.mode, character=character, unlocked=True)
        self._run = run = Run(blueprint, options, self._hear)
        run.locks.cheated = False  # What a pack does only in a fair run has to be tried too.
        self._note_pools()
        self._camera = camera(run) if camera else None
        self._steps = drive(run, LARGEST)
        self._subject: Entity | None = None
        self._stage = "the start"

    def _hear(self, effect: Effect) -> None:
        if effect.type == "spawn" and effect.entity not in self._placed:
            self._outcome.met.add(effect.id)

    def _note_pools(self) -> None:
        kinds, pool = self._run.prefabs, self._run.prefabs.pool

        def noting(name: str, time: float) -> list[tuple[Content, float]]:
            self._outcome.pools.add(name)
            return pool(name, time)

        setattr(kinds, "pool", noting)  # noqa: B010 (a type checker forbids replacing a method)

    def conduct(self) -> None:
        run, content, outcome = self._run, self._content, self._outcome
        with contextlib.suppress(_Over):
            self._watch(0.1)
            if isinstance(content, Gear):
                self._wield(content)
            elif not isinstance(content, Body) or isinstance(content, Mode | Character):
                self._live()
            elif content.role == "fighter":
                self._fight(content)
            else:
                self._touch(content)
        run.stop()
        outcome.faults = dict.fromkeys(run.guard.faults, self._stage)
        outcome.hashes.append(run.state_hash())
        outcome.unmatched = unmatched(run)
        outcome.ticks = run.tick
        if self._camera:
            outcome.pictures, outcome.undrawn = self._camera.develop(), self._camera.problems

    def _watch(self, seconds: float, stage: str = "", hold: Callable[[], object] = int) -> None:
        """Let the bot play, and keep it alive."""
        run, outcome = self._run, self._outcome
        if stage:
            self._stage = stage
            outcome.stages += [stage] * (stage not in outcome.stages)
        end = run.tick + max(2, round(seconds * RATE))
        while run.tick < end:
            if run.over or run.guard.faults or outcome.cut_short:
                raise _Over
            if run.player and self._stage != "defeat":
                run.player.health_floor = min(1, run.player.max_health / 2)
                if run.player.health <= run.player.health_floor:
                    run.player.health = run.player.max_health
            hold()
            self._step()
            if self._camera and run.player:
                picture = "in action" if stage.endswith("health") else stage
                self._camera.look(picture, self._subject)

    def _step(self) -> None:
        run, outcome = self._run, self._outcome
        before, began = run.tick, time.thread_time()
        next(self._steps, None)
        outcome.costs[-1] += time.thread_time() - began
        outcome.cut_short = outcome.costs[-1] > _HOPELESS
        if run.tick > before and run.tick % RATE == 0:
            outcome.costs.append(0)
            outcome.hashes.append(run.state_hash())

    def _place(self, id: str, distance: float, by: Entity | None = None) -> Entity:
        """Spawn something beside the player; in an arena of one screen, toward its far end."""
        world, player = self._run.world, self._run.world.player
        x, y = player.x, player.y
        if world.mode.width > VIEW[0]:
            x += distance if x <= world.mode.width / 2 else -distance
        else:
            y += distance if y < world.mode.height / 2 else -distance
        entity = world.spawn(id, *world.free_place(x, y), by=by)
        if entity is None:
            raise _Over
        self._placed.add(entity.id)
        self._run.settle()
        return entity

    def _summoner(self) -> Entity | None:
        """A minion's script may count on having an owner."""
        master = self._run.blueprint.content.get(self._trial.brought_by)
        if isinstance(master, Gear):
            return self._run.world.player.give(master.id)
        if isinstance(master, Character) or self._content.everywhere is True:
            return self._run.player
        if isinstance(master, Body) and master.role == "fighter":
            return self._place(master.id, 380)
        return None

    def _fight(self, content: Body) -> None:
        """Hold it at each stage of its health for a time, then kill it."""
        trial, by = self._trial, self._summoner()
        scripted = content.id in self._run.scripts.by_content and not trial.brief
        long = trial.seconds if scripted else trial.seconds / 8
        share, reached = 1.0, 0

        def hold() -> None:
            if self._subject is None or not self._subject.alive:
                # It has left or blown itself up. Another takes its place, but not at every tick.
                if self._subject and self._run.tick % RATE:
                    return
                self._subject = self._place(content.id, 260, by if by and by.alive else None)
            self._subject.armor = 1

        for _ in range(_MOST_STAGES):
            try:
                self._watch(0.1, hold=hold)
            finally:
                # Also after a fault: a gone entity still tells which phase it had just begun.
                subject, phased = self._subject, "phase" in self._run.table.fields
                phase = round(subject["phase"]) if subject and phased else 0
                self._stage = f"phase {phase}" if phase else f"{share:.0%} health"
            assert subject is not None
            fresh, reached = phase > reached or share == 1, max(phase, reached)
            self._watch(long if fresh else long / 4, self._stage, hold)
            subject = self._subject or subject
            floor = subject.health_floor / subject.max_health
            rungs = [rung for rung in _RUNGS[:: 1 if scripted else 3] if rung < share - 0.1]
            if not 0 < floor < share and not rungs:
                break
            share = floor if 0 < floor < share else rungs[0]
            subject.health = subject.health_floor if share == floor else share * subject.max_health
        if self._subject:
            self._kill(self._subject)
        self._watch(long / 8, "death")

    def _kill(self, victim: Entity, by: Entity | None = None) -> None:
        """By a hit if the game's rules let one through, and otherwise outright."""
        victim.armor = victim.health_floor = 0
        (by or self._run.world.player).attack(victim, victim.health * 1e3, steady=True)
        if victim.health > 0:
            victim.health = 0

    def _foes(self) -> list[Entity]:
        """A few of the mode's weakest enemies, close by."""
        run = self._run
        cast = [
            it
            for it in run.prefabs.bodies
            if it.role == "fighter" and it.team == "enemy" and appearances(it, run.mode)
        ]
        weakest = sorted(cast, key=lambda it: it.health)[:3]
        return [self._place(it.id, 90 + 50 * place) for place, it in enumerate(weakest)]

    def _stir(self, weapon: Entity | None = None) -> None:
        """Bring about what hooks wait for, and a short run may lack: a wound, a kill, cards."""
        world, foes = self._run.world, self._foes()
        if foes:
            foes[0].attack(world.player, world.player.health / 4, steady=True)
            self._kill(foes[0], weapon)
        gear = [it for it in self._run.prefabs.bodies if isinstance(it, Gear)]
        cards = [it.id for it in gear if appearances(it, world.mode)][:3]
        world.level_up(world.player, cards)
        for reason in ("level", "chest", "reroll"):
            world.offer(world.player, cards, reason)

    def _wield(self, content: Gear) -> None:
        """Pick it up, use it at its lowest, middle and highest rank, and lose it."""
        player, trial = self._run.world.player, self._trial
        self._place(content.id, 0)
        self._watch(0.2, "pickup")
        gear = None
        ranks = (
            [content.max_rank] if trial.brief else [1, -(-content.max_rank // 2), content.max_rank]
        )
        for rank in dict.fromkeys(ranks):
            held = next((it.rank for it in player.gear if it.content is content), 0)
            gear = self._subject = player.give(content.id, max(0, rank - held))
            for _ in range(1 if trial.brief else 2):
                self._watch(trial.seconds / 8, f"rank {rank}")
                self._stir(gear if gear and gear.alive else None)
        if gear:
            gear.remove()
        self._watch(0.2)

    def _touch(self, content: Body) -> None:
        """Let it be for a while, and then put another in the player's way."""
        self._subject = self._place(content.id, 160, self._summoner())
        self._watch(self._trial.seconds / 8, "nearby")
        self._place(content.id, 0, self._summoner() if content.everywhere is True else None)
        self._watch(self._trial.seconds / 8, "touch")

    def _live(self) -> None:
        """Play a stretch of the game, and lose it."""
        trial, player = self._trial, self._run.world.player
        self._subject = player if isinstance(self._content, Character) else self._run.director
        for _ in range(3):
            self._watch(trial.seconds / (4 if trial.brief else 1), "play")
            self._stir()
        for _ in range(10):
            player.armor = player.health_floor = player.health = 0
            self._watch(0, "defeat")


def _favouring(blueprint: Blueprint, content: Content) -> Blueprint:
    """Make a piece that is only ever drawn from a pool all but certain, from the start."""
    always = tuple(attrs.evolve(it, after=0, weight=LARGEST) for it in content.appears)
    favoured = {content.id: attrs.evolve(content, appears=always)}
    return attrs.evolve(blueprint, content={**blueprint.content, **favoured})
