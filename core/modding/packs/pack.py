"""Reads a pack from a folder or a zip, and checks all that needs no other pack."""

import atexit
import hashlib
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import attrs

from prismcade.core.content.files import Lines, size_text
from prismcade.core.content.paths import TILED, Finder, fold, is_junk, true_name
from prismcade.core.content.png import png_size, size_problem
from prismcade.core.content.source import Source
from prismcade.core.errors import Fault, UserError
from prismcade.core.modding.packs.archive import OLD_NAMES, unpack
from prismcade.core.modding.packs.layout import MANIFEST, PLUGIN_HINT, Parts, find_top
from prismcade.core.modding.packs.limits import (
    DECODED_LIMIT,
    DEPTH_LIMIT,
    FILE_LIMIT,
    Tally,
    too_many_files,
)
from prismcade.core.modding.packs.manifest import Manifest, PackError, read_manifest
from prismcade.core.modding.packs.state import Choices

_TEXT = ("", ".toml", ".lua", ".svg", ".json", ".md", ".txt", ".po", ".pot", *TILED)


@attrs.frozen(kw_only=True, eq=False)
class Pack:
    manifest: Manifest
    root: Path
    """The folder that holds `mod.toml`."""
    origin: Path
    """What to call the root in messages: for a zip, the zip."""
    files: Mapping[str, Path]
    """Its files by their names from the root, sorted, with no junk."""
    hash: str
    warnings: tuple[Fault, ...]
    name_warnings: tuple[Fault, ...] = ()
    """Those about how its zip wrote the files' names, which an installed copy no longer shows."""
    icon: Path | None = None

    @property
    def id(self) -> str:
        return self.manifest.id

    def source(self, choices: Choices) -> Source:
        """The pack as the content loader takes it, with the player's choices."""
        folded = {fold(name): path for name, path in self.files.items()}
        assets = next((path for name, path in folded.items() if name.startswith("assets/")), None)
        return Source(
            name=self.id,
            root=self.root,
            files=tuple(path for name, path in folded.items() if _is_content(name)),
            assets=(self.root / assets.relative_to(self.root).parts[0],) if assets else (),
            pack=True,
            version=self.manifest.version,
            hash=self.hash,
            requires=tuple(sorted(self.manifest.requires)),
            optional=tuple(sorted(self.manifest.optional)),
            settings=self.manifest.values(choices.settings),
            wins=frozenset(choices.wins),
            main=folded.get("main.lua"),
            manifest=folded[MANIFEST],
            games=self.manifest.games,
            origin=self.origin if self.origin != self.root else None,
        )

    def relabel(self, fault: Fault) -> Fault:
        """A fault that names the zip, not the scratch folder that it was unpacked in."""
        missing = re.search(r"There is no file '([^']*)'\.", fault.message)
        if self.name_warnings and missing and not missing[1].isascii():
            fault = attrs.evolve(fault, message=f"{fault.message[: missing.end()]} {OLD_NAMES}")
        return _relabel(fault, self.root, self.origin)


def read_pack(path: Path, *, scratch: Path | None = None) -> Pack:
    """Read a folder, a zip or a `mod.toml`. Raises PackError.

    A zip is unpacked in the empty folder `scratch`, or else in one that lasts until exit.
    """
    origin = Path(os.path.abspath(path))  # noqa: PTH100 (a link keeps the name that it was given)
    label, root = true_name(origin.name), origin
    try:
        if origin.is_dir():
            origin = root = _top_of(origin)
        elif not origin.is_file():
            raise UserError("There is no such file or folder.")
        elif fold(origin.name) == MANIFEST:
            origin = root = origin.parent
        elif origin.suffix.lower() == ".py":
            raise UserError(f"It is not a mod pack.{PLUGIN_HINT}")
        else:
            root = scratch or _scratch_folder()
            if unpack(origin, root):
                pack = _read_folder(root, origin, label)
                warning = Fault(pack.id, str(origin), 0, OLD_NAMES)
                return attrs.evolve(
                    pack, warnings=(*pack.warnings, warning), name_warnings=(warning,)
                )
        return _read_folder(root, origin, label)
    except PackError as error:
        raise PackError(_relabel(fault, root, origin) for fault in error.faults) from None
    except UserError as error:
        raise PackError([Fault(label, str(origin), 0, str(error))]) from None
    except OSError as error:
        verb = "read" if root == origin else "unpacked"
        message = f"It cannot be {verb}: {error.strerror or error}."
        raise PackError([Fault(label, str(origin), 0, message)]) from None


def _scratch_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="prismcade-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _relabel(fault: Fault, root: Path, origin: Path) -> Fault:
    file, message = (text.replace(str(root), str(origin)) for text in (fault.file, fault.message))
    return attrs.evolve(fault, file=file, message=message)


def _is_content(folded: str) -> bool:
    return folded.startswith("content/") and folded.endswith(".toml")


