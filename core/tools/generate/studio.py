"""Makes levels one at a time: draft, check, play, and try again or save."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random
from typing import Any

import attrs

from prismcade.core.errors import UserError
from prismcade.core.modding.library import Library, Selection, load_library
from prismcade.core.tools.generate.brief import Brief, find_subject
from prismcade.core.tools.generate.chat import Chat, Rejected
from prismcade.core.tools.generate.designers import Designer, Model, Seeded
from prismcade.core.tools.generate.output import Output, is_pack, slug
from prismcade.core.tools.generate.trial import try_level


@attrs.frozen
class Made:
    id: str
    name: str
    seconds: float
    """How long the bot took to clear it."""


class Studio:
    def __init__(
        self,
        library: Library,
        selection: Selection,
        game: str,
        theme: str,
        folder: Path | None,
        chat: Chat | None,
    ) -> None:
        self.subject = subject = find_subject(library, game)
        game = subject.mode.provenance.source
        folder = folder or Path(f"{game}_{slug(theme)}")
        sources = library.catalog.sources
        stock = {it.name for it in sources if it.stock}
        requires = {game, subject.kind.partition(":")[0], *library.packs} - stock
        self.output = output = Output(folder, theme, game, requires, [it.name for it in sources])
        self._requires = set(output.requires)
        if is_pack(folder):
            if output.id not in library.packs:
                selection = attrs.evolve(selection, mods=(*selection.mods, folder))
                library = load_library(selection)
            if output.id not in library.packs:
                faults = [str(it) for it in library.faults if it.source == output.id]
                raise UserError(
                    "\n".join([*faults, f"Nothing is added to {folder} until it loads."])
                )
            self._requires.add(output.id)

        self._brief = brief = Brief(library, subject, {*stock, game, *self._requires})
        self._designer: Designer = (
            Model(chat, brief, theme) if chat else Seeded(subject.definition, brief, theme)
        )
        self._selection, self._theme = selection, theme
        own = [it for it in library.catalog.all.values() if it.provenance.source == output.id]
        levels = [it for it in own if it.kind == subject.kind]
        self._ids = {it.id for it in own}
        self._names = [it.name for it in levels]
        self._designs = {self._design(library.catalog.data(it.id)): it.name for it in levels}

    def make(self, seed: int, attempts: int, on_rejected: Callable[[int, str], object]) -> Made:
        """Save one more level. Raises UserError when the attempts are used up."""
        random, last = Random(f"{seed} {len(self._names)} {self._theme}"), None
        for attempt in range(1, attempts + 1):
            try:
                return self._accept(self._designer.draft(random, self._names, last), seed)
            except Rejected as rejection:
                last = rejection
                on_rejected(attempt, str(rejection))
        tries = "1 attempt" if attempts == 1 else f"{attempts} attempts"
        raise UserError(f"No playable level came of {tries}. Allow more with --attempts.")

    def _accept(self, draft: Mapping[str, Any], seed: int) -> Made:
        design = self._design(draft)
        if design in self._designs:
            raise Rejected(f"it is the same as '{self._designs[design]}'")
        seconds = try_level(self.subject, draft, self._selection, self._requires, seed)
        name = base = str(draft.get("name") or self._theme)
        count = 1
        while name in self._names:
            count += 1
            name = f"{base} {count}"
        table = {**draft, "name": name, "appears": {"mode": self.subject.mode.id}}
        id = self.output.save(self.subject.kind, table, self._ids)
        self._ids.add(id)
        self._names.append(name)
        self._designs[design] = name
        return Made(id, name, seconds)

    def _design(self, table: Mapping[str, Any]) -> str:
        """What makes a level itself, whatever it is called."""
        keys = self._brief.schema["properties"].keys() - {"name"}
        return json.dumps({key: table.get(key) for key in keys}, sort_keys=True)
