"""Reads `[hook.NAME]` and `[field.NAME]`. They are not content: a piece may share their names."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Annotated, Any

import attrs

from prismcade.core.content.build import Builder, Invalid
from prismcade.core.content.checks import Checker
from prismcade.core.content.documents import Definition
from prismcade.core.content.names import Names
from prismcade.core.content.report import Report
from prismcade.core.content.shapes import table_of
from prismcade.core.declared import Hook
from prismcade.core.sim.model.fields import FIELDS, Field
from prismcade.core.sim.model.values import LARGEST, Range

MOST = {"hook": 1000, "field": 32}
"""For one pack. Each field is a column of every run."""
_Number = Annotated[float, Range(-LARGEST, LARGEST)]


@attrs.frozen(kw_only=True)
class FieldTable:
    """Another number for every entity: `[field.coins]` adds `PACK:coins`. Modifiers work on it."""

    default: _Number = 0
    """What an entity starts with, unless its `fields` say otherwise."""
    low: _Number = -LARGEST
    """The least that it can be."""
    high: _Number = LARGEST
    """The most."""
    shared: bool = False
    """Whether held gear multiplies its own value by its holder's."""
    description: str = ""
    """What it counts."""

    def __attrs_post_init__(self) -> None:
        if not self.low <= self.default <= self.high:
            figures = f"{self.low:g}, {self.default:g} and {self.high:g}"
            raise ValueError(f"A field needs low <= default <= high, but they are {figures}.")


TABLES: dict[str, type] = {"hook": Hook, "field": FieldTable}


def read(
    written: Iterable[Definition], taken: Collection[tuple[str, str]], names: Names, report: Report
) -> tuple[dict[str, Hook], dict[str, Field]]:
    """The hooks and the fields, by id. `taken` has the kind and id of those that Python added."""
    found: dict[str, dict[str, Any]] = {kind: {} for kind in TABLES}
    counts, builder = Counter[object](), Builder()
    for it in written:
        checker, table = Checker(names, it.origin, report), table_of(TABLES[it.kind])
        source, name = it.origin.source, it.id.partition(":")[2]
        counts[source, it.kind] += 1
        if source.pack and counts[source, it.kind] > MOST[it.kind]:
            if counts[source, it.kind] == MOST[it.kind] + 1:
                checker.fail((), f"A pack declares at most {MOST[it.kind]:,} {it.kind}s.")
            continue
        if it.id in found[it.kind] or (it.kind, it.id) in taken:
            checker.fail((), f"The {it.kind} '{it.id}' is declared twice.")
        if it.data.keys() - table.keys:
            for kind in (kind for kind in names.kinds if kind.endswith(f":{it.kind}")):
                if it.data.keys() - table.keys <= table_of(names.kinds[kind]).keys.keys():
                    checker.fail((), f'For content of the kind {kind}, write ["{kind}".{name}].')
        if it.kind == "field" and name in FIELDS:
            advice = f"In this pack's TOML it now means {it.id}, and in scripts it does not."
            report.warn(it.origin, (), f"Entities already have '{name}'. {advice}")
        data = checker.clean(table, dict(it.data), ())
        try:
            if not checker.failed:
                found[it.kind][it.id] = builder.build(table, data)
        except Invalid as error:
            checker.fail(error.path, error.message)
    return found["hook"], {id: Field(**attrs.asdict(it)) for id, it in found["field"].items()}
