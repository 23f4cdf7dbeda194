"""Warnings for content that is valid, but cannot be doing what its author meant.

The core knows of two such cases. Verbs and kinds bring their own, in their method `lint`.
"""

import functools
import inspect
from collections.abc import Callable, Iterator, Mapping

from prismcade.core.content.catalog import Catalog
from prismcade.core.content.shapes import shown
from prismcade.core.errors import CONTAINED, Fault, did_you_mean, fault_from
from prismcade.core.modding.lua import runs_in
from prismcade.core.sim.model.cast import appearances, characters, figures, starting_values
from prismcade.core.sim.model.definitions import Body, Character, Content, Lint, Mode, Verb
from prismcade.core.sim.model.fields import Field
from prismcade.core.sim.model.markers import body_of, markers
from prismcade.core.sim.model.tilemap import PLAYER

Finding = tuple[str, str, str]
"""A content id, one of its fields as `show` writes it, and what is odd about that."""
Values = dict[str, float]

MOST_MODES = 64
"""How many modes have their characters looked at. Every pair of the two is work."""
_MOST_CLASSES = 20


def lint_content(catalog: Catalog, fields: Mapping[str, Field]) -> list[Fault]:
    content = catalog.content
    modes = [it for it in content.values() if isinstance(it, Mode)][:MOST_MODES]
    starts = {
        it: starting_values(it, fields) for it in content.values() if isinstance(it, Character)
    }
    casts = {mode: _cast(mode, starts) for mode in modes}
    players = _Players(casts)
    found = [
        finding
        for mode, cast in casts.items()
        for character, values in cast.items()
        for finding in _out_of_bounds(character, values, mode)
    ]
    found += _unscripted(catalog, modes)
    found += _misnamed_objects(catalog, modes)
    failures: list[Fault] = []
    for piece in content.values():
        holders: list[tuple[str, Content | Verb]] = [(f"{name}.", it) for name, it in piece.verbs]
        for prefix, holder in (("", piece), *holders):
            if inspect.isfunction(lint := type(holder).lint) and _lints(lint):
                try:
                    _run(holder, Lint(piece, content, players.of(piece), prefix, found))
                except CONTAINED as error:
                    # A mistake in a check is no reason to lose the content that it checks.
                    failures.append(fault_from(piece.id, error, holder.lint))
    # Modes that extend one another share their limits, and once is enough.
    first = {(id, field): text for id, field, text in reversed(found)}
    remarks = [(catalog.remark(*place, text), text) for place, text in reversed(first.items())]
    # What is said of two pieces goes to whoever changed one of them.
    stock = {source.name for source in catalog.sources if source.stock}
    caused = {text for remark, text in remarks if remark.source not in stock}
    told = (it for it, text in remarks if it.source not in stock or text not in caused)
    # Pieces that inherit one line, or that one selector reaches, share its warning.
    return list(dict.fromkeys((*told, *failures)))


def _misnamed_objects(catalog: Catalog, modes: list[Mode]) -> Iterator[Finding]:
    """A map's classes may be anything, so only one that is nearly an id is worth a word."""
    stock = {source.name for source in catalog.sources if source.stock}
    for mode in modes:
        if mode.provenance.source in stock and "map" not in mode.provenance.packs:
            continue  # Its map has not been read yet.
        types = dict.fromkeys(it.type for it in markers(mode) if it.type not in ("", PLAYER))
        unknown = [it for it in types if not body_of(it, mode, catalog.all, catalog.renamed)]
        pieces = catalog.all.items() if unknown else ()
        ids = [id for id, it in pieces if isinstance(it, Body) and not isinstance(it, Mode)]
        said = []
        # Tiled's box for the name is the one that catches the eye.
        objects = markers(mode)
        if all(it.type != PLAYER for it in objects) and any(
            it.name.lower() == PLAYER and not it.type for it in objects
        ):
            said.append(f"The object named '{PLAYER}' is no start: make that its class.")
        for type in unknown[:_MOST_CLASSES]:
            same = [id for id in (PLAYER, *ids) if type.lower() in (id, id.partition(":")[2])]
            if ":" in type or same:
                hint = f" Did you mean '{same[0]}'?" if same else did_you_mean(type, ids)
                said.append(f"Objects of the class {shown(type)} spawn nothing.{hint}")
        if said:
            yield mode.id, "map", " ".join(said)


