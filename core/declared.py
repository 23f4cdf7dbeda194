"""The hooks that plugins and packs declare, and which of them a name means."""

from __future__ import annotations

import difflib
import numbers
import re
from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from prismcade.core.errors import UserError, did_you_mean, not_loaded

NAME = re.compile(r"[a-z][a-z0-9_]{0,99}")
ENTITY = "entity"
"""Written in the place of a default, for a value that is an entity or nothing."""
MOST_VALUES = 32
ARGUMENTS = ("world", "event", "entity")
"""What a listener may take."""
_NOUNS = {bool: "true or false", int: "a number", float: "a number", str: "text"}


class NoValueError(UserError, AttributeError):
    """An event was asked for a value that its hook does not declare."""


def noun(value: object) -> str:
    """The type of a value, in words. Whatever is not plain stands for an entity."""
    return _NOUNS.get(type(value), "an entity")


def shown(value: object) -> str:
    """A wrong value, in words that suit Lua and Python alike."""
    return (
        "nothing"
        if value is None
        else f"{value!r:.80}".lower()
        if type(value) is bool
        else f"{value!r:.80}"
    )


def plain(value: Any) -> Any:
    """A NumPy number as Python's own. Anything else comes back as it is."""
    # To ask an entity for what it lacks would start a search for near spellings.
    return value.item() if hasattr(type(value), "shape") and value.shape == () else value


def merged(values: Mapping[str, Any], more: Mapping[str, Any]) -> dict[str, Any]:
    """The values that Python gave in a dictionary, as keywords, or both."""
    if not isinstance(values, Mapping):
        raise TypeError(f'values are written {{"amount": 5}} or amount=5, not {shown(values)}')
    return {**values, **more}


def carried(event: object) -> tuple[str, dict[str, Any]]:
    """The id of an event's hook if that is a declared one, and all the values that it carries."""
    members = ((name, getattr(event, name)) for name in dir(event) if not name.startswith("_"))
    fixed = {name: value for name, value in members if not callable(value)}
    return getattr(event, "_id", ""), {**getattr(event, "_values", {}), **fixed}


def described(event: object) -> str:
    """The `repr` of any event."""
    id, values = carried(event)
    pairs = ", ".join(f"{name}={value!r}" for name, value in values.items())
    return f"<{id or type(event).__name__} {pairs}>"


def _values(written: Mapping[str, Any]) -> dict[str, Any]:
    if len(written) > MOST_VALUES:
        raise ValueError(f"A hook has at most {MOST_VALUES} values.")
    values = {name: plain(it) for name, it in written.items()}
    for name, default in values.items():
        if not (isinstance(name, str) and NAME.fullmatch(name)):
            raise ValueError(f"The value {name!r:.80} needs a name of a-z, digits and underscores.")
        if name in ("cancel", "cancelled"):
            raise ValueError(f"Every event has '{name}': choose another name for the value.")
        if type(default) not in _NOUNS or (
            isinstance(default, numbers.Real) and not abs(float(default)) <= 1e12
        ):
            raise ValueError(
                f"The default of '{name}' must be a finite number, text, true, false or "
                f'"{ENTITY}", not {default!r:.80}.'
            )
    return values


@attrs.frozen(kw_only=True)
class Hook:
    """A moment that its plugin or pack tells others of: `[hook.paid]` declares `PACK:paid`."""

    values: Mapping[str, Any] = attrs.field(factory=dict, converter=_values)
    """What its event carries, each with a default that sets its type: a number, text, true or
    false. `"entity"` stands for an entity or nothing."""
    description: str = ""
    """When it fires, and what changing or cancelling it does."""

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: None if it == ENTITY else it for name, it in self.values.items()}


@attrs.frozen
class Declared:
    """All declared hooks, and what it takes to tell a misspelt one from an absent one."""

    by_id: Mapping[str, Hook] = attrs.field(factory=dict)
    optional: Mapping[str, tuple[str, ...] | None] = attrs.field(factory=dict)
    """For each source that is loaded, those that it can do without. A plugin has nowhere to say
    so, and has None."""
    built_in: tuple[str, ...] = ()
    """The engine's own hooks."""

    def hint(self, name: str, choices: Iterable[str]) -> str:
        """A sentence to append for an unknown name, which may be that of an absent source."""
        source, colon, _ = name.partition(":")
        absent = colon and source not in self.optional
        return (not_loaded if absent else did_you_mean)(name, choices)

    def find(self, name: str, home: str) -> str:
        """The full id of the hook that a source wrote. That of an absent source is not in `by_id`.

        Raises UserError.
        """
        id = name if ":" in str(name) else f"{home}:{name}"
        if id in self.by_id:
            return id
        source, name = id.partition(":")[0], str(name)[:200]
        if name in self.built_in:
            raise UserError(f"only the game itself fires the hook '{name}'")
        hint = did_you_mean(name, [*self.by_id, *self.built_in])
        if source != home and source not in self.optional:
            if (optional := self.optional.get(home)) is None:
                # A plugin may listen to any pack, so only a near miss can be told from one.
                ids = [it for it in self.by_id if it.partition(":")[2] == id.partition(":")[2]]
                sources = [it.partition(":")[0] for it in ids]
                if not difflib.get_close_matches(source, sources, 1, 0.75):
                    return id
            elif source in optional:
                return id
            hint += f" No plugin or pack called '{source[:100]}' is loaded."
            hint += "" if optional is None else " If it may be absent, name it in `optional`."
        elif source == home and not hint.endswith("?"):
            hint += f" [hook.{name.rpartition(':')[2]}] would declare it."
        raise UserError(f"there is no hook '{name}'.{hint}")
