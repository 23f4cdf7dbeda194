"""What a check has found."""

from pathlib import Path

import attrs

from prismcade.core.content.files import Lines
from prismcade.core.errors import Fault
from prismcade.core.modding.packs.pack import Pack
from prismcade.core.sim.model.definitions import Content


@attrs.define
class Findings:
    errors: dict[Fault, str] = attrs.field(factory=dict)
    """Each with the circumstances in which it first came up, if they matter."""
    warnings: dict[Fault, str] = attrs.field(factory=dict)

    def error(self, fault: Fault, when: str = "") -> None:
        self.errors.setdefault(fault, when)

    def warn(self, fault: Fault, when: str = "") -> None:
        self.warnings.setdefault(fault, when)


def about(pack: Pack, content: Content, message: str, *keys: str) -> Fault:
    """A finding at the place where a piece is defined."""
    if content.provenance.source != pack.id:
        return Fault(pack.id, "", 0, message)
    file = content.provenance.file
    line = Lines.of(Path(file)).find((content.kind, content.id.partition(":")[2], *keys))
    return pack.relabel(Fault(pack.id, file, line, message))
