"""The games on offer. A game is the modes that share a title, whoever added them."""

from collections.abc import Mapping

import attrs

from prismcade.core.sim.model.definitions import Content, Mode


@attrs.frozen
class Game:
    title: str
    modes: tuple[Mode, ...]
    """By `order`. Of equals: its own default, then its other modes, then those of others."""


def games_in(content: Mapping[str, Content]) -> list[Game]:
    """In load order, which puts the stock games first."""
    titled: dict[str, list[Mode]] = {}
    for mode in content.values():
        if isinstance(mode, Mode):
            titled.setdefault(title_of(mode), []).append(mode)
    return [Game(title, _in_order(modes)) for title, modes in titled.items()]


def title_of(mode: Mode) -> str:
    return mode.game or mode.provenance.source.replace("_", " ").title()


def _in_order(modes: list[Mode]) -> tuple[Mode, ...]:
    owner = modes[0].provenance.source
    return tuple(
        sorted(modes, key=lambda it: (it.order, it.provenance.source != owner, not it.default))
    )
