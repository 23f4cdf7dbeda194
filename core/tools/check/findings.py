"""What a check has found."""

import re
from pathlib import Path

import attrs

from prismcade.core.content.files import Lines
from prismcade.core.errors import Fault
from prismcade.core.modding.packs.pack import Pack
from prismcade.core.sim.model.definitions import Content

_TO_DECLARE = re.compile(r"'([\w-]+)' to requires or optional(?: in the mod.toml of ([\w-]+))?")


@attrs.define
class Findings:
    errors: dict[Fault, str] = attrs.field(factory=dict)
    """Each with the circumstances in which it first came up, if they matter."""
    warnings: dict[Fault, str] = attrs.field(factory=dict)
    not_found: list[str] = attrs.field(factory=list)
    """The optional packs and plugins that it could not be checked with."""

    def error(self, fault: Fault, when: str = "") -> None:
        """An undeclared dependency is one mistake, however many lines and checks meet it."""
        if not (lack := _undeclared(fault)) or lack not in map(_undeclared, self.errors):
            self.errors.setdefault(fault, when)

    def warn(self, fault: Fault, when: str = "") -> None:
        self.warnings.setdefault(fault, when)


def _undeclared(fault: Fault) -> tuple[str, str] | None:
    """Who has to declare what, if that is a fault's advice."""
    found = _TO_DECLARE.search(fault.message)
    return (found[2] or fault.source, found[1]) if found else None


def about(pack: Pack, content: Content, message: str, *keys: str) -> Fault:
    """A finding at the place where a piece is defined."""
    if content.provenance.source != pack.id:
        return Fault(pack.id, "", 0, message)
    file = content.provenance.file
    line = Lines.of(Path(file)).find((content.kind, content.id.partition(":")[2], *keys))
    return pack.relabel(Fault(pack.id, file, line, message))
