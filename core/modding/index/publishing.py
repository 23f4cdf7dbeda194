"""Writes the index of a folder of zips. The same zips always give the same bytes."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from prismcade.core.content.files import FileError, size_text
from prismcade.core.content.media import check_media
from prismcade.core.content.paths import is_junk
from prismcade.core.disk.files import replace
from prismcade.core.errors import UserError
from prismcade.core.modding.index import format
from prismcade.core.modding.index.format import File, Release
from prismcade.core.modding.index.sources import scratch_folder
from prismcade.core.modding.index.transfer import Watch, unwatched
from prismcade.core.modding.packs.manifest import PackError
from prismcade.core.modding.packs.pack import Pack, read_pack
from prismcade.core.modding.packs.versions import parse_version

ICONS = "icons"


class Indexed(NamedTuple):
    releases: list[Release]
    left_out: list[str]
    """Each zip that is not listed, with the cause."""
    warnings: list[str]


def index_folder(folder: Path, watch: Watch = unwatched) -> Indexed:
    """List the zips in a folder and below it. Raises UserError."""
    if not os.path.isdir(folder):  # noqa: PTH112 (this one never raises)
        raise UserError(f"There is no folder {folder}")
    listed: dict[tuple[str, Any], tuple[Release, dict[str, Any]]] = {}
    icons: dict[str, bytes] = {}
    left_out: list[str] = []
    warnings: list[str] = []
    for path in sorted(_zips(folder, watch), key=Path.as_posix):
        watch(path.name, 0, 0)
        try:
            with scratch_folder() as scratch:
                pack = read_pack(path, scratch=scratch)
                format.refuse_python(pack)
                entry = format.entry_of(pack, _zip(folder, path), _icon(pack, icons, warnings))
            release = format.read_entry(entry)
            key = release.id, parse_version(release.version)
            first, _ = listed.setdefault(key, (release, entry))
            if first.hash != release.hash:
                raise UserError(f"{first.zip.path} is {first} too. Give one a new version.")
        except UserError as error:
            left_out.append(str(error) if isinstance(error, PackError) else f"{path}: {error}")
    if not (listed or (folder / format.NAME).exists()):
        hint = f"There is no pack's zip to list in {folder}. To make one: prismcade mod pack"
        raise UserError("\n".join((*left_out, hint)))
    data = format.write_index(listed[key][1] for key in sorted(listed))
    releases = format.read_index(data, str(folder))
    try:
        for name in {it.icon.path for it in releases if it.icon}:
            (folder / ICONS).mkdir(exist_ok=True)
            replace(folder / name, icons[name])
        replace(folder / format.NAME, data)
    except OSError as error:
        raise UserError(f"Cannot write in {folder}: {error.strerror}.") from None
    return Indexed(releases, left_out, warnings)


def _zips(folder: Path, watch: Watch) -> Iterator[Path]:
    for path in folder.rglob("*"):
        # The wrong folder may hold a whole disk, so the search can be cancelled too.
        watch("", 0, 0)
        is_zip = path.name.lower().endswith(".zip") and not path.is_dir()
        if is_zip and not any(map(is_junk, path.relative_to(folder).parts)):
            yield path


def _zip(folder: Path, path: Path) -> File:
    # A web host serves a name as it is spelt on the disk, so its accents are not normalised.
    name = bytes(path.relative_to(folder)).decode(errors="surrogateescape")
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return File(Path(name).as_posix(), path.stat().st_size, digest)


def _icon(pack: Pack, icons: dict[str, bytes], warnings: list[str]) -> File | None:
    if not (path := pack.icon):
        return None
    try:
        if path.stat().st_size > format.ICON_LIMIT:
            raise FileError(path, f"It is over the limit of {size_text(format.ICON_LIMIT)}.")
        check_media(path)
    except FileError as error:
        warnings.append(f"{pack.origin} is listed without its icon. {error.reason}")
        return None
    data = path.read_bytes()
    digest = hashlib.sha256(data).hexdigest()
    name = f"{ICONS}/{digest[:16]}{path.suffix.lower()}"
    icons[name] = data
    return File(name, len(data), digest)
