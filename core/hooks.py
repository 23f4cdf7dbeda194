"""Every hook that a plugin can implement. Mark a function of the same name with `hookimpl`.

A function takes only the arguments that it wants, by these names.

Who hears what: a general plugin and the running mode hear everything, or what `only` selects.
Any other content plugin hears of its own entities; a weapon or item hears of whoever holds it.
For those, `entity` is the plugin's own entity, so `event.target is entity` means "I am hit". For
a general plugin or a mode it is the event's subject, which each hook names.

Order: listeners marked `tryfirst`, then the rest, then those marked `trylast`. Within each of the
three: the content concerned, what it holds, the mode, then general plugins and mods in load
order. Cancelling stops the outcome, not the later listeners, which see `event.cancelled` and may
set it back. So a listener that reacts to the outcome, such as an effect on a kill, is marked
`trylast` and checks `event.cancelled`. A listener that raises is switched off, and the others
still run.

A generator marked `wrapper=True` runs round all of those: its `yield` stands for the other
listeners. The outcome comes after it too, so a wrapper has the last word on an event.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import pluggy

if TYPE_CHECKING:
    from prismcade.core.modding.registry import Registry
    from prismcade.core.sim.entities.entity import Entity
    from prismcade.core.sim.model.canvas import Canvas
    from prismcade.core.sim.model.events import Attack, Collision, Death, LevelUp, Offer, Pickup
    from prismcade.core.sim.model.inputs import Bot
    from prismcade.core.sim.model.progress import Progress
    from prismcade.core.sim.model.summary import Summary
    from prismcade.core.sim.world import World

PROJECT = "prismcade"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)

_Function = TypeVar("_Function", bound=Callable[..., object])


def only(*labels: str) -> Callable[[_Function], _Function]:
    """Limit a general listener to events that concern these full ids, kinds or tags."""
    if not labels or not all(isinstance(label, str) for label in labels):
        raise TypeError('write @only("enemy", "boss"): one or more strings')

    def mark(function: _Function) -> _Function:
        function.prismcade_only = labels  # type: ignore[attr-defined]
        return function

    return mark


@hookspec
def register(registry: Registry) -> None:
    """Add content, kinds, verbs and fields. Fires once, when the plugin is loaded."""


@hookspec
def start(world: World) -> None:
    """The run begins: the characters are chosen and `world.players` exist. No tick has run yet."""


@hookspec
def tick(world: World) -> None:
    """Fires once a tick, after timers and before scripts, verbs and movement.

    A content plugin hears it once, not once per entity, while any of its entities is alive.
    """


@hookspec
def spawn(world: World, entity: Entity) -> None:
    """An entity is about to enter play, between two phases of the tick.

    Change its fields to change it, or call `entity.remove()` to cancel it. A weapon or item also
    hears this when it is first held; `entity.held` is then true.
    """


@hookspec
def collide(world: World, event: Collision, entity: Entity) -> None:
    """`event.source` touches the fighter `event.target` (the subject), after movement.

    It fires for shots and fighters against their foes, and for pickups, triggers and solids; not
    for enemies that jostle each other. `event.cancel()` lets the two pass through each other for
    this tick: no attack, no pickup, no blocking, and the shot is not spent.
    """


@hookspec
def attack(world: World, event: Attack, entity: Entity) -> None:
    """Damage is about to be dealt to `event.target` (the subject). All damage comes through here.

    The target, the source and the attacker all hear it. Change `event.amount` or
    `event.knockback`, or call `event.cancel()`; a shot is spent either way. The amount includes
    the attacker's power, and the target's armor comes off afterwards. It does not fire for a
    target that is safe or protected.

    Hits land one by one, each after its listeners, so what those change holds for the next: to
    protect the target does not stop this hit. A listener may answer with a hit of its own. A
    chain of such answers that does not end is cut.
    """


@hookspec
def pickup(world: World, event: Pickup, entity: Entity) -> None:
    """`event.collector` is about to take `event.item` (the subject) from the ground.

    Change `event.value`, or call `event.cancel()` to leave the item where it lies. An item's own
    effect runs last, so it sees what the other listeners decided.
    """


@hookspec
def level_up(world: World, event: LevelUp, entity: Entity) -> None:
    """`event.entity` (the subject) is about to reach `event.level`.

    Edit the list `event.cards` to change what is offered, or call `event.cancel()` to deny the
    level.
    """


@hookspec
def offer(world: World, event: Offer, entity: Entity) -> None:
    """`event.entity` (the subject) is about to be shown a hand of cards, for `event.reason`:
    `level` (after `level_up`), `chest`, `reroll` or `banish`.

    Edit the list `event.cards`. It holds full ids, and one that you add may be bare. An emptied
    hand offers a rest, and `event.cancel()` shows no hand at all; the level is gained either way.
    A reroll that is cancelled, emptied or left with the same cards keeps its hand and its charge.
    """


@hookspec
def death(world: World, event: Death, entity: Entity) -> None:
    """The health of `event.entity` (the subject) has run out. It can still be read.

    What the killer holds hears it too. `event.cancel()` keeps it alive, with whatever health a
    listener gave it, or 1. The last player's death ends the run. An entity that is removed or
    expires does not die.
    """


@hookspec
def end(world: World) -> None:
    """The run is over, and `world.outcome` says how."""


@hookspec
def draw(world: World, canvas: Canvas) -> None:
    """Draw a HUD, or marks in the world. Fires once a frame, and never without a picture.

    It must not change the world or draw on `world.random`, or runs would depend on the frame
    rate. A content plugin hears it while any of its entities is alive.
    """


@hookspec
def summary(world: World, summary: Summary) -> None:
    """Say what the pause screen or the results show. Fires for each player as the screen opens.

    The results begin with `Time`, `Level`, `Defeated` and `Damage taken` in the section `""`, and
    with the section `Damage dealt`. Like `draw`, it must not change the world.
    """


@hookspec
def progress(progress: Progress) -> None:
    """Say what the player has to show for their runs. Fires outside any run, for each game, when
    the launcher or `prismcade progress` wants to know. Only Python hears it."""


@hookspec
def autoplay(world: World, bot: Bot) -> None:
    """A bot is to move `bot.player`: set `bot.actions` as a person would. Fires before each step.

    While `world.prompt` is open, set `bot.actions["choose"]` to an option's index; one that is
    disabled is ignored. The default is to leave a shop, and otherwise the first that is enabled.
    Like `draw` it must not change the world, and has `bot.random` and `bot.memory`.
    """
