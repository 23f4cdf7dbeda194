"""What Lua sees of the game, as a table. The reference and the editor's stubs are made from it.

A handle has the public properties and methods of the Python class behind it, under the same names,
so the two languages cannot drift apart. Script verbs come from the blueprint in the same way.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from prismcade.core.modding.lua.extras import EntityExtras, GameExtras, Spawn
from prismcade.core.sim.emits import Event
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.entities.stats import Modifier
from prismcade.core.sim.model.canvas import Canvas, Pen
from prismcade.core.sim.model.definitions import Content
from prismcade.core.sim.model.events import Attack, Collision, Death, LevelUp, Offer, Pickup
from prismcade.core.sim.model.inputs import Bot, Input
from prismcade.core.sim.model.summary import Summary
from prismcade.core.sim.world import World


@attrs.frozen
class Member:
    """A property, or a method: `function` is its definition, whose first argument is self."""

    name: str
    doc: str
    function: Callable[..., Any] | None = None
    writable: bool = False
    extra: bool = False
    """Whether it is Lua's own, from `extras.py`."""


@attrs.frozen(eq=False)
class Kind:
    """One kind of handle."""

    name: str
    letter: bytes
    """Stands for it in a shape; see `crossing.py`."""
    python: type
    hidden: tuple[str, ...] = ()
    """Members that Lua does without: arrays, Python containers and paths."""
    looks: tuple[str, ...] = ()
    """The methods that change nothing, and so may be called from `draw` and `autoplay`."""
    extras: type | None = None
    only_in: str = ""
    """The hook outside which it cannot be used at all, and inside which all of it can."""


GAME = Kind(
    "Game",
    b"w",
    World,
    hidden=("group", "spawn_many", "rng"),
    looks=(
        *("content", "pool", "find", "count", "within", "nearest", "log", "input_of", "ratio"),
        *("seat_of", "color_of", "tally", "achieved"),
        *("line_of_sight", "free_share", "find_path", "places"),
    ),
    extras=GameExtras,
)
"""The global `game`. Its functions are called with a dot; those of other kinds with a colon."""
ENTITY = Kind(
    "Entity",
    b"e",
    Entity,
    hidden=("world",),
    looks=("matches", "distance_to", "angle_to", "nearest_foe"),
    extras=EntityExtras,
)
CONTENT = Kind(
    "Content",
    b"c",
    Content,
    ("provenance", "verbs", "script", "extra_scripts", "sprite", "file", "lint"),
    ("matches",),
)
CANVAS = Kind("Canvas", b"s", Canvas, only_in="draw")
PEN = Kind("Pen", b"p", Pen, only_in="draw")
INPUT = Kind("Input", b"i", Input, looks=("vector", "held", "pressed", "number"))
EVENT = Kind("Event", b"E", Event)
KINDS = (
    GAME,
    ENTITY,
    CONTENT,
    CANVAS,
    PEN,
    INPUT,
    Kind("Modifier", b"m", Modifier),
    Kind("Bot", b"b", Bot, hidden=("random", "memory"), only_in="autoplay"),
    Kind("Summary", b"u", Summary, only_in="summary"),
    Kind("Spawn", b"S", Spawn),
    Kind("Collision", b"C", Collision),
    Kind("Attack", b"A", Attack),
    Kind("Pickup", b"P", Pickup),
    Kind("LevelUp", b"L", LevelUp),
    Kind("Offer", b"O", Offer),
    Kind("Death", b"D", Death),
    EVENT,
)

HOOKS: Mapping[str, str] = {
    "start": "",
    "tick": "",
    "spawn": "Spawn",
    "collide": "Collision",
    "attack": "Attack",
    "pickup": "Pickup",
    "level_up": "LevelUp",
    "offer": "Offer",
    "death": "Death",
    "end": "",
    "draw": "Canvas",
    "summary": "Summary",
    "autoplay": "Bot",
}
"""Each hook of a run, and the kind of what its listeners are handed."""
OUTSIDE_RUNS = ("register", "progress")
"""The other hooks. A pack's Lua lives only as long as a run, whose budgets hold it."""

#: Plain attributes that may be set. A property says so itself, by having a setter.
_WRITABLE = ("cancelled", "cards", "actions")
#: A mod edits these in place, as Python does. They are written back when its listener returns.
LENT = ("cards", "actions")


@functools.cache
def members(kind: Kind, python: type | None = None) -> Mapping[str, Member]:
    """What a kind of handle has. `python` narrows it to a subclass, such as a kind of content."""
    found: dict[str, Member] = {}
    for owner in filter(None, (python or kind.python, kind.extras)):
        for name in dir(owner):
            if name.startswith("_") or name in kind.hidden:
                continue
            value, extra = inspect.getattr_static(owner, name), owner is kind.extras
            if inspect.isfunction(value):
                found[name] = Member(name, inspect.getdoc(value) or "", value, extra=extra)
            elif isinstance(value, property):
                writable = value.fset is not None
                found[name] = Member(name, inspect.getdoc(value) or "", None, writable, extra)
            elif inspect.ismemberdescriptor(value):
                found[name] = Member(name, "", None, name in _WRITABLE)
    return found