def _top_of(folder: Path) -> Path:
    """The folder itself, or the one with the manifest up to two levels down."""
    seen: list[Parts] = []
    level = [folder]
    for _ in range(3):
        entries = [e for each in level for e in each.iterdir() if not is_junk(e.name)]
        seen += [entry.relative_to(folder).parts for entry in entries]
        if len(seen) > FILE_LIMIT or any(fold(entry.name) == MANIFEST for entry in entries):
            break
        level = [e for e in entries if not e.is_symlink() and e.is_dir() and os.access(e, os.R_OK)]
    return folder.joinpath(*find_top(seen))


def _walk(root: Path) -> Iterator[tuple[Parts, Path, int]]:
    """Every file with its size. Links are followed, as long as they stay in the pack."""
    real_root = root.resolve()
    folders: list[tuple[Parts, Path]] = [((), root)]
    for above, folder in folders:
        if len(folders) > FILE_LIMIT:
            raise too_many_files()
        for path in sorted(folder.iterdir()):
            if is_junk(path.name):
                continue
            parts = (*above, true_name(path.name))
            name, status = "/".join(parts), path.lstat()
            # The second test finds the junctions of Windows.
            if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", False):
                if not Path(os.path.realpath(path)).is_relative_to(real_root):
                    raise UserError(f"The link '{name}' leaves the pack's folder.")
                if not path.exists() or folder.resolve().is_relative_to(path.resolve()):
                    raise UserError(f"The link '{name}' does not lead to a file of the pack.")
                status = path.stat()
            if stat.S_ISREG(status.st_mode):
                yield parts, path, status.st_size
            elif not stat.S_ISDIR(status.st_mode):
                raise UserError(f"'{name}' is neither a file nor a folder.")
            elif len(parts) > DEPTH_LIMIT:
                raise UserError(f"'{name}' is over the limit of {DEPTH_LIMIT} folders deep.")
            else:
                folders.append((parts, path))


def _read_folder(root: Path, origin: Path, label: str) -> Pack:
    tally, files = Tally(), {}
    for parts, path, size in _walk(root):
        tally.add(parts, size)
        files["/".join(parts)] = path
    files = dict(sorted(files.items(), key=lambda item: fold(item[0])))
    if not (manifests := [path for name, path in files.items() if fold(name) == MANIFEST]):
        raise UserError(f"{MANIFEST} is a folder, and must be a file.")
    manifest = read_manifest(manifests[0], label)
    if faults := _check_pictures(manifest.id, root, files):
        raise PackError(faults)
    digest, warnings = hashlib.sha256(), []
    for name, path in files.items():
        digest.update(name.encode() + b"\0" + _file_digest(path))
        if reason := _why_unused(fold(name)):
            warnings.append(Fault(manifest.id, str(origin / name), 0, reason))
    return Pack(
        manifest=manifest,
        root=root,
        origin=origin,
        files=files,
        hash=digest.hexdigest(),
        warnings=tuple(warnings),
        icon=_icon(manifest, manifests[0], files) if manifest.icon else None,
    )


def _icon(manifest: Manifest, file: Path, files: Mapping[str, Path]) -> Path:
    root = file.parent
    tops = {root / path.relative_to(root).parts[0] for path in files.values()}
    try:
        if not manifest.icon.lower().endswith((".png", ".svg")):
            raise UserError("The icon must be a PNG or SVG file.")
        assets = [it for it in tops if fold(it.name) == "assets"]
        return Finder().find(manifest.icon, [root, *assets], root)
    except UserError as error:
        line = Lines.of(file).find(["icon"])
        raise PackError([Fault(manifest.id, str(file), line, str(error))]) from None


def _file_digest(path: Path) -> bytes:
    with path.open("rb") as file:
        if path.suffix.lower() not in _TEXT:
            return hashlib.file_digest(file, "sha256").digest()
        # A checkout on Windows may have other line ends, and plays the same.
        return hashlib.sha256(file.read().replace(b"\r\n", b"\n")).digest()


def _why_unused(folded: str) -> str:
    if folded.endswith(".py"):
        return "Python in a pack is never run. Write scripts in Lua."
    if folded.endswith((".toml.txt", ".lua.txt")):
        return "This file is not read: take .txt off its name."
    if folded.endswith(".toml") and folded != MANIFEST and not _is_content(folded):
        return "This file is not read: content belongs in the folder 'content'."
    return ""


def _check_pictures(id: str, root: Path, files: Mapping[str, Path]) -> list[Fault]:
    faults, decoded = [], 0.0
    for path in files.values():
        if path.suffix.lower() == ".png":
            width, height = png_size(path)
            if problem := size_problem(width, height):
                faults.append(Fault(id, str(path), 0, problem))
            else:
                decoded += width * height * 4
    if decoded > DECODED_LIMIT:
        message = f"Its pictures are over the limit of {size_text(DECODED_LIMIT)}, decoded."
        faults.append(Fault(id, str(root), 0, message))
    return faults
