"""Reads `mod.toml`. Each attribute of `Manifest` and `Setting` is a key of it."""

import contextlib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import attrs

from prismcade.core.content.build import Builder, Invalid
from prismcade.core.content.checks import Checker
from prismcade.core.content.files import FileError, parse_toml, read_text
from prismcade.core.content.names import Names
from prismcade.core.content.patches import SELECTORS
from prismcade.core.content.report import Origin, Report
from prismcade.core.content.shapes import shown, table_of
from prismcade.core.content.source import SettingValue, Source
from prismcade.core.errors import Fault, UserError, did_you_mean
from prismcade.core.modding.packs.versions import parse_range, parse_version
from prismcade.core.sim.model.values import LARGEST

API = 1
"""The newest pack format that this version reads."""
RELATIONS = ("requires", "optional", "conflicts")
ID = re.compile(r"[a-z][a-z0-9_-]{0,63}")


class PackError(UserError):
    """A pack that cannot be used, with every reason."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(faults)
        super().__init__("\n".join(map(str, self.faults)))


@attrs.frozen(kw_only=True)
class Setting:
    """Something that the player may choose."""

    default: bool | int | float | str
    """Its value until the player changes it. Its type is the setting's type."""
    label: str = ""
    """Its name on the mods screen."""
    description: str = ""
    min: float | None = None
    """The least that a number may be."""
    max: float | None = None
    """The most that a number may be."""
    step: float | None = None
    """How much one press changes a number on the mods screen."""
    choices: tuple[int | float | str, ...] = ()
    """The only values that it may have."""

    def __attrs_post_init__(self) -> None:
        if not self.numeric and (self.min, self.max, self.step) != (None, None, None):
            raise ValueError("Only a number has a min, a max or a step.")
        if self.step is not None and self.step <= 0:
            raise ValueError("The step must be above 0.")
        try:
            for value in (self.default, *self.choices):
                self.clean(value)
        except UserError as error:
            raise ValueError(f"Its default and choices must suit it. {error}") from None

    @property
    def numeric(self) -> bool:
        return type(self.default) in (int, float)

    @property
    def whole(self) -> bool:
        """Whether it takes only whole numbers: nothing in its declaration has a fraction."""
        numbers = (self.min, self.max, self.step, *self.choices)
        fractions = (it % 1 > 0 for it in numbers if isinstance(it, float))
        return type(self.default) is int and not any(fractions)

    def clean(self, value: object) -> SettingValue:
        """A value that suits this setting, also from the text of one. Raises UserError."""
        if isinstance(value, str) and isinstance(self.default, bool):
            value = {"true": True, "on": True, "false": False, "off": False}.get(
                value.lower(), value
            )
        elif isinstance(value, str) and self.numeric:
            with contextlib.suppress(ValueError):
                value = float(value)
                value = int(value) if value.is_integer() and abs(value) <= LARGEST else value
        if self.numeric:
            value = self._number(value)
        elif type(value) is not type(self.default):
            wanted = "true or false" if isinstance(self.default, bool) else "text"
            raise UserError(f"Expected {wanted}, but got {shown(value)}.")
        if self.choices and value not in self.choices:
            hint = did_you_mean(str(value), map(str, self.choices))
            raise UserError(f"{shown(value)} is not one of its choices.{hint}")
        assert isinstance(value, SettingValue)
        return value

    def _number(self, value: object) -> float:
        low = -LARGEST if self.min is None else self.min
        high = LARGEST if self.max is None else self.max
        if (
            isinstance(value, bool)
            or not isinstance(value, int | float)
            or not low <= value <= high
            or (self.whole and value % 1)
        ):
            wanted = f"a {'whole ' * self.whole}number from {low:g} to {high:g}"
            raise UserError(f"Expected {wanted}, but got {shown(value)}.")
        # However it was typed, one choice must reach Lua and replays as one value.
        return int(value) if value == int(value) else value


@attrs.frozen(kw_only=True)
class Manifest:
    """What a pack says of itself."""

    id: str
    """The namespace of its content: lower-case letters, digits, underscores and hyphens."""
    version: str
    """Such as `1.0.0`."""
    api: int
    """The version of the pack format that it is written for: 1."""
    name: str = ""
    """What players read. By default the id, in title case."""
    description: str = ""
    authors: tuple[str, ...] = ()
    license: str = ""
    homepage: str = ""
    icon: str = ""
    """A PNG or SVG file of the pack, which stands for it in the launcher."""
    requires: Mapping[str, str] = attrs.field(factory=dict)
    """Packs and plugins that it cannot do without, each with a range of versions."""
    optional: Mapping[str, str] = attrs.field(factory=dict)
    """Those that it builds on if they are there."""
    conflicts: Mapping[str, str] = attrs.field(factory=dict)
    """Those that it cannot be loaded with."""
    games: tuple[str, ...] = ()
    """The games, or ids of modes, in which its Lua runs. By default, all."""
    settings: Mapping[str, Setting] = attrs.field(factory=dict)
    """What the player may choose, by name."""

    def values(self, chosen: Mapping[str, Any]) -> dict[str, SettingValue]:
        """Every setting's value: the chosen one where it still suits, or else the default."""
        values = {}
        for name, setting in self.settings.items():
            try:
                values[name] = setting.clean(chosen.get(name))
            except UserError:
                values[name] = setting.clean(setting.default)
        return values


