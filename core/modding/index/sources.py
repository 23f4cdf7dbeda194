"""The player's sources, which all profiles share, and the last index that each one gave.

Only the methods that take a `watch` fetch anything.
"""

import contextlib
import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from prismcade.core.content.files import read_bytes
from prismcade.core.disk.files import discard, locked, move, replace
from prismcade.core.disk.store import Store, Table
from prismcade.core.errors import UsageError, UserError, did_you_mean
from prismcade.core.modding.index.format import (
    INDEX_LIMIT,
    NAME,
    Release,
    entry_of,
    read_entry,
    read_index,
    refuse_python,
)
from prismcade.core.modding.index.transfer import (
    Watch,
    address_of,
    fetch,
    on_the_web,
    parts_of,
    place_of,
    unwatched,
)
from prismcade.core.modding.packs.manifest import RELATIONS, PackError
from prismcade.core.modding.packs.pack import read_pack
from prismcade.core.modding.packs.versions import parse_version

FORMAT = 1


class Sources:
    def __init__(self, home: Path) -> None:
        self._home, self._cache = home, home / "indexes"
        self._store = Store(home / "sources.toml", FORMAT, _is_sound)
        self._indexes: dict[str, list[Release]] = {}
        data = self._store.read()
        self.addresses: list[str] = data.get("sources", []) if _is_sound(data) else []
        """In the order in which they were added."""
        self.warnings = [
            " ".join((str(error), "The list of sources was recovered without it."))
            for error in self._store.damage[:1]
        ]
        self.failures: dict[str, str] = {}
        """Why each source that `refresh` could not read failed."""

    def __contains__(self, written: str) -> bool:
        with contextlib.suppress(UserError):
            return address_of(written) in self.addresses
        return False

    def named(self, written: str) -> str:
        """The address of a source that has been added. Raises UserError."""
        if written in self.addresses:
            return written
        if written in self:
            return address_of(written)
        hint = did_you_mean(written, self.addresses)
        raise UsageError(f"{written} is not one of your sources.{hint}")

    def add(self, written: str, watch: Watch = unwatched) -> str:
        """Add a source if it has an index, and give its address. Raises UserError."""
        address = address_of(written)
        if not on_the_web(address) and not Path(address).is_dir():
            raise UserError(
                f"There is no folder {address}. A web address begins with https:// or http://."
            )
        if not on_the_web(address) and not os.path.lexists(Path(address, NAME)):
            raise UserError(f"There is no index in {address}. To write one: prismcade mod index")
        self._fetch(address, watch)
        with self._changing() as addresses:
            if address not in addresses:
                addresses.append(address)
        return address

    def remove(self, written: str) -> str:
        """Forget a source, and give its address. Its packs stay. Raises UserError."""
        address = self.named(written)
        with self._changing() as addresses:
            addresses[:] = [it for it in addresses if it != address]
        self._indexes.pop(address, None)
        self.failures.pop(address, None)
        discard(self._folder(address))
        return address

    def refresh(self, watch: Watch = unwatched) -> None:
        """Fetch every index. A source that fails keeps its last one, and is put in `failures`."""
        failures = {}
        for address in self.addresses:
            try:
                self._fetch(address, watch)
            except UserError as error:
                failures[address] = str(error)
        self.failures = failures

    def index(self, address: str) -> list[Release]:
        """What a source offered when it was last fetched."""
        if address not in self._indexes:
            try:
                data = read_bytes(self._folder(address) / NAME, INDEX_LIMIT + 1)
                self._indexes[address] = read_index(data, address)
            except UserError:
                self._indexes[address] = []
        return self._indexes[address]

    def releases(self) -> list[Release]:
        """Those of every source, the first source's first."""
        return [release for address in self.addresses for release in self.index(address)]

    def find(self, id: str, version: str) -> list[Release]:
        """Every offer of exactly this version, as of the last `refresh`."""
        wanted = parse_version(version)
        return [it for it in self.releases() if it.id == id and parse_version(it.version) == wanted]

    def download(self, release: Release, folder: Path, watch: Watch = unwatched) -> Path:
        """Put a zip in a folder, if it is the pack that the index promised. Raises UserError."""
        if release.source in self.failures:
            raise UserError(self.failures[release.source])
        path = folder / f"{release.id}-{parse_version(release.version)}.zip"
        fetch(release.source, release.zip, path, str(release), watch)
        with scratch_folder() as scratch:
            try:
                _check(release, path, scratch)
            except UserError as error:
                faults = error.faults if isinstance(error, PackError) else ()
                cause = " ".join(it.message for it in faults[:3]) or error
                place = place_of(release.source, release.zip.path)
                raise UserError(f"{place}: {cause}") from None
        return path

    def icon(self, release: Release, watch: Watch = unwatched) -> Path | None:
        """A release's icon on the disk, where it is kept. None if it cannot be had."""
        if not (icon := release.icon):
            return None
        path = self._folder(release.source) / f"{icon.sha256}{icon.path[-4:].lower()}"
        with contextlib.suppress(UserError, OSError):
            if not path.is_file() and release.source not in self.failures:
                with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                    fetch(release.source, icon, draft := Path(scratch, "icon"), release.id, watch)
                    move(draft, path)
            return path if path.is_file() else None
        return None

    def _folder(self, address: str) -> Path:
        return self._cache / hashlib.sha256(address.encode(errors="replace")).hexdigest()[:16]

    def _fetch(self, address: str, watch: Watch) -> None:
        data = b"".join(parts_of(address, NAME, INDEX_LIMIT, address, watch))
        try:
            releases = self._indexes[address] = read_index(data, address)
        except UserError as error:
            raise UserError(f"{place_of(address, NAME)}: {error}") from None
        # The copy only spares a request, so a full disk need not stop a search.
        with contextlib.suppress(OSError):
            (folder := self._folder(address)).mkdir(parents=True, exist_ok=True)
            replace(folder / NAME, data)
            _sweep_icons(folder, releases)

    @contextlib.contextmanager
    def _changing(self) -> Iterator[list[str]]:
        try:
            with locked(self._cache / ".lock"):
                data = self._store.read()
                if data["format"] > FORMAT:
                    file = self._store.path
                    raise UserError(
                        f"{file} is from a newer Prismcade, so this one leaves it alone."
                    )
                yield data.setdefault("sources", [])
                self._store.write(data)
                self.addresses = data["sources"]
        except OSError as error:
            cause = error.strerror or error
            raise UserError(f"Cannot write in {self._home}: {cause}.") from None


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """An empty folder for downloads, which goes with the block."""
    try:
        folder = Path(tempfile.mkdtemp(prefix="prismcade-"))
    except OSError as error:
        raise UserError(f"There is no room for downloads: {error.strerror}.") from None
    try:
        yield folder
    finally:
        discard(folder)


def _check(release: Release, path: Path, scratch: Path) -> None:
    pack = read_pack(path, scratch=scratch)
    refuse_python(pack)
    found = read_entry(entry_of(pack, release.zip))
    if found.id != release.id or parse_version(found.version) != parse_version(release.version):
        raise UserError(f"The index promised {release}, but the zip holds {found}.")
    if release.hash not in ("", found.hash) or any(
        getattr(found.manifest, key) != getattr(release.manifest, key) for key in RELATIONS
    ):
        raise UserError(f"The zip of {release} is not as the index describes it.")


def _sweep_icons(folder: Path, releases: Iterable[Release]) -> None:
    listed = {it.icon.sha256 for it in releases if it.icon}
    for path in folder.iterdir():
        if path.suffix in (".png", ".svg") and path.stem not in listed:
            path.unlink()


def _is_sound(data: Table) -> bool:
    sources = data.get("sources", [])
    return isinstance(sources, list) and all(
        isinstance(it, str) and it.isprintable() for it in sources
    )
