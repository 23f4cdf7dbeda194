"""All that a run is a function of, besides its inputs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import attrs

from prismcade.core.errors import Fault
from prismcade.core.sim.model.definitions import Content, Script
from prismcade.core.sim.model.fields import Field

if TYPE_CHECKING:
    from prismcade.core.sim.run import Run
    from prismcade.core.sim.runtime.dispatch import Listener

STOCK = "prismcade"
"""The namespace of what all games share."""


@attrs.frozen
class Author:
    """Whose code is running."""

    source: str
    """What is switched off if it fails: a content id, or the name of a plugin or mod."""
    home: str
    """The namespace that its bare ids belong to."""


@attrs.frozen(kw_only=True)
class Blueprint:
    """Loaded content and code. Any number of runs can share one; none changes it."""

    content: Mapping[str, Content]
    off: Mapping[str, str] = attrs.field(factory=dict)
    """Ids that exist but are switched off, with the reason."""
    listeners: tuple[Listener, ...] = ()
    scripts: Mapping[str, tuple[Script, Author]] = attrs.field(factory=dict)
    """Python scripts, by content id."""
    script_verbs: Mapping[str, Callable[..., Any]] = attrs.field(factory=dict)
    """The vocabulary of scripts in every language: functions whose first argument is the entity.
    One that takes time is a generator function."""
    fields: Mapping[str, Field] = attrs.field(factory=dict)
    extensions: tuple[tuple[str, Callable[[Run], None]], ...] = ()
    """A source's name, and what attaches it to a new run: a script runtime adds its listeners
    with `run.dispatch.add` and its scripts to `run.scripts.by_content`."""
    requires: Mapping[str, tuple[str, ...]] = attrs.field(factory=dict)
    """For each plugin or mod, those that it is switched off with."""
    faults: tuple[Fault, ...] = ()
    """What failed while loading."""


@attrs.frozen(kw_only=True)
class Options:
    """How one run is set up."""

    mode: str
    seed: int = 0
    character: str = ""
    """A character's id or bare name. Empty asks the player."""
    difficulty: float = 1
    """Multiplies the damage that the player's side takes."""
    spawn: tuple[tuple[str, int], ...] = ()
    give: tuple[tuple[str, int], ...] = ()
    level: int = 1
    start_at: float = 0
    invincible: bool = False
    retry: bool = False
    """Whether the player came here by "play again"."""
    strikes: tuple[tuple[str, int, int], ...] = ()
    """Where a clock stopped a mod in the recorded run: source, tick, instruction count."""

    @property
    def cheats(self) -> bool:
        return bool(self.spawn or self.give or self.level > 1 or self.start_at or self.invincible)