_BUILDER = Builder()


def read_manifest(path: Path, label: str) -> Manifest:
    """Raises PackError, whose faults name the pack by `label` if it has no id."""
    try:
        text = read_text(path)
        # Even if the rest is unreadable, its dependants should learn which pack failed.
        if found := re.search(rf"""^[ \t]*+id\s*=\s*["']({ID.pattern})["']""", text, re.MULTILINE):
            label = found[1]
        data = parse_toml(text, path)
        _as_people_write_it(data, parse_toml(text, path, floats=str))
    except FileError as error:
        raise PackError([Fault(label, error.file, error.line, error.reason)]) from None
    id, api = data.get("id"), data.get("api")
    name = id if isinstance(id, str) and ID.fullmatch(id) else label
    report = Report()
    origin = Origin(Source(name=name, root=path.parent), str(path), ())
    checker = Checker(Names([], (), {}, {}, (), report), origin, report)
    if isinstance(api, int | float) and api > API:
        # Its other keys may be right in a format that this version does not know.
        message = f"The pack needs a newer Prismcade: its api is {shown(api)}, and this one reads"
        raise PackError([report.fault(origin, ("api",), f"{message} api {API}.")])
    _check_names(data, checker)
    data = checker.clean(table_of(Manifest), data, ())
    if not checker.failed:
        for key, setting in data.get("settings", {}).items():
            setting.setdefault("label", key.replace("_", " ").capitalize())
            try:
                _BUILDER.build(table_of(Setting), setting)
            except Invalid as error:
                checker.fail(("settings", key), error.message)
    if checker.failed:
        raise PackError(report.faults)
    data["name"] = data.get("name") or name.replace("_", " ").title()
    manifest: Manifest = _BUILDER.build(table_of(Manifest), data)
    return manifest


def _as_people_write_it(data: dict[str, Any], digits: dict[str, Any]) -> None:
    """Accept the short and the unquoted. `digits` has decimals as typed: 1.10 is not 1.1."""

    def text(value: Any) -> Any:
        return str(value) if type(value) is int and value.bit_length() < 64 else value

    if "version" in data:
        data["version"] = text(digits["version"])
    if isinstance(api := data.get("api"), str) and re.fullmatch("[0-9]{1,9}", api):
        data["api"] = int(api)
    if "author" in data and "authors" not in data:
        data["authors"] = data.pop("author")
    for relation in RELATIONS:
        others = digits.get(relation)
        if isinstance(others, dict):
            data[relation] = {name: text(versions) for name, versions in others.items()}
        elif isinstance(others, list) and all(isinstance(name, str) for name in others):
            data[relation] = dict.fromkeys(others, "*")
    if isinstance(settings := data.get("settings"), dict):
        for name, value in settings.items():
            settings[name] = value if isinstance(value, dict) else {"default": value}


def _check_names(data: dict[str, Any], checker: Checker) -> None:
    id, version = data.get("id"), data.get("version")
    rule = "Expected an id of up to 64 lower-case letters, digits, _ and -, from a letter, but got"
    if isinstance(id, str) and not ID.fullmatch(id):
        checker.fail(("id",), f"{rule} {shown(id)}.")
    elif isinstance(id, str) and (id in SELECTORS or id == "prismcade"):
        checker.fail(("id",), f"The id '{id}' is reserved. Choose another.")
    if type(data.get("api")) in (int, float) and data["api"] < 1:
        checker.fail(("api",), f"Expected {API}, but got {shown(data['api'])}.")
    try:
        if isinstance(version, str):
            parse_version(version)
    except UserError as error:
        checker.fail(("version",), error)
    seen: dict[str, str] = {}
    for relation in RELATIONS:
        others = data.get(relation)
        for other, versions in others.items() if isinstance(others, dict) else ():
            try:
                if not ID.fullmatch(other):
                    raise UserError(f"{rule} {shown(other)}.")
                if other == id:
                    raise UserError("A pack cannot name itself here.")
                if relation == "optional" and other in seen:
                    raise UserError(f"It is under {seen[other]} already.")
                seen[other] = relation
                if isinstance(versions, str):
                    parse_range(versions)
            except UserError as error:
                checker.fail((relation, other), error)
