"""The lock file: a profile in TOML, with exact versions and hashes. It is a stranger's text."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from prismcade.core.content.files import MB, FileError, Keys, Lines, decode, parse_toml, size_text
from prismcade.core.content.shapes import shown
from prismcade.core.content.source import SettingValue
from prismcade.core.errors import UserError
from prismcade.core.modding.packs.manifest import ID
from prismcade.core.modding.packs.state import shareable
from prismcade.core.modding.packs.versions import parse_version

FORMAT = 1
SUFFIX = ".lock"
LOCK_LIMIT = 1 * MB
MOST_PACKS = 1000
_SIGNATURE = "prismcade profile"  # untranslated
_HEADING = "# A Prismcade profile. To play with it: prismcade profile import FILE\n"


class Pin(NamedTuple):
    """One pack, exactly."""

    id: str
    version: str
    hash: str
    """Of its files, as in a replay: neither their line ends nor how they are zipped count."""
    source: str = ""
    """An index on the web that may have it."""
    stock: bool = False
    """Whether the pack of that id that comes with Prismcade will do, if this one cannot be had."""
    settings: Mapping[str, Any] = {}

    def __str__(self) -> str:
        return f"{self.id} {self.version}"


class Lock(NamedTuple):
    name: str
    packs: list[Pin]
    winners: dict[str, str]
    off: list[str]
    plugins: dict[str, str]
    """The version of each outside plugin that was on. They are only named, never installed."""


class BadKey(UserError):
    def __init__(self, keys: Keys) -> None:
        key = shown(".".join(map(str, keys)))
        super().__init__(f"The key {key} is missing or wrong.")
        self.keys = keys


def to_table(lock: Lock) -> dict[str, Any]:
    packs = {
        pin.id: {key: value for key, value in pin._asdict().items() if value and key != "id"}
        for pin in lock.packs
    }
    rest = {"off": lock.off, "packs": packs, "winners": lock.winners, "plugins": lock.plugins}
    head = {"type": _SIGNATURE, "format": FORMAT, "name": lock.name}
    return head | {key: value for key, value in rest.items() if value} | {"end": {}}


def write_lock(lock: Lock) -> bytes:
    """Raises UserError if it could not be read again."""
    data = (_HEADING + tomli_w.dumps(to_table(lock))).encode(errors="replace")
    read_lock(data, lock.name)
    return data


def read_lock(data: bytes, file: Path | str) -> Lock:
    """Raises UserError. Keys that this version does not know are passed over."""
    if len(data) > LOCK_LIMIT:
        raise FileError(file, f"The file is larger than the limit of {size_text(LOCK_LIMIT)}.")
    text = decode(data, file)
    if _SIGNATURE not in text:
        raise FileError(file, "It is neither a lock file nor a bundle of a profile.")
    if conflict := re.search("^<<<<<<< ", text, re.MULTILINE):
        line = text.count("\n", 0, conflict.start()) + 1
        raise FileError(file, "It has a merge conflict that is not resolved.", line)
    table = parse_toml(text, file)
    try:
        return from_table(table)
    except UserError as error:
        line = Lines(text).find(error.keys) if isinstance(error, BadKey) else 0
        raise FileError(file, str(error), line) from None


def from_table(table: dict[str, Any]) -> Lock:
    """Raises UserError."""

    def get(keys: Keys, is_right: Callable[[Any], object], default: Any = None) -> Any:
        value = table
        for key in keys[:-1]:
            value = value[str(key)]
        if not is_right(found := value.get(str(keys[-1]), default)):
            raise BadKey(keys)
        return found

    def pin(id: str) -> Pin:
        get(at := ("packs", id), lambda it: ID.fullmatch(id) and isinstance(it, dict))
        return Pin(
            id=id,
            version=get((*at, "version"), _is_version),
            hash=get((*at, "hash"), _is_hash).lower(),
            source=shareable(get((*at, "source"), _is_text, "")),
            stock=get((*at, "stock"), lambda it: isinstance(it, bool), False),
            settings=get((*at, "settings"), _table_of(_is_setting), {}),
        )

    get(("type",), lambda it: it == _SIGNATURE)
    if get(("format",), lambda it: type(it) is int and it > 0) > FORMAT:
        raise UserError("This lock file needs a newer Prismcade.")
    if len(ids := get(("packs",), lambda it: isinstance(it, dict), {})) > MOST_PACKS:
        raise UserError(f"It names more than the limit of {MOST_PACKS:,} packs.")
    # TOML that is cut between two lines is still TOML.
    if "end" not in table:
        raise UserError("It is cut short: its last line should be [end].")
    return Lock(
        name=get(("name",), lambda it: isinstance(it, str), ""),
        packs=[pin(id) for id in sorted(ids)],
        winners=get(("winners",), _table_of(_is_text), {}),
        off=get(("off",), lambda it: isinstance(it, list) and all(map(_is_text, it)), []),
        plugins=get(("plugins",), _table_of(_is_text), {}),
    )


def _is_text(value: object) -> bool:
    return isinstance(value, str) and len(value) <= 2000 and value.isprintable()


def _is_setting(value: object) -> bool:
    return isinstance(value, SettingValue)


def _is_hash(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("[0-9a-fA-F]{64}", value))


def _is_version(value: object) -> bool:
    try:
        return isinstance(value, str) and bool(parse_version(value))
    except UserError:
        return False


def _table_of(is_right: Callable[[object], bool]) -> Callable[[object], bool]:
    return lambda table: (
        isinstance(table, dict) and all(map(_is_text, table)) and all(map(is_right, table.values()))
    )
