"""What the loader knows of a piece of content."""

from collections.abc import Mapping
from typing import Any

import attrs

from prismcade.core.sim.model.animation import Sheet
from prismcade.core.sim.model.tilemap import MapFile, TileMap


@attrs.frozen(kw_only=True, slots=False)
class Provenance:
    """Where a piece of content came from, and what belongs to it besides its data."""

    source: str = ""
    """The plugin or mod pack that defined it; also the namespace of its id."""
    file: str = ""
    parents: tuple[str, ...] = ()
    """The ids that it extends, nearest first."""
    needs: frozenset[str] = frozenset()
    """Every id that it cannot do without: `needs`, `extends` and needed references."""
    old_ids: tuple[str, ...] = ()
    """The ids from its `renamed_from` that stand for it."""
    root_old_ids: tuple[str, ...] = ()
    """Those of its furthest ancestor, or its own if it has none."""
    code: tuple[Any, ...] = ()
    """Python behind it, its own first and then its parents': files' paths, or objects."""
    script_source: str = ""
    """The pack that wrote the `script` key, which may be a parent's or a patch's."""
    lua: tuple[tuple[int, str, str], ...] = ()
    """Each Lua script's place, source and file. The `script` is at 0; `extra_scripts` follow."""
    tuning: Mapping[str, float] = attrs.field(factory=dict)
    """What its scripts read: its `tuning`, or its parent's if its kind uses that key otherwise."""
    sheet: Sheet | None = None
    """The frames of its sprite, if that is animated."""
    packs: Mapping[str, str] = attrs.field(factory=dict)
    """The mod pack that last wrote each key or verb, if one did. Under "" is the one that answers
    for the piece as a whole: its own, or else the last to change it."""
    written: frozenset[str] = frozenset()
    """The keys and verbs that it, a parent or a patch set. The others have their defaults."""
    implied: frozenset[str] = frozenset()
    """The keys that its labels turn on where nobody sets them."""
    map_file: MapFile | None = attrs.field(default=None, eq=False, repr=False)
    """What a mode's `map` names."""
    map_scale: float = 1
    """Its `map_scale`, unless its kind uses that key otherwise."""

    @property
    def map(self) -> TileMap | None:
        return self.map_file.read() if self.map_file else None
