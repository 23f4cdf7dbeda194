"""Puts a finished program in its place, whole or not at all, and replaces only earlier exports."""

import contextlib
import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from prismcade.core.disk.files import discard, move
from prismcade.core.errors import UserError
from prismcade.core.storage.interrupts import deferred_interrupt

#: What an export wrote. Whatever else is in its folder is somebody's own.
LISTING = Path("_internal", "exported-files.txt")
_COMMENT = b"Made by prismcade export"


class Destination:
    def __init__(self, out: Path, name: str) -> None:
        self.out = out.resolve()
        self.folder, self.zip = self.out / name, self.out / f"{name}.zip"

    def check(self) -> None:
        """Raises UserError, before any time goes on a build."""
        for path, is_ours in ((self.folder, _is_our_folder), (self.zip, _is_our_zip)):
            if os.path.lexists(path) and (path.is_symlink() or not is_ours(path)):
                raise UserError(
                    f"{path} is in the way, and no export made it. Move it, or give another --out."
                )
        nearest = next(it for it in (self.out, *self.out.parents) if it.exists())
        if not nearest.is_dir():
            raise UserError(f"--out takes a folder, and {nearest} is a file.")
        if not os.access(nearest, os.W_OK):
            raise UserError(f"--out: you may not write in {nearest}.")

    def fill(self, built: Path) -> None:
        """Move a folder here, and zip it."""
        self.check()
        names = [it.as_posix() for it in (*_entries(built), LISTING)]
        (built / LISTING).write_bytes(os.fsencode("\n".join(names)))
        zipped = built.with_name(self.zip.name)
        _zip(built, zipped)
        self._keep_additions(built)
        self.out.mkdir(parents=True, exist_ok=True)
        # Only a move within one disk is a single step.
        draft = Path(tempfile.mkdtemp(prefix=f".{self.folder.name}-", dir=self.out))
        try:
            shutil.move(built, draft / "new")
            shutil.move(zipped, draft / "zip")
            with deferred_interrupt():
                self._swap(draft)
        finally:
            # If the earlier export could not be put back, it may hold the only copy of something.
            if self.folder.exists() or not (draft / "old").exists():
                discard(draft)

    def _keep_additions(self, built: Path) -> None:
        if not (self.folder / LISTING).is_file():
            return
        written = set(os.fsdecode((self.folder / LISTING).read_bytes()).splitlines())
        for name in (it for it in _entries(self.folder) if it.as_posix() not in written):
            if os.path.lexists(built / name):
                raise UserError(f"The export would overwrite your {self.folder / name}. Move it.")
            (built / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(self.folder / name, built / name, follow_symlinks=False)

    def _swap(self, draft: Path) -> None:
        steps = [(self.folder, draft / "old")] * self.folder.exists()
        with contextlib.ExitStack() as undo:
            for old, new in (*steps, (draft / "new", self.folder), (draft / "zip", self.zip)):
                try:
                    move(old, new)
                except OSError as error:
                    raise UserError(
                        f"The earlier export in {self.out} cannot be replaced: {error.strerror}. "
                        "Is it running?"
                    ) from None
                undo.callback(move, new, old)
            undo.pop_all()


def _is_our_folder(path: Path) -> bool:
    return (path / LISTING).is_file() or (path.is_dir() and not any(path.iterdir()))


def _is_our_zip(path: Path) -> bool:
    with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return archive.comment == _COMMENT
    return False


def _entries(folder: Path) -> Iterator[Path]:
    """The files and links under a folder, by their paths from it."""
    for above, folders, names in os.walk(folder):
        links = [it for it in folders if Path(above, it).is_symlink()]
        yield from (Path(above, it).relative_to(folder) for it in sorted((*names, *links)))


def size_of(folder: Path) -> int:
    return sum((folder / it).lstat().st_size for it in _entries(folder))


def _zip(folder: Path, target: Path) -> None:
    # The fastest level takes a third of the time, for a tenth more size.
    with zipfile.ZipFile(
        target, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        archive.comment = _COMMENT
        for name in _entries(folder):
            path, inside = folder / name, f"{folder.name}/{name.as_posix()}"
            if path.is_symlink():  # macOS needs them.
                entry = zipfile.ZipInfo(inside)
                entry.external_attr = path.lstat().st_mode << 16
                archive.writestr(entry, str(path.readlink()))
            else:
                archive.write(path, inside)
