"""What appears in a mode, and the figures that it starts with."""

import functools
from collections.abc import Mapping

from prismcade.core.sim.model.definitions import Appearance, Body, Character, Content, Mode
from prismcade.core.sim.model.fields import Field

DANGERS = "prismcade:dangers"


def appearances(content: Content, mode: Mode) -> list[Appearance]:
    """The entries of `appears` that apply in a mode."""
    if not content.appears:
        # Not just any true value: a kind may have a key of its own by that name.
        return [Appearance(mode=mode.id)] if type(content).everywhere is True else []
    names = _modes_and_games(mode.id, *mode.provenance.parents)
    return [entry for entry in content.appears if entry.mode in names and entry.weight > 0]


@functools.lru_cache(maxsize=256)
def _modes_and_games(*ids: str) -> frozenset[str]:
    return frozenset((*ids, *(id.partition(":")[0] for id in ids)))


def game_of(mode: Mode) -> str:
    """The game whose controls and progress a mode shares: that of the first mode in its line."""
    return (mode.id, *mode.provenance.parents)[-1].partition(":")[0]


def characters(content: Mapping[str, Content], mode: Mode) -> list[Character]:
    """Who can be played in a mode, in the order of the selection screen."""
    found = [it for it in content.values() if isinstance(it, Character) and appearances(it, mode)]
    return sorted(found, key=lambda character: character.order)


def danger_level(danger: Content | None) -> int:
    """The number of a level of danger; 0 for none."""
    return int(getattr(danger, "level", 1)) if danger else 0


def dangers(content: Mapping[str, Content], mode: Mode) -> list[Content]:
    """A mode's levels of danger, from the lowest. What one does is up to its kind."""
    found = [it for it in content.values() if it.pool == DANGERS and appearances(it, mode)]
    return sorted(found, key=danger_level)


def figures(character: Character, mode: Mode, content: Mapping[str, Content]) -> dict[str, float]:
    """Stand-ins, in a mode's units, for the figures that a character leaves out."""

    def given(body: Body, name: str) -> float | None:
        own = getattr(body, name, None) if name in body.provenance.written else None
        return body.fields.get(name, own)

    games = {id.partition(":")[0] for id in (mode.id, *mode.provenance.parents)}
    found = {}
    for name in [name for name in mode.units if given(character, name) is None]:
        cast = [it for it in characters(content, mode) if it.provenance.source in games]
        if known := [value for it in cast if (value := given(it, name)) is not None]:
            found[name] = sorted(known)[(len(known) - 1) // 2]
    return found


def starting_values(body: Body, fields: Mapping[str, Field]) -> dict[str, float]:
    """Every field of a new entity, before any units."""
    values = {name: getattr(body, name, field.default) for name, field in fields.items()}
    return values | {"max_health": body.health, **body.fields}
