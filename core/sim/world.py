"""The world as plugins see it."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from prismcade.core.declared import merged
from prismcade.core.errors import did_you_mean
from prismcade.core.sim.emits import Event, emit
from prismcade.core.sim.entities.entity import Entity, pack_tint, record_of
from prismcade.core.sim.entities.group import Group
from prismcade.core.sim.model.clock import RATE, ticks
from prismcade.core.sim.model.definitions import Body, Content, Key, Level, Mode, Script, Team
from prismcade.core.sim.model.events import Effect, LevelUp, Offer, checked
from prismcade.core.sim.model.inputs import SEAT_COLORS, Input, Option, Prompt, PromptStyle
from prismcade.core.sim.model.markers import markers
from prismcade.core.sim.model.staging import LONGEST_FADE, ZOOMS, Aim, Tune, within
from prismcade.core.sim.runtime.budget import OFFERS
from prismcade.core.sim.runtime.vocabulary import Steps

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

_LOOKS = ("burst", "ripple", "text", "shake", "flash")
_LOG_LINES = 10_000
_NOTED_LABELS = 500


def _function(method: str, value: object) -> object:
    if not callable(value):
        raise TypeError(
            f"world.{method}() takes a function, not the result of calling one: {value!r}"
        )
    return value


def _place(*numbers: float) -> list[float]:
    return [checked("a place", it) for it in numbers]


class _Generator(np.random.Generator):
    """NumPy's own `uniform` multiplies and adds in one step on some processors."""

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        if size is None:
            size = np.broadcast(low, high).shape or None
        draws = low + np.subtract(high, low) * self.random(size)
        return float(draws) if size is None else draws


