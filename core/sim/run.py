"""One run of one mode: the fixed-step loop, and what drives and watches it."""

from __future__ import annotations

import hashlib
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from prismcade.core.sim import start
from prismcade.core.sim.combat.contacts import Contacts
from prismcade.core.sim.combat.damage import Damage
from prismcade.core.sim.entities import columns as c
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.entities.population import Population
from prismcade.core.sim.entities.prefabs import Prefabs
from prismcade.core.sim.entities.queries import Queries
from prismcade.core.sim.entities.spawner import Spawner
from prismcade.core.sim.entities.stats import Stats
from prismcade.core.sim.model.blueprint import Author, Blueprint, Options
from prismcade.core.sim.model.canvas import Canvas
from prismcade.core.sim.model.events import Effect
from prismcade.core.sim.model.inputs import CHOOSE, Actions, Bot, Prompt
from prismcade.core.sim.physics import motion
from prismcade.core.sim.runtime.dispatch import Dispatch
from prismcade.core.sim.runtime.guard import Guard
from prismcade.core.sim.runtime.scripts import Scripts
from prismcade.core.sim.runtime.verbs import Verbs
from prismcade.core.sim.world import World

#: What the state hash leaves out: it depends on which other content is installed, not on play.
_UNHASHED = ("kind", "credit", "maker", "ears")


class Run:
    """The engine behind a `World`. Plugins never see it; the shell and the tools drive it."""

    def __init__(
        self, blueprint: Blueprint, options: Options, *listeners: Callable[[Effect], None]
    ) -> None:
        self.blueprint = blueprint
        self.mode = start.find_mode(blueprint, options.mode)
        self.arena = np.array([[self.mode.width], [self.mode.height]], np.float32)
        self.options = options
        self.tick = 0
        self.outcome = ""
        self.cause = ""
        self.over = False
        self.player: Entity | None = None
        self.prompts: deque[tuple[Prompt, Callable[[int], object] | None, Author]] = deque()
        self.listeners = list(listeners)
        self.log: list[str] = []
        self.strikes: list[tuple[str, int, int]] = []
        """Where a clock stopped a mod, for a replay to do the same."""
        self._ended = False

        self.table = c.Table(blueprint.fields)
        self.guard = Guard(self)
        self.prefabs = Prefabs(self)
        self.world = World(self)
        self.stats = Stats(self)
        self.population = Population(self)
        self.spawner = Spawner(self)
        self.queries = Queries(self)
        self.dispatch = Dispatch(self)
        self.scripts = Scripts(self)
        self.verbs = Verbs(self)
        self.damage = Damage(self)
        self.contacts = Contacts(self)
        self.director = start.spawn_director(self)
        """The mode's own entity."""
        start.begin(self)
        self._close()

    def step(self, actions: Actions) -> None:
        """Answer the open prompt, if there is one; otherwise run one tick."""
        if self.over:
            return
        if self.prompts:
            self._answer(actions.get(CHOOSE))
        else:
            self._tick(actions)
        self._close()

    def _tick(self, actions: Actions) -> None:
        self.world.input._take(actions)
        self.tick += 1
        self.table.recycle()
        motion.remember_places(self.table)

        self.scripts.run_timers()
        self.dispatch.broadcast("tick")
        self.scripts.run_scripts()
        self.population.settle()

        self.verbs.update()
        self.population.settle()

        motion.move(self)
        self.contacts.resolve()
        motion.expire(self)

    def _answer(self, choice: Any) -> None:
        prompt, then, author = self.prompts[0]
        if isinstance(choice, int) and 0 <= choice < len(prompt.options):
            self.prompts.popleft()
            if then is not None and not author.source:
                then(choice)
            elif then is not None:
                self.guard.call(author, then, choice)

    def _close(self) -> None:
        if self.player is not None:
            self.population.settle()
        if self.over and not self._ended:
            self._ended = True
            self.prompts.clear()
            if self.player is not None:
                self.dispatch.broadcast("end")

    def finish(self, outcome: str, cause: str, over: bool = True) -> None:
        """Decide the run. A victory stands, whatever follows it."""
        if self.over:
            return
        if not self.outcome and outcome != "timeout":
            self.emit(Effect("win" if outcome == "won" else "lose"))
        self.outcome = self.outcome or outcome
        self.cause, self.over = str(cause), over

    def stop(self) -> None:
        """End an undecided run from outside: time is up, or the player has left."""
        self.finish("timeout", "")
        self._close()

    def emit(self, effect: Effect) -> None:
        for listener in self.listeners:
            listener(effect)

    def draw(self, canvas: Canvas) -> None:
        if self.player is not None:
            self.dispatch.observe("draw", canvas)

    def autoplay(self, bot: Bot | None) -> Actions:
        """What a bot does in the next step. With none, only prompts are answered."""
        answer = {CHOOSE: 0} if self.prompts else {}
        if bot is None or self.player is None:
            return answer
        bot.player = self.player
        bot.actions, sound = dict(answer), dict(answer)

        def check() -> None:
            wanted, bot.actions = bot.actions, dict(sound)
            choice = wanted.pop(CHOOSE, 0)
            for name in wanted:
                self.world.input.held(name)
            clean = self.world.input._clean(wanted)
            if self.prompts and choice not in range(len(self.prompts[0][0].options)):
                raise ValueError(f"the prompt has no option {choice!r}")
            sound.clear()
            sound.update({CHOOSE: int(choice)} if self.prompts else clean)
            bot.actions = dict(sound)

        self.dispatch.observe("autoplay", bot, check)
        return sound

    def state_hash(self) -> str:
        """A digest of every entity, the randomness, the score and the time."""
        table, world = self.table, self.world
        rows = table.live().nonzero()[0]
        digest = hashlib.blake2b(digest_size=16)
        for name, field in sorted(table.fields.items()):
            # A field that nothing in this run uses must not tell one installation from another.
            column = table.f[name][rows]
            if name in c.FIELDS or (column != np.float32(field.default)).any():
                digest.update(column.tobytes())
        for name in c.INTS:
            if name not in _UNHASHED:
                digest.update(table.i[name][rows].tobytes())
        ids = [self.prefabs.bodies[kind].id for kind in table.i["kind"][rows].tolist()]
        randomness = world.random.getstate(), world.rng.bit_generator.state
        digest.update(repr((self.tick, world.score, ids, randomness)).encode())
        return digest.hexdigest()

    def result(self) -> dict[str, Any]:
        """How the run went, as plain data."""

        def by_id(totals: list[Any]) -> dict[str, Any]:
            found = zip(self.prefabs.bodies, totals, strict=True)
            return {
                body.id: round(total, 2)
                for body, total in found
                if total and body.id and body is not self.mode
            }

        return {
            "mode": self.mode.id,
            "seed": self.options.seed,
            "character": self.player.content.id if self.player else "",
            "ticks": self.tick,
            "outcome": self.outcome or "timeout",
            "cause": self.cause,
            "score": int(self.world.score),
            "level": int(self.player.level) if self.player else 0,
            "state_hash": self.state_hash(),
            "spawned": by_id(self.population.spawned),
            "killed": by_id(self.population.killed),
            "taken": by_id(self.contacts.taken),
            "damage": by_id(self.damage.dealt.tolist()),
            "log": list(self.log),
            "faults": [
                {"source": it.source, "file": it.file, "line": it.line, "message": it.message}
                for it in self.guard.faults
            ],
        }
