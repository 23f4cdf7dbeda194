"""What a run of a mode may need, so that it can be made before it is."""

from collections.abc import Collection
from typing import TypeVar

from prismcade.core.content.sounds import Music, Sound
from prismcade.core.sim.model.cast import appearances
from prismcade.core.sim.model.definitions import Content, Mode

_Piece = TypeVar("_Piece", bound=Content)


def of_game(pieces: Collection[_Piece], mode: Mode) -> list[_Piece]:
    """All but those of other games, the mode's own first. A game is a source with a mode."""
    own = {_source(id) for id in (mode.id, *mode.provenance.parents)}
    own |= {_source(it.id) for it in pieces if appearances(it, mode)}
    games = {_source(it.id) for it in pieces if isinstance(it, Mode)}
    shared = [it for it in pieces if _source(it.id) not in own and _source(it.id) not in games]
    return [it for it in pieces if _source(it.id) in own] + shared


def sounds_of(pieces: Collection[Content], mode: Mode) -> list[Sound | Music]:
    """The mode's default sounds, its other effects, and then the tunes that it may change to."""
    own = of_game(pieces, mode)
    others = {it.music for it in pieces if isinstance(it, Mode)}
    effects = [it for it in own if isinstance(it, Sound)]
    effects.sort(key=lambda it: it.id not in mode.default_sounds.values())
    tunes = [it for it in own if isinstance(it, Music) and not it.matches("menu_music")]
    return [*effects, *(it for it in tunes if it.id not in others)]


def _source(id: str) -> str:
    return id.partition(":")[0]
