"""Unpacks a stranger's zip. Everything is judged before the first byte is written."""

import contextlib
import os
import posixpath
import re
import stat
import struct
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from prismcade.core.content.files import MB
from prismcade.core.content.paths import is_junk, system_name, true_name
from prismcade.core.content.shapes import shown
from prismcade.core.errors import UserError
from prismcade.core.modding.packs.layout import Parts, find_top
from prismcade.core.modding.packs.limits import Tally, too_many_files

#: An index this large lists far too many files, and reading it to count them would be slow.
_INDEX_LIMIT = 8 * MB
_OTHER_ARCHIVES = {b"Rar!": "RAR", b"7z\xbc\xaf": "7-Zip", b"\x1f\x8b": "gzip"}
_ENCRYPTED, _UTF8 = 0x1, 0x800
_UNIX, _PLAIN_FILE = 3, 0o100644
OLD_NAMES = (
    "The zip's file names are not in UTF-8 but in an old code page, and a zip does not say which "
    "encoding that is. Unpack it where it was made and give the folder, or zip it with: "
    "prismcade mod pack"
)


def unpack(path: Path, target: Path) -> bool:
    """Write the pack's files under an empty folder. Raises UserError, or OSError from writing.

    Gives whether any of their names is in an old code page, and so may have come out wrong.
    """
    with open_zip(path) as archive:
        try:
            plan, garbled = _plan(archive)
        except UserError as error:
            if str(error).isascii() or all(_name(it)[1] for it in archive.infolist()):
                raise
            raise UserError(f"{error} {OLD_NAMES}") from None
        for parts, entry in plan:
            file = target.joinpath(*map(system_name, parts))
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("xb") as output:
                for chunk in chunks(archive, entry):
                    output.write(chunk)
    return garbled


def open_zip(path: Path) -> zipfile.ZipFile:
    """Raises UserError."""
    with _reading():
        _check_index(path)
        return zipfile.ZipFile(path)


def plain_entry(name: str) -> zipfile.ZipInfo:
    """A file to write in a zip, with nothing of the time or the machine."""
    entry = zipfile.ZipInfo(name, (1980, 1, 1, 0, 0, 0))
    entry.create_system, entry.external_attr = _UNIX, _PLAIN_FILE << 16
    return entry


@contextlib.contextmanager
def _reading() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except PermissionError as error:
        raise UserError(f"It cannot be read: {error.strerror}.") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        struct.error,
        EOFError,
        OSError,
        ValueError,
        OverflowError,
        RuntimeError,
    ) as error:
        cause = str(error)[:200] or "it ends too soon"
        raise UserError(f"The zip is damaged ({cause}). Download it again.") from None


def _check_index(path: Path) -> None:
    with path.open("rb") as file:
        head = file.read(4)
        file.seek(max(0, file.seek(0, os.SEEK_END) - 66_000))
        tail = file.read()
    for mark, name in _OTHER_ARCHIVES.items():
        if head.startswith(mark):
            raise UserError(f"This is a {name} archive, not a zip. Unpack it and give the folder.")
    if (end := tail.rfind(b"PK\x05\x06")) < 0:
        if head.startswith(b"PK"):
            raise zipfile.BadZipFile("it is cut short")
        raise UserError("It is not a zip file or a folder, or it is damaged.")
    if _INDEX_LIMIT < int.from_bytes(tail[end + 12 : end + 16], "little") <= path.stat().st_size:
        raise too_many_files()


def chunks(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    name = shown(entry.filename)
    if entry.flag_bits & _ENCRYPTED:
        raise UserError(f"{name} is locked with a password. Unpack the zip and give the folder.")
    # Only these two are read in bounded steps, so that a false size cannot fill the memory.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UserError(
            f"{name} uses a compression other than Deflate. Unpack the zip and give the folder."
        )
    with _reading(), archive.open(entry) as file:
        while chunk := file.read(MB):
            yield chunk


def entries_of(archive: zipfile.ZipFile) -> list[tuple[Parts, zipfile.ZipInfo]]:
    """Its files, by their paths. Raises UserError if one leads outside."""
    entries = []
    for entry in archive.infolist():
        name = _name(entry)[0].replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if ".." in parts or re.match("/|[A-Za-z]:", name):
            raise UserError(f"The path {shown(name)} leaves the pack's folder.")
        is_folder = name.endswith("/") or entry.external_attr & 0x10
        if parts and not is_folder:
            entries.append((parts, entry))
    return entries


def _plan(archive: zipfile.ZipFile) -> tuple[list[tuple[Parts, zipfile.ZipInfo]], bool]:
    """Each file to write with the entry for its bytes, and whether a name may be garbled."""
    entries = entries_of(archive)
    top = find_top(
        [
            p
            for p, _ in entries
            if not any(is_junk(part) for part in p if part != p[0]) and p[0] != "__MACOSX"
        ]
    )
    inside = []
    for parts, entry in entries:
        if parts[: len(top)] == top:
            if not any(map(is_junk, parts[len(top) :])):
                inside.append((parts[len(top) :], entry))
        elif _is_link(entry):
            raise UserError(f"The link {shown('/'.join(parts))} is outside the pack's folder.")
    by_name, tally, plan = dict(inside), Tally(), []
    for parts, entry in inside:
        real = _follow(archive, parts, by_name) if _is_link(entry) else entry
        tally.add(parts, real.file_size)
        plan.append((parts, real))
    unsure = (parts[len(top) :] for parts, entry in entries if not _name(entry)[1])
    return plan, any(not "".join(parts).isascii() for parts in unsure)


def _is_link(entry: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(entry.external_attr >> 16)


def _follow(
    archive: zipfile.ZipFile, parts: Parts, entries: dict[Parts, zipfile.ZipInfo]
) -> zipfile.ZipInfo:
    """The file that a link leads to. It is unpacked as a copy, which every system can hold."""
    link = shown("/".join(parts))
    for _ in range(8):
        text = next(chunks(archive, entries[parts]), b"")[:4096].decode(errors="replace")
        text = text.replace("\\", "/")
        parts = tuple(true_name(posixpath.normpath(posixpath.join(*parts[:-1], text))).split("/"))
        if parts[0] in ("..", "") or re.match("[A-Za-z]:", text):
            raise UserError(f"The link {link} leaves the pack's folder.")
        if parts not in entries:
            break
        if not _is_link(entries[parts]):
            return entries[parts]
    raise UserError(f"The link {link} does not lead to a file of the pack.")


def _name(entry: zipfile.ZipInfo) -> tuple[str, bool]:
    """An entry's name, and whether it is sure. Many tools write UTF-8 without saying so, or in an
    extra field. Anything else is read as the zip format says, in the code page of DOS."""
    name, extra = entry.orig_filename, entry.extra
    if not entry.flag_bits & _UTF8:
        raw = name.encode("cp437")
        while len(extra) >= 4:
            kind, size = struct.unpack("<HH", extra[:4])
            if kind == 0x7075 and extra[5:9] == zlib.crc32(raw).to_bytes(4, "little"):
                raw = extra[9 : 4 + size]
            extra = extra[4 + size :]
        try:
            name = raw.decode()
        except UnicodeDecodeError:
            return true_name(name), False
    return true_name(name), True
