"""Checks written values strictly against their shapes, in the context of whoever wrote them."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from prismcade.core.content import shapes
from prismcade.core.content.documents import INVALID
from prismcade.core.content.files import FileError, Keys
from prismcade.core.content.names import Names, Unknown
from prismcade.core.content.report import Origin, Report
from prismcade.core.content.shapes import Shape, expected, plain, shown
from prismcade.core.errors import UserError, did_you_mean
from prismcade.core.sim.model.values import LARGEST_KEY, Asset, Form, Ref


def number_problem(shape: shapes.Number, value: Any) -> str:
    """What is wrong with a number, or an empty string."""
    if type(value) is int or type(value) is float:
        if isinstance(value, float) and not math.isfinite(value):
            return f"Expected {expected(shape)} that is finite, but got {value}."
        if shape.range.low <= value <= shape.range.high:
            if not shape.whole or value == int(value):
                return ""
        elif abs(value) > LARGEST_KEY:
            bound = f"within {LARGEST_KEY:g} of zero"
            return f"Expected {expected(shape)} {bound}, but got {shown(value)}."
    return mismatch(shape, value)


def mismatch(shape: Shape, value: Any) -> str:
    hint = ""
    if isinstance(value, str) and isinstance(shape, shapes.Choice):
        hint = did_you_mean(value, map(str, shape.options))
        hint = hint if hint.endswith("?") else ""
    elif isinstance(value, str) and isinstance(shape, shapes.Number | shapes.Flag):
        quoted = value in ("true", "false") or value.lstrip("-").replace(".", "", 1).isdigit()
        hint = " Leave out the quotes." if quoted else ""
        number = r"\s*(\d+(?:\.\d+)?)\s*"
        if isinstance(shape, shapes.Number) and (step := re.fullmatch(f"([*x+]){number}", value)):
            operator = "add" if step[1] == "+" else "multiply"
            hint = f" To change what it was, write {{ {operator} = {step[2]} }}."
    return f"Expected {expected(shape)}, but got {shown(value)}.{hint}"


class Checker:
    """Cleans the values of one definition or patch. A bad one is reported and becomes INVALID."""

    def __init__(self, names: Names, origin: Origin, report: Report) -> None:
        self.names, self.origin, self.report = names, origin, report
        self.failed = False
        self.lacks = False
        """Whether it needs an id from a source that is not there."""
        self.names_map = False
        self.uses: dict[str, Keys] = {}
        """The namespaces of the ids that it names, and where."""
        self.outdated: dict[Keys, tuple[str, str]] = {}
        """Where it writes an old name: that name, and today's id."""

    def fail(self, keys: Keys, problem: object) -> Any:
        self.failed = True
        self.report.error(self.origin, keys, problem.__str__)
        return INVALID

    def unknown_key(self, keys: Keys, choices: Iterable[str], what: str = "key") -> None:
        self.fail(keys, Unknown(f"Unknown {what}.", str(keys[-1]), list(choices)))

    def clean(self, shape: Shape, value: Any, keys: Keys, *, partial: bool = False) -> Any:
        """The value as plain data. A `partial` table may lack its required keys."""
        if value is INVALID:
            self.failed = True
            return INVALID
        match shape:
            case shapes.Number():
                if problem := number_problem(shape, value):
                    return self.fail(keys, problem)
                return value if shape.as_written else int(value) if shape.whole else float(value)
            case shapes.Text() if isinstance(value, str):
                try:
                    return self._text(shape, value, keys)
                except (Unknown, UserError) as error:
                    return self.fail(keys, error)
            case shapes.Flag() if isinstance(value, bool):
                return value
            case shapes.Choice(options=options):
                for option in options:
                    if option == value and isinstance(option, bool) == isinstance(value, bool):
                        return option
            case shapes.Many(item=item):
                if isinstance(value, list):
                    return [
                        self.clean(item, each, (*keys, i), partial=partial)
                        for i, each in enumerate(value)
                    ]
                return [self.clean(item, value, keys, partial=partial)]
            case shapes.Row(items=items) if isinstance(value, list) and len(value) == len(items):
                return [self.clean(item, value[i], (*keys, i)) for i, item in enumerate(items)]
            case shapes.Map(key=key, item=item) if isinstance(value, dict):
                return {
                    self.clean(key, name, (*keys, name)): self.clean(item, each, (*keys, name))
                    for name, each in value.items()
                }
            case shapes.Table() if isinstance(value, dict):
                return self._table(shape, value, keys, partial)
            case shapes.Either(options=options):
                return (
                    None
                    if value is None
                    else self.clean(options[shapes.pick(shape, value)], value, keys)
                )
            case shapes.Anything():
                return plain(value)
        return self.fail(keys, mismatch(shape, value))

    def _table(
        self, shape: shapes.Table, value: dict[str, Any], keys: Keys, partial: bool
    ) -> dict[str, Any]:
        cleaned = {}
        for name, each in value.items():
            if name in shape.keys:
                cleaned[name] = self.clean(shape.keys[name], each, (*keys, name))
            else:
                self.unknown_key((*keys, name), shape.keys)
        if len(cleaned) == len(value) and not partial:
            for name in shape.required:
                if name not in value:
                    self.fail(keys, f"The key '{name}' is missing: {expected(shape.keys[name])}.")
        return cleaned

    def _check_file(self, path: str, keys: Keys, exported: bool) -> None:
        names = self.names
        try:
            for warning in (
                names.export(Path(path))[1] if exported else names.check_media(Path(path))
            ):
                self.report.warn(self.origin, keys, warning)
        except FileError as error:
            raise UserError(f"{Path(path).name}: {error.reason}") from None

    def _noted(self, written: str, id: str, keys: Keys) -> str:
        if id not in (written, f"{self.origin.source.name}:{written}"):
            self.outdated[keys] = written, id
        return id

    def _text(self, shape: shapes.Text, text: str, keys: Keys) -> str:
        source = self.origin.source
        match shape.mark:
            case Ref(kind=kind, needed=needed) if text:
                # It depends on the source that it names, wherever the piece has moved to since.
                self.uses.setdefault(text.partition(":")[0] if ":" in text else source.name, keys)
                text = self._noted(text, self.names.id(text, source, kind), keys)
                if text not in self.names.definitions:
                    self.lacks |= needed
                    self.names.absent_ids.update(() if needed else [text])
            case Asset(type=type):
                text = self.names.asset(type, text, self.origin)
                self.names_map |= type == "map"
                if not source.stock:
                    self._check_file(
                        text, keys, type == "sprite" and text.lower().endswith(".json")
                    )
            case Form(name="mode"):
                text = self._noted(text, self.names.form("mode", text, source), keys)
            case Form(name=form):
                text = self.names.form(form, text, source)
        return self.names.tag(text, source) if shape.tag else text
