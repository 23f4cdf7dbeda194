"""The parts of the API that are Lua's own. Docstrings here are the reference."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol

from prismcade.core.content.source import SettingValue, Source
from prismcade.core.errors import UserError
from prismcade.core.modding.lua import limits
from prismcade.core.modding.lua.quotas import Quotas
from prismcade.core.sim.emits import Event
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.definitions import Script
from prismcade.core.sim.model.inputs import Option, PromptStyle
from prismcade.core.sim.runtime.vocabulary import Steps

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run

Listen = Callable[..., object]
Order = Literal["first", "normal", "last"]


def check_value(name: str, value: object) -> None:
    """Refuse, in Lua's words, what no event can carry."""
    if not isinstance(value, bool | int | float | str | Entity | None):
        raise UserError(f"'{name}' must be a number, a string, true, false or an entity")
    if isinstance(value, str) and len(value) > limits.TEXT:
        raise UserError(f"'{name}' must be at most {limits.TEXT:,} characters long")


class Listeners(Protocol):
    """Where a mod's listeners are kept."""

    def listen(
        self, hook: str, function: Listen, labels: tuple[str, ...], order: Order
    ) -> None: ...

    def listen_as(self, entity: Entity, hook: str, function: Listen) -> None: ...


class GameExtras:
    def __init__(self, run: Run, source: Source, quotas: Quotas, hooks: Listeners) -> None:
        self._run = run
        self._world = run.world
        self._source = source
        self._quotas = quotas
        self._hooks = hooks

    @property
    def settings(self) -> Mapping[str, SettingValue]:
        """The values of the settings that `mod.toml` declares, by name."""
        return self._source.settings

    @property
    def state(self) -> Mapping[Any, Any]:
        """A table for whatever this mod wants to remember in this run. No other mod sees it."""
        raise AssertionError("runtime/api.lua keeps this table")

    @property
    def saved(self) -> Mapping[Any, Any]:
        """A table of plain values, up to 1 MB, that is kept between runs. No other mod sees it."""
        raise AssertionError("runtime/saved.lua keeps this table")

    @saved.setter
    def saved(self, table: object) -> None:
        raise TypeError("game.saved must be a table")

    @property
    def player(self) -> Entity | None:
        """The player's entity. It is nil until the `start` hook, and so while the files load."""
        return self._run.player

    def on(self, hook: str, *listener: str | Listen, order: Order = "normal") -> None:
        """Call a function whenever a hook fires: `game.on("death", function(event) ... end)`.

        Labels before the function limit it to events that concern those ids, kinds or tags.
        """
        *labels, function = listener or ("",)
        if isinstance(function, str) or not all(isinstance(it, str) for it in labels):
            raise TypeError("game.on takes a hook's name, any labels, and then one function")
        self._hooks.listen(hook, function, tuple(map(str, labels)), order)

    def emit(self, hook: str, values: Mapping[str, Any] | None = None, /) -> Event:
        """Fire a declared hook, and give back its event as the listeners left it."""
        for name, value in (values or {}).items():
            check_value(name, value)
        return self._world.emit(hook, values or {})

    def wait(self, seconds: float = 0) -> Steps:
        """Pause the calling function for a time, at least one tick. Haste does not shorten it."""
        yield seconds

    def run(self, entity: Entity | None, script: Script) -> None:
        """Start `script(entity)` from the next tick. It ends with the entity; with nil, the run."""
        self._world.run(entity or self._run.director, script)

    def random(self, low: float = 0, high: float = 1) -> float:
        """A number between two, from the generator that Python content uses too."""
        if math.isinf(high - low) or math.isnan(high - low):
            raise ValueError(f"random takes two finite numbers, not {low} and {high}")
        return self._world.random.uniform(low, high)

    def ask(
        self,
        title: str,
        options: Sequence[str | Option],
        chosen: Callable[[int], object] | None = None,
        text: str = "",
        style: PromptStyle = "cards",
        player: Entity | None = None,
        prize: Sequence[Option] = (),
    ) -> None:
        """Pause after this tick until the player picks an option; `chosen` gets its place, from 1.

        An option is a label, or a table of `label`, `text`, `id`, `details`, `badge`, `price`,
        `disabled`, `button`, `ribbon` and `color`. `style` is `cards`, `story`, `start` or `shop`.
        A shop, or a prompt with every option disabled, gains `Leave`, which does not call `chosen`.
        Among several players anyone may answer, unless it is for one `player`.
        Cards burst out of the first of `prize`, and its others are shown beside that.
        """
        self._quotas.ask(len(options) + len(prize))
        cards = [Option(it) if isinstance(it, str) else it for it in options]
        then = chosen and (lambda index: chosen(index + 1))
        self._world.ask(title, cards, then, text, style, player, prize)

    def log(self, text: str) -> None:
        """Add a line to the run's log, as `print` does."""
        self._quotas.log(text)


class EntityExtras:
    def __init__(self, hooks: Listeners, entity: Entity) -> None:
        self._hooks = hooks
        self._entity = entity

    @property
    def state(self) -> Mapping[Any, Any]:
        """A table for whatever this mod wants to remember about it. No other mod sees it."""
        raise AssertionError("runtime/api.lua keeps this table")

    def on(self, hook: str, listener: Listen) -> None:
        """Listen to what concerns this entity, until it goes. Held gear hears of its holder."""
        self._hooks.listen_as(self._entity, hook, listener)


class Spawn:
    """`entity` is about to enter play."""

    __slots__ = ("entity",)

    def __init__(self, entity: Entity) -> None:
        self.entity = entity

    @property
    def cancelled(self) -> bool:
        """Whether a listener has removed it."""
        return not self.entity.alive

    def cancel(self) -> None:
        """Keep it from entering play."""
        self.entity.remove()
