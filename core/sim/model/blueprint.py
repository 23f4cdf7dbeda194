"""All that a run is a function of, besides its inputs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from operator import itemgetter
from typing import Any

import attrs

from prismcade.core.declared import Declared
from prismcade.core.errors import Fault
from prismcade.core.sim.model.definitions import Body, Content, Mode, Script
from prismcade.core.sim.model.fields import Field

STOCK = "prismcade"
"""The namespace of what all games share."""


@attrs.frozen
class Author:
    """Whose code is running."""

    source: str
    """What is switched off if it fails: a content id, or the name of a plugin or mod."""
    home: str
    """The namespace that its bare ids belong to."""
    pack: str = ""
    """The mod pack whose budget pays for what it does, if any."""
    nesting: int = 48
    """How many hits it may have under way, each an answer to the last."""


@attrs.frozen(eq=False)
class Listener:
    """One implementation of a hook."""

    hook: str
    function: Callable[..., Any]
    arguments: tuple[str, ...]
    """The names, from the hook's spec, of what the function takes."""
    author: Author
    content: str = ""
    """The id of the content that it belongs to; empty for a general plugin."""
    only: tuple[str, ...] = ()
    order: int = 0
    """-1 to go first, 1 to go last. Those of wrappers are lower still."""
    wrap: Callable[[Any], Callable[..., Any]] = lambda function: function
    call: Any = attrs.field(init=False, default=attrs.Factory(lambda i: i.wrap(i.function), True))
    """The function, or for a wrapper what runs it up to its `yield`."""
    pick: Callable[[tuple[Any, ...]], tuple[Any, ...]] = attrs.field(init=False)
    """Takes its arguments from the world, the event and the entity."""

    @pick.default
    def _picker(self) -> Callable[[tuple[Any, ...]], tuple[Any, ...]]:
        slots = [{"world": 0, "entity": 2}.get(name, 1) for name in self.arguments]
        if len(slots) > 1:
            return itemgetter(*slots)
        return itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))


def verb_author(content: Body, name: str) -> Author:
    """Who answers for a verb of some content. A mode loses only the verb, so the run goes on."""
    source = f"{content.id}/{name}" if isinstance(content, Mode) else content.id
    packs, home = content.provenance.packs, name.rpartition(":")[0] or content.provenance.source
    # A mode has many rules, and to patch one is not to answer for the others.
    whole = "" if isinstance(content, Mode) else packs.get("", "")
    return Author(source, home, packs.get(name, whole))


@attrs.frozen(kw_only=True)
class Blueprint:
    """Loaded content and code. Any number of runs can share one; none changes it."""

    content: Mapping[str, Content]
    off: Mapping[str, str] = attrs.field(factory=dict)
    """Ids that exist but are switched off, with the reason."""
    absent: frozenset[str] = frozenset()
    """Ids of sources that are not loaded, which content names. They count as switched off."""
    renamed: Mapping[str, str] = attrs.field(factory=dict)
    """Today's id for each old one. No key is the id of any content, on or off."""
    listeners: tuple[Listener, ...] = ()
    scripts: Mapping[str, tuple[Script, Author]] = attrs.field(factory=dict)
    """Python scripts, by content id."""
    script_verbs: Mapping[str, Callable[..., Any]] = attrs.field(factory=dict)
    """The vocabulary of scripts in every language: functions whose first argument is the entity.
    One that takes time is a generator function."""
    fields: Mapping[str, Field] = attrs.field(factory=dict)
    hooks: Declared = attrs.field(factory=Declared)
    extensions: tuple[tuple[str, Callable[[Any], None]], ...] = ()
    """A source's name, and what attaches it to a new run: a script runtime adds its listeners
    with `run.dispatch.add` and its scripts to `run.scripts.by_content`."""
    requires: Mapping[str, tuple[str, ...]] = attrs.field(factory=dict)
    """For each plugin or mod, those that it is switched off with."""
    stock: frozenset[str] = frozenset()
    """The names of the plugins that come with Prismcade."""
    packs: frozenset[str] = frozenset()
    """The names of the mod packs."""
    faults: tuple[Fault, ...] = ()
    """What failed while loading."""
    blame: Callable[[Fault], list[Fault]] = lambda fault: [fault]
    """Faults for the packs whose changes led to a fault, and last that one, worded anew."""
    restyle: Callable[[Body, str, str], Body] = lambda body, sprite, source: body
    """Content with another sprite, as a source names that. For drawing only: it reads files."""

    def current_id(self, id: str) -> str:
        """Today's id for a full id that may be an old one. Any other text comes back as it is."""
        return self.renamed.get(id, id)

    def author(self, source: str) -> Author:
        """Who answers for the code of a plugin or pack as a whole."""
        return Author(source, source, source if source in self.packs else "")


@attrs.frozen(kw_only=True)
class Options:
    """How one run is set up."""

    mode: str
    seed: int = 0
    character: str = ""
    """A character's id or bare name, or one for each player with commas between. Empty asks."""
    players: int = 1
    danger: str = ""
    """A level of danger: its number, id or bare name. Empty asks, if more than one is open."""
    difficulty: float = 1
    """Multiplies the damage that the player's side takes."""
    spawn: tuple[tuple[str, int], ...] = ()
    give: tuple[tuple[str, int], ...] = ()
    level: int = 1
    start_at: float = 0
    invincible: bool = False
    retry: bool = False
    """Whether the player came here by "play again"."""
    unlocked: bool = False
    """Whether all locks are open. The run then earns nothing."""
    daily: str = ""
    """The date of a daily run, as `2027-01-31`. It has no locks, to be the same for everybody."""
    saved: tuple[tuple[str, str], ...] = ()
    """The saved data to start from: each source's name, and its table as JSON."""

    @property
    def cheats(self) -> bool:
        return bool(self.spawn or self.give or self.level > 1 or self.start_at or self.invincible)
