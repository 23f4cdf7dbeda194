"""What a Python plugin is handed in its `register` hook."""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import attrs

from prismcade.core.content.files import files_under
from prismcade.core.content.source import Inline, Source
from prismcade.core.declared import ENTITY, Hook, merged
from prismcade.core.modding.implementations import check_verb
from prismcade.core.sim.entities.entity import ADDED, Entity
from prismcade.core.sim.model.blueprint import STOCK
from prismcade.core.sim.model.definitions import Body, Content, Script, Verb
from prismcade.core.sim.model.events import checked
from prismcade.core.sim.model.fields import Field
from prismcade.core.sim.model.values import LARGEST


class Registry:
    """Takes what one plugin adds. Every name gets the plugin's namespace."""

    def __init__(self, namespace: str, root: Path) -> None:
        self.namespace = namespace
        """The plugin's name: its entry point's, or its file's."""
        self._root = root
        self._files: list[Path] = []
        self._assets: list[Path] = []
        self._inline: list[Inline] = []
        self._kinds: dict[str, type[Content]] = {}
        self._verbs: dict[str, type[Verb]] = {}
        self._script_verbs: dict[str, Callable[..., Any]] = {}
        self._fields: dict[str, Field] = {}
        self._hooks: dict[str, Hook] = {}
        self._implied: list[tuple[str, str]] = []

    def content(self, path: str | Path) -> None:
        """Load a TOML file, or all that are in a folder. A path is relative to the plugin's file.

        A Python file beside a TOML file of the same name belongs to the piece of that name: its
        `script` drives it, and its hooks hear of it.
        """
        place = self._root / path
        if not place.exists():
            raise FileNotFoundError(f"there is no content at {place}")
        found = files_under(place, ".toml") if place.is_dir() else [place]
        self._files = list(dict.fromkeys(self._files + [it for it in found if it.name[0] != "."]))

    def assets(self, folder: str | Path) -> None:
        """Look for this plugin's sprites and sounds in a folder too."""
        self._assets.append(self._root / folder)

    def define(
        self,
        kind: str,
        name: str,
        data: Mapping[str, Any] | None = None,
        script: Script | None = None,
        hooks: object = None,
    ) -> None:
        """Add one piece of content with no file. `data` is what its TOML table would hold, and
        `hooks` is an object or module whose `hookimpl` functions hear of it."""
        if not (
            isinstance(kind, str) and isinstance(name, str) and isinstance(data or {}, Mapping)
        ):
            raise TypeError(
                'write define("enemy", "yeti", {"health": 80}): a kind, a name, a table'
            )
        caller = sys._getframe(1)
        code = SimpleNamespace(script=script, hooks=hooks) if script or hooks else None
        place = caller.f_code.co_filename, caller.f_lineno
        self._inline.append(Inline(kind, name, dict(data or {}), code, *place))

    def kind(self, name: str, definition: type[Content]) -> None:
        """Add a kind of content, described by an attrs class that derives from `Content`."""
        self._kinds[self._claim(name, self._kinds, definition, Content)] = definition
        # Two pieces are never the same one, however attrs was told to compare them.
        for method in ("__eq__", "__ne__", "__hash__"):
            setattr(definition, method, getattr(Content, method))

    def verb(self, name: str, verb: type[Verb]) -> None:
        """Add a verb for TOML, described by an attrs class that derives from `Verb`."""
        self._verbs[self._claim(name, self._verbs, verb, Verb)] = verb
        check_verb(verb, self.namespace)  # type: ignore[arg-type]

    def script_verb(self, name: str, function: Callable[..., Any]) -> None:
        """Add a verb for Python and Lua scripts: a function whose first argument is the entity.

        One that takes time is a generator function.
        """
        if hasattr(Entity, name) and name not in ADDED:
            raise ValueError(f"entities already have '{name}': choose another name for the verb")
        self._script_verbs[self._claim(name, self._script_verbs)] = function

    def field(
        self,
        name: str,
        default: float = 0,
        low: float = -LARGEST,
        high: float = LARGEST,
        shared: bool = False,
        description: str = "",
    ) -> None:
        """Give every entity another number: `entity["namespace:name"]`. Modifiers work on it.

        With `shared`, held gear multiplies its own value by its holder's.
        """
        numbers = checked("default", default), checked("low", low), checked("high", high)
        if not low <= default <= high:
            raise ValueError(f"the field '{name}' needs low <= default <= high")
        self._fields[self._claim(name, self._fields)] = Field(*numbers, shared, description)

    def hook(
        self, name: str, values: Mapping[str, Any] = {}, description: str = "", **more: Any
    ) -> None:
        """Declare the hook `namespace:name`, for `world.emit` to fire.

        `values`, or further keywords, give what its event carries. Each default sets the type: a
        number, text, true or false. None or `Entity` stands for an entity or nothing.
        """
        given = {
            k: ENTITY if it is None or it is Entity else it
            for k, it in merged(values, more).items()
        }
        id = self._claim(f"{self.namespace}:{name.removeprefix(self.namespace + ':')}", self._hooks)
        self._hooks[id] = Hook(values=given, description=description)

    def imply(self, label: str, key: str) -> None:
        """Turn a true-or-false key on for all content that has a label: a full id, kind or tag.

        It goes by the labels as patches leave them, and yields to whoever sets the key.
        """
        flags = [it.name for it in attrs.fields(Body) if isinstance(it.default, bool)]
        if key not in flags:
            raise ValueError(f"'{key}' cannot be implied. Choose from: {', '.join(flags)}.")
        self._implied.append((label, key))

    def _claim(
        self, name: str, taken: Mapping[str, object], value: object = None, base: type | None = None
    ) -> str:
        bare = self.namespace == STOCK and ":" not in name
        name = name.removeprefix(f"{self.namespace}:")
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            raise ValueError(f"'{name}' must be lower-case letters, digits and underscores")
        if base and not (inspect.isclass(value) and issubclass(value, base) and attrs.has(value)):
            raise TypeError(f"'{name}' must be an attrs class that derives from {base.__name__}")
        if inspect.isclass(value) and attrs.has(value):
            attrs.resolve_types(
                value, include_extras=True
            )  # a bad annotation is this plugin's fault
        full = name if bare else f"{self.namespace}:{name}"
        if full in taken:
            raise ValueError(f"'{full}' is registered twice")
        return full


@attrs.frozen
class Registered:
    """What a plugin has added, once its `register` hook has run."""

    source: Source
    kinds: Mapping[str, type[Content]]
    verbs: Mapping[str, type[Verb]]
    script_verbs: Mapping[str, Callable[..., Any]]
    fields: Mapping[str, Field]


def registered(it: Registry) -> Registered:
    source = Source(
        name=it.namespace,
        root=it._root,
        files=tuple(it._files),
        assets=tuple(it._assets),
        inline=tuple(it._inline),
        implied=tuple(it._implied),
        hooks=it._hooks,
        trusted=True,
    )
    return Registered(source, it._kinds, it._verbs, it._script_verbs, it._fields)