@functools.lru_cache(maxsize=512)
def _lints(method: Callable[..., object]) -> bool:
    """Whether a `lint` takes a check. Any other is a plugin's own business."""
    if method in (Verb.lint, Content.lint):
        return False
    arguments = list(inspect.signature(method).parameters.values())[1:]
    return len(arguments) == 1 and (
        arguments[0].name == "check" or arguments[0].annotation in (Lint, "Lint")
    )


def _run(holder: Content | Verb, check: Lint) -> None:
    if inspect.isgeneratorfunction(holder.lint):
        raise TypeError("lint() cannot yield: call check.warn(key, message)")
    holder.lint(check)


def _cast(mode: Mode, starts: Mapping[Character, Values]) -> dict[Character, Values]:
    """Who can be played in a mode, with the fields that they start with there."""
    everyone = {it.id: it for it in starts}
    stand_ins: dict[frozenset[str], Values] = {}
    cast = {}
    for it in characters(everyone, mode):
        # They depend only on which figures a character gives.
        given = frozenset(mode.units.keys() & {*it.fields, *it.provenance.written})
        if given not in stand_ins:
            stand_ins[given] = figures(it, mode, everyone)
        cast[it] = starts[it] | stand_ins[given]
    return cast


class _Players:
    def __init__(self, casts: Mapping[Mode, Mapping[Character, Values]]) -> None:
        self._casts = casts
        self._met: dict[tuple[object, ...], tuple[list[Mode], list[Values]]] = {}
        self._holders: dict[str, list[tuple[Mode, Values]]] = {}
        for mode, cast in casts.items():
            for character, values in cast.items():
                for id in {character.id, *character.starts_with}:
                    self._holders.setdefault(id, []).append((mode, values))

    def of(self, piece: Content) -> list[Values]:
        """The starting fields of every character who can come by a piece."""
        where = type(piece), *(it.mode for it in piece.appears if it.weight > 0), not piece.appears
        if where not in self._met:
            modes = [mode for mode in self._casts if appearances(piece, mode)]
            self._met[where] = modes, [it for mode in modes for it in self._casts[mode].values()]
        modes, players = self._met[where]
        holders = [it for mode, it in self._holders.get(piece.id, ()) if mode not in modes]
        return players + holders if holders else players


def _unscripted(catalog: Catalog, modes: list[Mode]) -> Iterator[Finding]:
    """A pack's own content that turns up where `games` keeps its script from running."""
    kept = {it.name: it for it in catalog.sources if it.games}
    for piece in catalog.content.values():
        home = piece.provenance.source
        if home in kept and piece.provenance.script_source == home:
            for mode in modes:
                if (mode is piece or appearances(piece, mode)) and not runs_in(kept[home], mode):
                    text = f"The script of {piece.id} does not run in {mode.id}"
                    yield piece.id, "script", f"{text}, which `games` in mod.toml leaves out."


def _out_of_bounds(character: Character, values: dict[str, float], mode: Mode) -> Iterator[Finding]:
    for limits, side, beyond in ((mode.caps, "cap", 1), (mode.floors, "floor", -1)):
        for name, limit in limits.items():
            if (values[name] - limit) * beyond > 0:
                text = f"{character.id} starts with {name} {values[name]:g}, but the {side} of "
                text += f"{mode.id} holds it at {limit:g}."
                if name in mode.units:
                    text += f" That mode counts {name} in units of {mode.units[name]:g}."
                yield character.id, f"fields.{name}" if name in character.fields else name, text
