"""Warnings for content that is valid, but cannot be doing what its author meant.

A verb or kind that knows of such a case has a method `_doubts(cast)` or, to see all content,
`_doubts_among(content)`.
"""

from collections.abc import Iterator, Mapping

from prismcade.core.content.catalog import Catalog
from prismcade.core.errors import Fault
from prismcade.core.sim.model.cast import appearances, characters, figures, starting_values
from prismcade.core.sim.model.definitions import Character, Content, Mode
from prismcade.core.sim.model.fields import Field

Doubt = tuple[str, str, str]
"""A content id, one of its fields as `show` writes it, and what is odd about that."""


def doubts(catalog: Catalog, fields: Mapping[str, Field]) -> list[Fault]:
    content = catalog.content
    casts = {
        mode: {
            it: starting_values(it, fields) | figures(it, mode, content)
            for it in characters(content, mode)
        }
        for mode in content.values()
        if isinstance(mode, Mode)
    }
    found = [
        doubt
        for mode, cast in casts.items()
        for character, values in cast.items()
        for doubt in _out_of_bounds(character, values, mode)
    ]
    for piece in content.values():
        if among := getattr(piece, "_doubts_among", None):
            found += among(content)
        for name, verb in piece.verbs:
            if (ask := getattr(verb, "_doubts", None)) and (players := _players(piece, casts)):
                found += [(piece.id, f"{name}.{key}", text) for key, text in ask(players)]
    # Modes that extend one another share their limits, and once is enough.
    first = {(id, field): text for id, field, text in reversed(found)}
    return [catalog.remark(id, field, text) for (id, field), text in reversed(first.items())]


def _players(
    piece: Content, casts: Mapping[Mode, Mapping[Character, dict[str, float]]]
) -> list[dict[str, float]]:
    """The starting fields of every character who can come by a piece."""
    return [
        values
        for mode, cast in casts.items()
        for character, values in cast.items()
        if piece is character or piece.id in character.starts_with or appearances(piece, mode)
    ]


def _out_of_bounds(character: Character, values: dict[str, float], mode: Mode) -> Iterator[Doubt]:
    for limits, side, beyond in ((mode.caps, "cap", 1), (mode.floors, "floor", -1)):
        for name, limit in limits.items():
            if (values[name] - limit) * beyond > 0:
                text = f"{character.id} starts with {name} {values[name]:g}, but the {side} of "
                text += f"{mode.id} holds it at {limit:g}."
                if name in mode.units:
                    text += f" That mode counts {name} in units of {mode.units[name]:g}."
                yield character.id, f"fields.{name}" if name in character.fields else name, text
