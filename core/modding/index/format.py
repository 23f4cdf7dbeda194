"""`index.json`, which lists the zips beside it. It is a stranger's text."""

import codecs
import functools
import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from prismcade.core.content.files import KB, MB, FileError, decode, size_text
from prismcade.core.content.shapes import shown
from prismcade.core.errors import UserError
from prismcade.core.modding.packs.limits import SIZE_LIMIT
from prismcade.core.modding.packs.manifest import API, ID, RELATIONS, Manifest
from prismcade.core.modding.packs.pack import Pack
from prismcade.core.modding.packs.versions import parse_range, parse_version

NAME = "index.json"
FORMAT = 1
INDEX_LIMIT = 8 * MB
MOST_RELEASES = 10_000
MOST_RELATIONS = 100
ICON_LIMIT = 256 * KB
#: The largest pack, with room for the zip's own list of files.
ZIP_LIMIT = SIZE_LIMIT + 16 * MB
LONGEST_DESCRIPTION, LONGEST_TEXT = 2000, 200
_DIGEST = re.compile("[0-9a-fA-F]{64}")
_ranged, _versioned = map(functools.lru_cache(4096), (parse_range, parse_version))


class File(NamedTuple):
    path: str
    """From the index's folder, with `/` between its parts."""
    size: int
    sha256: str


class Release(NamedTuple):
    """One version of a pack, as an index promises it."""

    manifest: Manifest
    """Without its settings."""
    zip: File
    icon: File | None
    hash: str
    """Of its files, as in a replay. Empty if the index does not say."""
    source: str = ""

    @property
    def id(self) -> str:
        return self.manifest.id

    @property
    def version(self) -> str:
        return self.manifest.version

    def __str__(self) -> str:
        return f"{self.id} {self.version}"


def entry_of(pack: Pack, zip: File, icon: File | None = None) -> dict[str, Any]:
    """What an index says of a pack."""
    keys = "id", "version", "api", "name", "description", "license", "homepage"
    manifest = pack.manifest
    entry = {
        **{key: getattr(manifest, key) for key in keys},
        "authors": list(manifest.authors),
        **{key: dict(getattr(manifest, key)) for key in RELATIONS},
        "hash": pack.hash,
        "zip": zip._asdict(),
        "icon": icon and icon._asdict(),
    }
    return {key: value for key, value in entry.items() if value}


def write_index(entries: Iterable[dict[str, Any]]) -> bytes:
    text = json.dumps({"format": FORMAT, "packs": list(entries)}, indent=1, ensure_ascii=False)
    return f"{text}\n".encode()


def read_index(data: bytes, source: str) -> list[Release]:
    """Raises UserError."""
    if len(data) > INDEX_LIMIT:
        limit = size_text(INDEX_LIMIT)
        raise UserError(f"It is larger than the limit of {limit}.")
    if data.lstrip(codecs.BOM_UTF8 + b" \t\r\n").startswith(b"<"):
        raise UserError("It is a web page, and not an index of packs.")
    try:
        index = json.loads(decode(data, NAME))
    except (FileError, ValueError, RecursionError):
        raise UserError("It is not an index of packs, or it is damaged.") from None
    format = index.get("format") if isinstance(index, dict) else None
    if type(format) is int and format > FORMAT:
        raise UserError("This index needs a newer Prismcade.")
    if format != FORMAT or not isinstance(entries := index.get("packs"), list):
        raise UserError("It is not an index of packs, or it is damaged.")
    if len(entries) > MOST_RELEASES:
        raise UserError(f"It lists more than the limit of {MOST_RELEASES:,} zips.")
    releases = []
    for number, entry in enumerate(entries, 1):
        try:
            releases.append(read_entry(entry, source))
        except UserError as error:
            # A later pack format may have other rules, and must not cost players the whole index.
            api = entry.get("api") if isinstance(entry, dict) else None
            if not (type(api) is int and api > API):
                raise UserError(f"Entry {number} of the index is wrong. {error}") from None
    return releases


