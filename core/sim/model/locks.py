"""Which content is out of play, given what the player has earned."""

from collections.abc import Container, Mapping
from typing import Any

import attrs

from prismcade.core.saved.merging import HIGHEST
from prismcade.core.sim.model.definitions import Content, Key

#: Under `HIGHEST` in the saved data that games share, the ids of what has been earned.
EARNED = "earned"


def earned_in(saved: Mapping[Any, Any]) -> set[str]:
    """A replay or an edit by hand may have left anything in the table."""
    highest = saved.get(HIGHEST)
    found = highest.get(EARNED) if isinstance(highest, dict) else None
    return {id for id, it in found.items() if it} if isinstance(found, dict) else set()


def lock_of(piece: Content) -> str:
    """What its `locked_by` names, unless its kind has a key of its own by that name."""
    id = piece.locked_by
    return id if id and "added" in attrs.fields(type(piece)).locked_by.metadata else ""


def locked(content: Mapping[str, Content], earned: Container[str]) -> dict[str, Content]:
    """Each id that is locked, with what opens it. What nobody could earn locks nothing."""
    return {
        id: content[key]
        for id, piece in content.items()
        if isinstance(content.get(key := lock_of(piece)), Key) and key not in earned
    }
