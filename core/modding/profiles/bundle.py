"""A bundle: a zip that holds `profile.lock`, and `packs/ID.zip` for each pack."""

import contextlib
import os
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from prismcade.core.content.files import MB, FileError, read_bytes, size_text
from prismcade.core.content.paths import fold
from prismcade.core.errors import UserError
from prismcade.core.modding.index.format import ZIP_LIMIT
from prismcade.core.modding.packs.archive import chunks, entries_of, open_zip, plain_entry
from prismcade.core.modding.packs.layout import MANIFEST
from prismcade.core.modding.packs.pack import Pack
from prismcade.core.modding.profiles.lock import LOCK_LIMIT, SUFFIX, Lock, read_lock

LOCK = f"profile{SUFFIX}"
#: For all the packs of one import together, unpacked.
TOTAL_LIMIT = 2048 * MB


def too_large() -> UserError:
    return UserError(f"The packs together are over the limit of {size_text(TOTAL_LIMIT)}.")


def size_of(files: Iterable[Path]) -> int:
    return sum(path.stat().st_size for path in files)


def write_bundle(file: Path, lock: bytes, packs: Iterable[Pack]) -> None:
    with zipfile.ZipFile(file, "w") as bundle:
        bundle.writestr(plain_entry(LOCK), lock)
        for pack in packs:
            with (
                bundle.open(plain_entry(_name(pack.id)), "w") as member,
                zipfile.ZipFile(member, "w") as inner,
            ):
                for name, path in pack.files.items():
                    inner.writestr(plain_entry(name), path.read_bytes(), zipfile.ZIP_DEFLATED)


def is_profile(path: Path) -> bool:
    """Whether a file or folder is meant as a lock file or a bundle, and not as a pack."""
    with contextlib.suppress(UserError, OSError):
        if path.is_dir():
            return (path / LOCK).is_file() and not (path / MANIFEST).exists()
        if not path.is_file() or fold(path.name) == MANIFEST:
            return False
        if not _is_zip(path):
            return SUFFIX in map(fold, path.suffixes) or bool(Shared(path))
        if _begins_as_bundle(path):
            return True
        with open_zip(path) as archive:
            names = {fold(parts[-1]) for parts, _ in entries_of(archive)}
        return LOCK in names and MANIFEST not in names
    return False


class Shared:
    """A lock file or a bundle, which a browser may have unpacked. Raises UserError."""

    def __init__(self, path: Path) -> None:
        self._path = path = path / LOCK if os.path.isdir(path) else path  # noqa: PTH112
        self._members: dict[str, zipfile.ZipInfo] = {}
        if not os.path.isfile(path):  # noqa: PTH113 (these never raise)
            raise FileError(path, "There is no such file.")
        self.title = path.parent.name if path.name == LOCK else path.stem
        data = self._open_bundle() if _is_zip(path) else read_bytes(path, LOCK_LIMIT + 1)
        self.lock: Lock = read_lock(data, path / LOCK if self._members else path)
        self.is_bundle = path.name == LOCK or bool(self._members)

    def _open_bundle(self) -> bytes:
        with self._archive() as archive:
            entries = dict(entries_of(archive))
            if not (locks := [parts for parts in entries if parts[-1] == LOCK]):
                if _begins_as_bundle(self._path):
                    raise UserError("The zip is damaged (it is cut short). Download it again.")
                raise UserError(f"There is no {LOCK} in it, so it is not a bundle of a profile.")
            top = min(locks, key=len)[:-1]
            self._members = {
                "/".join(parts[len(top) :]): entry
                for parts, entry in entries.items()
                if parts[: len(top)] == top
            }
            if sum(it.file_size for it in self._members.values()) > TOTAL_LIMIT + ZIP_LIMIT:
                raise too_large()
            data = b""
            for chunk in chunks(archive, self._members[LOCK]):
                if len(data := data + chunk) > LOCK_LIMIT:
                    break
            return data

    def zips(self, ids: Iterable[str], scratch: Path) -> Iterator[tuple[str, Path]]:
        """The zip of each of these packs that it carries. One lasts until the next is asked for."""
        if not self._members:
            beside = ((id, self._path.parent / _name(id)) for id in ids if self.is_bundle)
            yield from ((id, path) for id, path in beside if path.is_file())
            return
        with self._archive() as archive:
            for id in ids:
                if entry := self._members.get(name := _name(id)):
                    if entry.file_size > ZIP_LIMIT:
                        raise UserError(f"{name} is over the limit of {size_text(ZIP_LIMIT)}.")
                    with (path := scratch / f"{id}.zip").open("wb") as output:
                        output.writelines(chunks(archive, entry))
                    yield id, path
                    path.unlink()

    @contextlib.contextmanager
    def _archive(self) -> Iterator[zipfile.ZipFile]:
        try:
            with open_zip(self._path) as archive:
                yield archive
        except UserError as error:
            raise FileError(self._path, str(error)) from None


def _name(id: str) -> str:
    return f"packs/{id}.zip"


def _begins_as_bundle(path: Path) -> bool:
    """One that is cut short ends with a pack's zip, and would pass for that pack."""
    return read_bytes(path, 30 + len(LOCK))[30:] == LOCK.encode()


def _is_zip(path: Path) -> bool:
    return read_bytes(path, 2) == b"PK"
