"""The games on offer. A game is the modes that share a title, whoever added them."""

from collections.abc import Mapping

import attrs

from prismcade.core.exported import program
from prismcade.core.sim.model.definitions import Content, Mode


@attrs.frozen
class Game:
    title: str
    modes: tuple[Mode, ...]
    """By `order`. Of equals: its own default, then its other modes, then those of others."""


def games_in(content: Mapping[str, Content]) -> list[Game]:
    """In load order, which puts the stock games first; but an exported game leads."""
    titled: dict[str, list[Mode]] = {}
    for mode in content.values():
        if isinstance(mode, Mode) and is_offered(mode):
            titled.setdefault(title_of(mode), []).append(mode)
    games = [Game(title, _in_order(modes)) for title, modes in titled.items()]
    return sorted(games, key=lambda game: all(it.id != program().mode for it in game.modes))


def is_offered(mode: Mode) -> bool:
    return mode.provenance.source not in program().hidden


def title_of(mode: Mode) -> str:
    return mode.game or mode.provenance.source.replace("_", " ").title()


def _in_order(modes: list[Mode]) -> tuple[Mode, ...]:
    owner = modes[0].provenance.source
    return tuple(
        sorted(modes, key=lambda it: (it.order, it.provenance.source != owner, not it.default))
    )
