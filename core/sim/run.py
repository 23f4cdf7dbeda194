"""One run of one mode: its parts, the fixed-step loop, and what drives and watches it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Container, Mapping
from functools import partial
from random import Random
from typing import Any

import numpy as np

from prismcade.core.errors import fault_data
from prismcade.core.sim import start
from prismcade.core.sim.combat.contacts import Contacts
from prismcade.core.sim.combat.death import Deaths
from prismcade.core.sim.combat.hits import Hits
from prismcade.core.sim.entities.columns import Table
from prismcade.core.sim.entities.digest import digest
from prismcade.core.sim.entities.entity import Entity, record_of
from prismcade.core.sim.entities.equipment import Equipment
from prismcade.core.sim.entities.group import Group
from prismcade.core.sim.entities.looks import Looks
from prismcade.core.sim.entities.players import Players
from prismcade.core.sim.entities.population import Population
from prismcade.core.sim.entities.prefabs import Prefabs
from prismcade.core.sim.entities.queries import Queries
from prismcade.core.sim.entities.records import Records
from prismcade.core.sim.entities.services import Services
from prismcade.core.sim.entities.spawner import Spawner
from prismcade.core.sim.entities.stats import Stats
from prismcade.core.sim.model.blueprint import Author, Blueprint, Options
from prismcade.core.sim.model.canvas import Canvas
from prismcade.core.sim.model.cast import danger_level
from prismcade.core.sim.model.clock import Clock
from prismcade.core.sim.model.definitions import Mode
from prismcade.core.sim.model.events import Effect, Effects
from prismcade.core.sim.model.inputs import CHOOSE, Actions, Bot, Prompt, default_choice
from prismcade.core.sim.model.outcome import Outcome
from prismcade.core.sim.model.staging import Staging
from prismcade.core.sim.physics.layout import DEALT, KILLED, SEATS, SPAWNED, TAKEN, TALLIES
from prismcade.core.sim.runtime.autoplay import ask_bot
from prismcade.core.sim.runtime.budget import Budget
from prismcade.core.sim.runtime.dispatch import Dispatch
from prismcade.core.sim.runtime.guard import Guard
from prismcade.core.sim.runtime.locks import Locks
from prismcade.core.sim.runtime.saved import SavedData
from prismcade.core.sim.runtime.scripts import Scripts
from prismcade.core.sim.runtime.timers import Timers
from prismcade.core.sim.runtime.verbs import Verbs
from prismcade.core.sim.world import World

#: Listeners may spawn and kill in turn. What is left after this many rounds waits for next time.
_ROUNDS = 8
_TALLIES = {"spawned": SPAWNED, "killed": KILLED, "taken": TAKEN, "damage": DEALT}
_PROPERTIES = [name for name, it in vars(Entity).items() if isinstance(it, property)]


class Run:
    """The engine behind a `World`. Plugins never see it; the shell and the tools drive it."""

    def __init__(
        self, blueprint: Blueprint, options: Options, *listeners: Callable[[Effect], None]
    ) -> None:
        self.options = options
        self.prompts: deque[tuple[Prompt, Callable[[int], object] | None, Author]] = deque()
        self.log: list[str] = []
        self.danger = ""
        """The id of the level of danger, once it is chosen."""
        self._ended = False
        self._bots: dict[int, Bot] = {}
        self._assemble(blueprint, start.find_mode(blueprint, options.mode), Effects(listeners))
        self.director = start.spawn_director(self)
        """The mode's own entity."""
        start.begin(self)
        self._close()

    def _assemble(self, blueprint: Blueprint, mode: Mode, effects: Effects) -> None:
        """Make the parts, each from those that it needs."""
        self.effects, self.listeners = effects, effects.listeners
        self.clock, self.verdict = Clock(), Outcome(effects)
        self.world = World(self)
        self.guard = guard = Guard(blueprint, mode, effects, _PROPERTIES)
        self.saved = SavedData(guard, self.options.saved)
        self.locks = Locks(guard, self.saved, effects, self.options)
        self.timers = Timers(self.clock, guard)
        self.scripts = scripts = Scripts(self.clock, guard, lambda it: record_of(it).clean_ups)

        self.table = table = Table(blueprint.fields)
        self.kernel = kernel = table.kernel
        self.prefabs = prefabs = Prefabs(table, guard, mode, self.locks)
        kernel.set_arena(mode)
        kernel.keep_tallies(np.zeros((len(prefabs.bodies), len(TALLIES))))
        kernel.sim.difficulty = self.options.difficulty
        self.records = records = Records(
            table, prefabs, self.world, lambda it: Entity(services, it)
        )
        self.dispatch = dispatch = Dispatch(guard, kernel, prefabs, records)
        self.players = Players(kernel, self.options.players, mode.actions)
        self.stats = stats = Stats(table, records, guard)
        self.queries = Queries(table, prefabs, records)
        self.budget = Budget(guard, kernel, prefabs)
        self.spawner = Spawner(kernel, guard, dispatch, prefabs, records, stats, self.budget)
        self.population = population = Population(
            table, prefabs, records, dispatch, scripts, effects
        )
        self.staging = Staging(self.clock)
        guard.clean_ups += [
            self.staging.drop_sources,
            self.drop_prompts,
            stats.drop_sources,
            lambda off: population.remove_sources(off, guard.makers),
        ]

        self.looks = Looks(table, self.clock)
        self.hits = Hits(table, records, guard, dispatch, effects, self.budget, self.looks)
        self.contacts = Contacts(kernel, records, dispatch, self.hits, effects)
        self.deaths = Deaths(table, records, dispatch, population, effects)
        services = Services(
            clock=self.clock,
            effects=effects,
            guard=guard,
            vocabulary=scripts.vocabulary,
            timers=self.timers,
            table=table,
            prefabs=prefabs,
            records=records,
            stats=stats,
            looks=self.looks,
            queries=self.queries,
            equipment=Equipment(guard, dispatch, prefabs, records, stats, self.spawner),
            attack=self.hits.attack,
        )
        self.group = partial(Group, services)
        self.verbs = Verbs(guard, kernel, prefabs, self.group)

    @property
    def blueprint(self) -> Blueprint:
        return self.guard.blueprint

    @property
    def mode(self) -> Mode:
        return self.prefabs.mode

    @property
    def tick(self) -> int:
        return self.clock.tick

    @property
    def player(self) -> Entity | None:
        """The first who still stands. None until the characters are chosen."""
        first = self.players.first()
        return first.entity if first else None

    @property
    def outcome(self) -> str:
        return self.verdict.result

    @property
    def cause(self) -> str:
        return self.verdict.cause

    @property
    def over(self) -> bool:
        return self.verdict.over

    def step(self, actions: Actions) -> None:
        """Answer the open prompt, if there is one; otherwise run one tick."""
        if self.verdict.over:
            return
        if self.prompts:
            self._answer(actions.get(CHOOSE))
        else:
            self._tick(actions)
        self._close()

    def _tick(self, actions: Actions) -> None:
        for controls in self.players.controls:
            controls.take(actions)
        self.clock.tick += 1
        self.kernel.begin_tick(self.clock.tick)
        self.budget.refill()
        if self.kernel.has_walls:
            self.kernel.follow_players()

        self.timers.run()
        self.dispatch.broadcast("tick")
        self.scripts.run()
        self.settle()

        self.verbs.update(self.world)
        self.settle()

        self.kernel.move()
        self.contacts.resolve()
        self.kernel.separate()
        self.kernel.expire()

    def settle(self) -> None:
        """Let spawns, deaths and removals take effect. The run is lost with its last player."""
        sim = self.kernel.sim
        for _ in range(_ROUNDS):
            if not (sim.arriving or sim.wounded or sim.leaving):
                return
            if sim.arriving:
                self.population.admit()
            if sim.wounded:
                self.deaths.bury()
            if sim.leaving:
                self.population.release()
                if self.players.seated and not self.players.standing():
                    name = self.prefabs.bodies[self.deaths.culprit].name
                    self.verdict.decide("lost", name and f"Defeated by {name}")
            self.deaths.culprit = 0

    def _answer(self, choice: Any) -> None:
        prompt, then, author = self.prompts[0]
        known = isinstance(choice, int) and 0 <= choice < len(prompt.options)
        if not known or prompt.options[choice].disabled:
            return
        self.prompts.popleft()
        waiting = len(self.prompts)
        if then is not None and not (prompt.can_leave and choice == len(prompt.options) - 1):
            if author.source:
                self.guard.call(author, then, (choice,))
            else:
                then(choice)
        if prompt.style == "shop":  # One that opens again does not go to the back of the queue.
            self.prompts.rotate(max(0, len(self.prompts) - waiting))

    def drop_prompts(self, sources: set[str]) -> None:
        """Withdraw the questions whose answers nobody is left to take."""
        self.prompts = deque(it for it in self.prompts if it[2].source not in sources)

    def _close(self) -> None:
        if self.players.seated:
            self.settle()
        if self.verdict.over and not self._ended:
            self._ended = True
            self.prompts.clear()
            if self.players.seated:
                self.dispatch.broadcast("end")
            self.saved.final = self.saved.changes()

    def stop(self) -> None:
        """End an undecided run from outside: time is up, or the player has left."""
        self.verdict.decide("timeout", "")
        self._close()

    def draw(self, canvas: Canvas) -> None:
        if self.players.seated:
            self.dispatch.observe("draw", canvas)

    def autoplay(self, bot: Bot | None, seats: Container[int] = range(SEATS)) -> Actions:
        """What bots do in the next step: this one in the first seat, and one of the run's own in
        each other of `seats`, which count from 0. With none, only prompts are answered."""
        prompt = self.prompts[0][0] if self.prompts else None
        actions: dict[str, Any] = {CHOOSE: default_choice(prompt)} if prompt else {}
        asked = prompt.seat if prompt else 0
        for seat, record in enumerate(self.players.seated):
            due = seat + 1 == asked if asked else self.players.stands(record)
            if bot is None or not due or seat not in seats:
                continue
            if seat and seat not in self._bots:
                self._bots[seat] = Bot(Random(f"{self.options.seed} {seat}"))
            sitter = self._bots.get(seat, bot)
            sitter.player = record.entity
            actions |= ask_bot(self.dispatch, sitter, self.players.controls[seat], prompt)
            if prompt:
                break
        return actions

    def state_hash(self, known_as: Mapping[str, str] = {}) -> str:
        """A digest of every entity, the randomness, the score and the time.

        `known_as` has the ids that renamed content had in a run that this one is compared with.
        """
        world = self.world
        rest = self.tick, world.score + 0.0, world.random.getstate(), world.rng.bit_generator.state
        return digest(
            self.table, [known_as.get(it.id, it.id) for it in self.prefabs.bodies], repr(rest)
        )

    def tally(self, what: str) -> dict[str, Any]:
        """One of the run's counts, by content id."""
        if what not in _TALLIES:
            raise ValueError(f"there is no tally '{what}'. Choose from: {', '.join(_TALLIES)}.")
        totals = self.kernel.tallies[:, _TALLIES[what]].tolist()
        return {
            body.id: round(total, 2) if what == "damage" else int(total)
            for body, total in zip(self.prefabs.bodies, totals, strict=True)
            if total and body.id and body is not self.mode
        }

    def result(self) -> dict[str, Any]:
        """How the run went, as plain data. The character and level are the first seat's."""
        first = self.players.seated[0].entity if self.players.seated else None
        return {
            "mode": self.mode.id,
            "seed": self.options.seed,
            "character": first.content.id if first else "",
            "danger": danger_level(self.world.danger),
            "ticks": self.tick,
            "outcome": self.outcome or "timeout",
            "cause": self.cause,
            "score": int(self.world.score),
            "level": int(first.level) if first else 0,
            "state_hash": self.state_hash(),
            **{what: self.tally(what) for what in _TALLIES},
            "achieved": list(self.locks.fresh),
            "damage_taken": [
                round(it, 2) for it in self.kernel.sim.suffered[: self.options.players]
            ],
            "log": list(self.log),
            "faults": [fault_data(it) for it in self.guard.faults],
        }