class World:
    """One run. An id may leave out the namespace of the code that writes it.

    A label is a content id, a kind (`enemy`) or a tag; an empty one means everything.
    """

    __slots__ = ("_run", "_score", "random", "rng", "state")

    def __init__(self, run: Run) -> None:
        self._run = run
        self._score = 0.0
        self.random = Random(run.options.seed)
        """The run's randomness. Use no other, or replays will differ."""
        self.rng: np.random.Generator = _Generator(np.random.PCG64(run.options.seed % 2**64))
        """The same for arrays: a NumPy generator."""
        self.state: dict[Any, Any] = {}
        """Anything that plugins want to remember. Start keys with your namespace."""

    @property
    def mode(self) -> Mode:
        """The mode being played. Its `width` and `height` are the arena's."""
        return self._run.mode

    @property
    def has_walls(self) -> bool:
        """Whether the mode has a map with anything solid in it."""
        return self._run.kernel.has_walls

    @property
    def player(self) -> Entity:
        """The first of the players who still stands. There is one from the `start` hook on."""
        if (first := self._run.players.first()) is None:
            raise RuntimeError("there is no player before the `start` hook")
        return first.entity

    @property
    def players(self) -> list[Entity]:
        """The players who still stand, in the order of their seats. The last to fall loses."""
        return self._run.players.standing()

    @property
    def party(self) -> list[Entity]:
        """Every player, standing or not, in the order of their seats."""
        return [it.entity for it in self._run.players.seated]

    @property
    def input(self) -> Input:
        """What `player` is doing in this tick."""
        return self._run.players.controls_of(self._run.players.first()).input

    @property
    def seed(self) -> int:
        """The number that the run's randomness began from."""
        return self._run.options.seed

    @property
    def difficulty(self) -> float:
        """The player's setting: 1 is normal. It already scales the damage that their side takes."""
        return self._run.options.difficulty

    @property
    def danger(self) -> Content | None:
        """The level of danger that was chosen for this run. None in a mode that has none."""
        return self._run.blueprint.content.get(self._run.danger)

    @property
    def retry(self) -> bool:
        """Whether the player chose "play again", and so need not see the opening once more."""
        return self._run.options.retry

    @property
    def cheats(self) -> bool:
        """Whether the run has had cheats, `--unlocked` or the console. It should earn nothing."""
        return self._run.locks.cheated

    @property
    def daily(self) -> str:
        """The date of a daily run, as `2027-01-31`; empty in any other."""
        return self._run.options.daily

    @property
    def tick(self) -> int:
        """How many ticks have run. There are 60 in a second."""
        return self._run.clock.tick

    @property
    def time(self) -> float:
        """The run's clock in seconds, which `--start-at` sets ahead."""
        return self._run.clock.tick / RATE + self._run.options.start_at

    @property
    def score(self) -> float:
        """The run's score. Add to it. Like any amount, it stops at 10¹²."""
        return self._score

    @score.setter
    def score(self, value: float) -> None:
        self._score = checked("score", value)

    @property
    def saved(self) -> dict[Any, Any]:
        """Your plugin's own plain values, up to 1 MB, which are kept between runs."""
        return self._run.saved.table(self._run.guard.acting.home)

    @saved.setter
    def saved(self, table: dict[Any, Any]) -> None:
        self._run.saved.tables[self._run.guard.acting.home] = table

    @property
    def outcome(self) -> str:
        """`won`, `lost` or `timeout`; empty while it is open."""
        return self._run.outcome

    @property
    def prompt(self) -> Prompt | None:
        """The question that the run is waiting on, if any."""
        return self._run.prompts[0][0] if self._run.prompts else None

    def input_of(self, player: Entity) -> Input:
        """What one of the players is doing in this tick."""
        return self._run.players.controls_of(record_of(player)).input

    def seat_of(self, player: Entity) -> int:
        """A player's number, from 1."""
        return self._run.players.seat_of(record_of(player))

    def color_of(self, player: Entity) -> str:
        """The colour of a player's seat."""
        return SEAT_COLORS[self.seat_of(player) - 1]

    def knock_out(self, player: Entity) -> None:
        """Take a player out of `players` until `revive`. They keep their place and all they have,
        and nothing touches, hurts or aims at them. With nobody left standing, the run is lost."""
        self._run.players.knock_out(record_of(player))
        if not self.players:
            self.lose()

    def revive(self, player: Entity) -> None:
        """Stand up a player who is knocked out."""
        self._run.players.revive(record_of(player))

    def ratio(self, entity: Entity, field: str) -> float:
        """A field against what it would be with no modifiers: 0.5 for a speed that is halved."""
        return self._run.stats.ratio(record_of(entity), self._run.stats.index(field))

    def content(self, id: str) -> Content | None:
        """The content with an id; None if it is switched off, or locked."""
        return self._run.prefabs.find(id)

    def tally(self, what: Literal["spawned", "killed", "taken", "damage"]) -> dict[str, float]:
        """By content id: how many have been spawned, killed or taken, or the damage dealt."""
        return self._run.tally(what)

    def achieve(self, id: str) -> None:
        """Earn an achievement, unless the run has `cheats`. What it locks opens in the next run."""
        if found := self.content(id):
            if not isinstance(found, Key):
                raise ValueError(f"'{found.id}' is of the kind {found.kind}, and is no achievement")
            self._run.locks.earn(found)

    def achieved(self, id: str) -> bool:
        """Whether an achievement has been earned, in this run or an earlier one."""
        return self._run.locks.has(self._run.prefabs.resolve(id))

    def pool(self, name: str) -> list[tuple[Content, float]]:
        """What `appears` has put in one of this mode's pools by now, with the weights."""
        return self._run.prefabs.pool(name, self.time)

    def spawn(
        self,
        id: str,
        x: float,
        y: float,
        by: Entity | None = None,
        attach: bool = False,
        **fields: float,
    ) -> Entity | None:
        """Add an entity, which enters play when this phase of the tick ends.

        It takes its side and power from `by`; with `attach` it also follows that one, and goes
        with it. A shot flies along its `angle`. None if the id is off or locked, or the
        world is full.
        """
        kind = self._run.prefabs.spawnable(id)
        new = self._run.spawner.one(
            kind, {"x": x, "y": y, **fields}, record_of(by) if by else None, attach
        )
        return new.entity if new else None

    def spawn_many(
        self, id: str, x: ArrayLike, y: ArrayLike, by: Entity | None = None, **fields: ArrayLike
    ) -> Group:
        """Add many entities at once. Each value is one number for all, or an array."""
        run, values = self._run, {"x": x, "y": y, **fields}
        return run.group(
            run.spawner.many(run.prefabs.spawnable(id), values, record_of(by) if by else None)
        )

    def group(self, label: str = "", team: Team | None = None) -> Group:
        """The entities in play that have a label, as arrays."""
        return self._run.group(self._run.queries.find(label, team))

    def find(self, label: str = "", team: Team | None = None) -> list[Entity]:
        """The entities in play that have a label."""
        return list(self.group(label, team))

    def count(self, label: str = "", team: Team | None = None) -> int:
        """How many entities in play have a label."""
        return len(self._run.queries.find(label, team))

    def within(
        self, x: float, y: float, radius: float, label: str = "", team: Team | None = None
    ) -> list[Entity]:
        """Those whose centres are within a radius of a place, nearest first."""
        queries = self._run.queries
        return list(self._run.group(queries.near(queries.find(label, team), x, y, radius)))

    def nearest(
        self, x: float, y: float, label: str = "", team: Team | None = None
    ) -> Entity | None:
        """The closest one that is not hidden."""
        queries = self._run.queries
        rows = queries.find(label, team)
        rows = queries.near(rows[self._run.table.i["hidden"][rows] == 0], x, y, math.inf)
        return self._run.records.handle(int(rows[0])) if len(rows) else None

    def free_place(self, x: float, y: float, radius: float = 16) -> tuple[float, float]:
        """The nearest place in the arena where a circle overlaps no solid and no wall, and that
        is not sealed off from the players."""
        return self._run.kernel.free_place(*_place(x, y, radius))

    def line_of_sight(self, x: float, y: float, to_x: float, to_y: float) -> bool:
        """Whether no wall stands between two places. Low walls and solids hide nothing."""
        return bool(self._run.kernel.in_sight(*_place(x, y, to_x, to_y)))

    def free_share(self, x: float, y: float, dx: float, dy: float, radius: float = 0) -> float:
        """The share of a straight move that a circle could make before it met a wall."""
        return float(self._run.kernel.free_shares(1, *_place(x, y, dx, dy, radius))[0])

    def find_path(
        self, x: float, y: float, to_x: float, to_y: float, radius: float = 12
    ) -> list[tuple[float, float]]:
        """A short way round walls: each corner, and then the end. Empty if there is no way."""
        return self._run.kernel.find_path(*_place(x, y, to_x, to_y, radius))

    def places(self, name: str) -> list[tuple[float, float]]:
        """The middles of the map's objects that have a name or a class, in the file's order."""
        objects = markers(self.mode)
        self._run.kernel.sim.searched += 25 * len(objects)
        return [(it.x, it.y) for it in objects if name and name in (it.name, it.type)]

    def hurt(self, target: Entity, amount: float, steady: bool = False) -> float:
        """Deal damage that comes from no entity, through `attack`. Returns the health lost."""
        return self._run.hits.attack(None, record_of(target), amount, steady)

    def level_up(self, entity: Entity, cards: Sequence[str] = ()) -> list[str] | None:
        """Raise a level through the `level_up` hook. Gives the cards to offer; None if denied."""
        offered = self._deal("level_up", LevelUp(entity, int(entity.level) + 1, list(cards)))
        if offered is not None:
            entity.level += 1
            self._run.effects.emit(
                Effect("level_up", entity.x, entity.y, entity.content.id, entity.level)
            )
        return offered

    def offer(self, entity: Entity, cards: Sequence[str], reason: str) -> list[str] | None:
        """Pass a hand through the `offer` hook. Gives the cards to show; None if cancelled."""
        return self._deal("offer", Offer(entity, str(reason), list(cards)))

    def _deal(self, hook: str, event: LevelUp | Offer) -> list[str] | None:
        event.cards[:] = offered = [self._run.prefabs.resolve(id) for id in event.cards]

        def check() -> None:
            edited, event.cards = event.cards, list(offered)
            if not isinstance(edited, list | tuple):
                raise TypeError(f"event.cards must be a list of ids, not {edited!r}")
            event.cards[:] = offered[:] = [self._run.prefabs.resolve(id) for id in edited]

        with self._run.records.seated(record_of(event.entity)) as (row,):
            self._run.dispatch.fire(hook, event, (row,), check=check)
        return None if event.cancelled else offered

    def emit(self, hook: str, values: Mapping[str, Any] = {}, /, **more: Any) -> Event:
        """Fire a declared hook, and give back its event as the listeners left it."""
        return emit(self._run, hook, merged(values, more))

    def after(self, seconds: float, callback: Callable[[], object]) -> None:
        """Call a function once, later."""
        if inspect.isgeneratorfunction(_function("after", callback)):
            raise TypeError(
                "a timer cannot yield: use world.run(entity, script) for what takes time"
            )
        self._run.timers.after(seconds, callback)

    def run(self, entity: Entity, script: Script) -> None:
        """Start another script for an entity, from the next tick. It ends with the entity."""
        if _function("run", script) and entity.alive:
            self._run.scripts.start(entity, script, self._run.guard.acting)

    def ask(
        self,
        title: str,
        options: Sequence[Option],
        then: Callable[[int], object] | None = None,
        text: str = "",
        style: PromptStyle = "cards",
        player: Entity | None = None,
        prize: Sequence[Option] = (),
    ) -> None:
        """Pause after this tick until the player picks an option; `then` gets its index.
        A shop, or a prompt with every option disabled, gains `Leave`, which does not call it.
        Among several players anyone may answer, unless it is for one `player`.
        Cards burst out of the first of `prize`, and its others are shown beside that."""
        shown = (*options, *prize)
        if not (options or style == "shop") or not all(isinstance(it, Option) for it in shown):
            raise ValueError("a prompt needs a list of one or more Option")
        if style not in (styles := get_args(PromptStyle)):
            raise ValueError(f"a prompt has no style '{style}'.{did_you_mean(str(style), styles)}")
        if then is not None:
            _function("ask", then)
        for option in shown if len(self._run.prefabs.masks) < _NOTED_LABELS else ():
            self._run.prefabs.labelled(option.id)  # Tools warn of what has matched nothing.
        leave = [Option("Leave", button=True)] * (
            style == "shop" or all(option.disabled for option in options)
        )
        seat = self.seat_of(player) if player else 0
        prompt = Prompt(
            str(title), (*options, *leave), str(text), style, bool(leave), seat, tuple(prize)
        )
        if self._run.budget.spend(self._run.budget.account(), OFFERS):
            self._run.prompts.append((prompt, then, self._run.guard.acting))

    def win(self, cause: str = "", go_on: bool = False) -> None:
        """The player has won. With `go_on` the run continues, and counts as won however it ends."""
        self._run.verdict.decide("won", cause, over=not go_on)

    def lose(self, cause: str = "") -> None:
        """End the run. The cause is shown with the results."""
        self._run.verdict.decide("lost", cause)

    def wind_up(self, entity: Entity, seconds: float = 0, after: float = 0) -> None:
        """Show an attack: the picture draws back for `seconds`, and then strikes. Only a look.

        It begins `after` some seconds. Held gear shows on its holder, who strikes with no wind-up.
        The kit's warnings and shots call this by themselves.
        """
        record = record_of(entity)
        if seconds or after:
            delay, length = (ticks(it) if it else 0 for it in (after, seconds))
            if record.row:
                self._run.looks.wind_up(record.row, delay, length)
        elif shown := self._run.records.linked(record, "owner") if entity.held else record:
            self._run.looks.strike(shown.row)

    def effect(
        self,
        type: Literal["burst", "ripple", "text", "shake", "flash"],
        x: float = 0,
        y: float = 0,
        size: float = 1,
        color: str = "",
        text: str = "",
    ) -> None:
        """Show something. `size` is a radius, or for `shake` and `flash` a strength up to 1."""
        if type not in _LOOKS:
            raise ValueError(f"there is no effect '{type}'.{did_you_mean(str(type), _LOOKS)}")
        pack_tint(color)
        place = checked("x", x), checked("y", y)
        self._run.effects.emit(Effect(type, *place, "", checked("size", size), color, str(text)))

    def sound(self, id: str, volume: float = 1) -> None:
        """Play a sound."""
        if sound := self.content(id):
            if isinstance(sound, Body | Level):
                raise ValueError(f"'{sound.id}' is of the kind {sound.kind}, which is no sound")
            self._run.effects.emit(Effect("sound", id=sound.id, amount=checked("volume", volume)))

    def music(self, id: str = "", fade: float = 1, volume: float = 1) -> None:
        """Cross-fade to a tune in `fade` seconds; with no id, back to the mode's own. One that is
        playing goes on. A `volume` of 0 is silence."""
        fade, volume = within("fade", fade, 0, LONGEST_FADE), within("volume", volume, 0, 1)
        if (tune := self._staged(id, "music")) is not None:
            self._run.staging.tune = Tune(tune, fade, volume, self._run.guard.acting.source)

    def backdrop(self, id: str = "", fade: float = 1, speed: float = 1) -> None:
        """Fade to a backdrop in `fade` seconds; with no id, back to the mode's own. `speed`
        multiplies its drift, and can be changed in every tick. Only a look."""
        fade, speed = within("fade", fade, 0, LONGEST_FADE), within("speed", speed, -1e4, 1e4)
        if (found := self._staged(id, "backdrop")) is not None:
            self._run.staging.show(found, fade, speed, self._run.guard.acting.source)

    def drift(self, speed: float) -> None:
        """Multiply the drift of whichever backdrop is showing. Only a look."""
        self._run.staging.pace(within("speed", speed, -1e4, 1e4))

    def camera(
        self,
        x: float | None = None,
        y: float | None = None,
        zoom: float = 1,
        seconds: float = 0.5,
        follow: Entity | None = None,
    ) -> None:
        """Glide the view's middle to a place, or on to an entity that it then follows, and zoom
        from 0.25 to 4. With neither, it follows the players. Only a look."""
        x, y = (None if it is None else within("a place", it, -1e6, 1e6) for it in (x, y))
        if not isinstance(follow, Entity | None):
            raise TypeError(f"follow must be an entity, not {follow!r}")
        aim = Aim(x, y, within("zoom", zoom, *ZOOMS), follow)
        seconds = within("seconds", seconds, 0, LONGEST_FADE)
        self._run.staging.aim(aim, seconds, self._run.guard.acting.source)

    def _staged(self, id: str, kind: str) -> str | None:
        """The full id of content that must be of a kind. None if it is off."""
        if not (found := id and self.content(id)):
            return None if id else ""
        if found.kind != kind:
            raise ValueError(f"'{found.id}' is of the kind {found.kind}, and is no {kind}")
        return found.id

    def notice(self, text: str, color: str = "", seconds: float = 2.5) -> None:
        """Show a banner."""
        pack_tint(color)
        self._run.effects.emit(
            Effect("notice", amount=checked("seconds", seconds), color=color, text=str(text))
        )

    def log(self, text: object) -> None:
        """Add a line to the run's log, which `sim` prints."""
        if len(self._run.log) < _LOG_LINES:
            self._run.log.append(str(text))


class Task:
    """Steps in progress. A verb that runs several things at once keeps a task for each."""

    __slots__ = ("_routine",)

    def __init__(self, world: World, steps: Steps) -> None:
        self._routine = world._run.scripts.routine(steps)

    def advance(self) -> bool:
        """Run whatever is due in this tick, and say whether there is more to come."""
        return self._routine.advance()

    def cancel(self) -> None:
        """Stop at once. Its `finally` blocks run, innermost first."""
        self._routine.cancel()