def read_entry(entry: Any, source: str = "") -> Release:
    """Raises UserError. Keys that this version does not know are passed over."""
    entry = _typed(entry, dict, "packs")
    id = _id(entry.get("id"))
    version = _text(entry.get("version"), "version")
    _versioned(version)
    authors = _typed(entry.get("authors", []), list, "authors")[:20]
    requires, optional, conflicts = (_relation(entry.get(key, {}), key) for key in RELATIONS)
    manifest = Manifest(
        id=id,
        version=version,
        api=_number(entry.get("api"), "api", 10**9),
        name=_text(entry.get("name", ""), "name") or id,
        description=_text(entry.get("description", ""), "description", LONGEST_DESCRIPTION),
        authors=tuple(_text(it, "authors") for it in authors),
        license=_text(entry.get("license", ""), "license"),
        homepage=_text(entry.get("homepage", ""), "homepage"),
        requires=requires,
        optional=optional,
        conflicts=conflicts,
    )
    zip = _file(entry.get("zip"), "zip", ZIP_LIMIT, (".zip",))
    icon = _file(entry["icon"], "icon", ICON_LIMIT, (".png", ".svg")) if "icon" in entry else None
    hash = _digest(entry["hash"], "hash") if "hash" in entry else ""
    return Release(manifest, zip, icon, hash, source)


def _typed(value: Any, kind: type, key: str) -> Any:
    if type(value) is not kind:
        raise UserError(f"Its '{key}' is missing, or of the wrong type.")
    return value


def _text(value: Any, key: str, longest: int = LONGEST_TEXT) -> str:
    """One line, with nothing in it that a terminal would act on."""
    text: str = _typed(value, str, key)[:longest]
    if not text.isprintable():
        text = "".join(it if it.isprintable() else " " for it in text)
    return " ".join(text.split())


def _id(value: Any) -> str:
    id: str = _typed(value, str, "id")
    if not ID.fullmatch(id):
        id = shown(_text(id, "id"))
        raise UserError(f"A pack cannot have the id {id}.")
    return id


def _number(value: Any, key: str, most: int) -> int:
    number: int = _typed(value, int, key)
    if not 0 < number <= most:
        raise UserError(f"Its '{key}' is outside the limits of 1 and {most:,}.")
    return number


def _digest(value: Any, key: str) -> str:
    digest: str = _typed(value, str, key)
    if not _DIGEST.fullmatch(digest):
        raise UserError(f"Its '{key}' is not a SHA-256.")
    return digest.lower()


def _relation(value: Any, key: str) -> dict[str, str]:
    if len(_typed(value, dict, key)) > MOST_RELATIONS:
        raise UserError(f"Its '{key}' names more than the limit of {MOST_RELATIONS} packs.")
    others = {_id(id): _text(versions, key) for id, versions in value.items()}
    for versions in others.values():
        _ranged(versions)
    return others


def _file(value: Any, key: str, most: int, suffixes: tuple[str, ...]) -> File:
    path: str = _typed(_typed(value, dict, key).get("path"), str, f"{key}.path")
    name = shown(_text(path, key))
    if (
        re.search(r"[:\\\x00-\x1f\x7f-\x9f\ud800-\udfff]", path)
        or len(path) > 1000
        or not all(part.strip(". ") for part in path.split("/"))
    ):
        raise UserError(f"The path {name} is not one inside the index's folder.")
    if not path.lower().endswith(suffixes):
        raise UserError(f"The path {name} has the wrong ending for its '{key}'.")
    size = _number(value.get("size"), f"{key}.size", most)
    return File(path, size, _digest(value.get("sha256"), f"{key}.sha256"))


def refuse_python(pack: Pack) -> None:
    for name in pack.files:
        if name.lower().endswith((".py", ".pyc", ".pyw", ".pyd")):
            file = shown(name)
            raise UserError(f"It holds Python ({file}), which is never installed from an index.")
