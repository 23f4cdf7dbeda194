"""Reads a file of a source, which is a folder on the web or on a disk."""

import contextlib
import hashlib
import math
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote, urlsplit

from prismcade.core.content.files import KB, MB
from prismcade.core.content.paths import system_name
from prismcade.core.errors import UserError
from prismcade.core.modding.index.format import NAME, File

SECONDS = 20
RATE = 32 * KB
"""Each so many bytes that come earn a download one second more."""

Watch = Callable[[str, int, int], object]
"""Told what is under way, its bytes so far, and its bytes in all or 0. It may raise Cancelled."""


class Cancelled(Exception):
    """The player stopped waiting."""


def unwatched(what: str, done: int, total: int) -> None:
    """The Watch of work that nobody waits for."""


def amount(done: int, total: int = 0) -> str:
    """A size, or how far a download has come."""
    unit, name, digits = (MB, "MB", 1) if max(done, total) >= MB else (KB, "KB", 0)
    figures = (math.ceil(it / unit * 10**digits) / 10**digits for it in (done, total or done))
    so_far, whole = (f"{it:.{digits}f}" for it in figures)
    return f"{so_far} / {whole} {name}" if total else f"{so_far} {name}" if done else ""


def on_the_web(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def address_of(written: str) -> str:
    """A source in the one spelling that it is stored under. Raises UserError."""
    text = written.strip().strip('"')
    if not text or not text.isprintable():
        raise UserError("A source is a web address or a folder.")
    if text.lower().startswith("file:"):
        from urllib.request import url2pathname

        text = url2pathname(re.sub("(?i)^file:(//(localhost)?(?=/))?", "", text))
    elif re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", text):
        return _url(text)
    path = Path(os.path.realpath(os.path.expanduser(text)))  # noqa: PTH111 (this one never raises)
    return str(path.parent if path.name == NAME else path)


def _url(text: str) -> str:
    try:
        url = urlsplit(text)
        host, port = (url.hostname or "").encode("idna").decode(), url.port
    except ValueError:
        host = ""
    if not host or " " in host or url.scheme not in ("http", "https"):
        raise UserError("A web address begins with https:// or http://, and then names a host.")
    if "@" in url.netloc or url.query:
        # Lock files and replays pass a source on to other people.
        raise UserError("A source's address cannot hold a password or a query.")
    host = f"[{host}]" if ":" in host else host
    path = quote(url.path.removesuffix(f"/{NAME}").rstrip("/"), "/%:@+,;=&!$'()*")
    return f"{url.scheme}://{host}{f':{port}' if port else ''}{path}"


def place_of(source: str, path: str) -> str:
    return f"{source}/{quote(path)}" if on_the_web(source) else str(Path(source, system_name(path)))


def parts_of(source: str, path: str, most: int, what: str, watch: Watch) -> Iterator[bytes]:
    """A file's bytes, up to one past `most`. Raises UserError."""
    place, done = place_of(source, path), 0
    watch(what, 0, 0)
    parts = _from_web(place, most) if on_the_web(source) else _from_disk(source, place, most)
    for part, total in parts:
        done += len(part)
        watch(what, done, max(done, min(total, most)) if total else 0)
        yield part


def fetch(source: str, file: File, target: Path, what: str, watch: Watch) -> None:
    """Write a file that an index lists, if it is what the index promised. Raises UserError."""
    digest = hashlib.sha256()
    try:
        with target.open("wb") as output:
            for part in parts_of(source, file.path, file.size, what, watch):
                digest.update(part)
                output.write(part)
            size = output.tell()
        if size != file.size or digest.hexdigest() != file.sha256:
            raise UserError(f"{place_of(source, file.path)}: {_mismatch(size, file.size)}")
    except BaseException as error:
        with contextlib.suppress(OSError):
            target.unlink()
        if isinstance(error, OSError):
            raise UserError(f"Cannot write {target}: {error.strerror}.") from None
        raise


def _mismatch(size: int, promised: int) -> str:
    if size > promised:
        cause = "It is larger than the index says, so its SHA-256 hash cannot match."
    elif size < promised:
        cause = "It is cut short, so its SHA-256 hash does not match the index."
    else:
        cause = "Its SHA-256 hash does not match the index."
    return " ".join((cause, "The index may be out of date, or the file damaged."))


def _from_disk(source: str, file: str, most: int) -> Iterator[tuple[bytes, int]]:
    path = Path(os.path.realpath(file))
    try:
        if not path.is_relative_to(os.path.realpath(source)):
            raise UserError(f"{file}: It is a link that leaves the source's folder.")
        if not path.is_file():
            raise UserError(f"{file}: There is no such file.")
        size, room = path.stat().st_size, most + 1
        with path.open("rb") as stream:
            while part := stream.read(min(room, MB)):
                room -= len(part)
                yield part, size
    except OSError as error:
        raise UserError(f"{file}: It cannot be read: {error.strerror}.") from None


def _from_web(url: str, most: int) -> Iterator[tuple[bytes, int]]:
    from prismcade.core import web

    # A cache on the way may hold an index that is older than the zips.
    exchange = web.Exchange(url, {"Cache-Control": "no-cache"})  # untranslated
    try:
        for part in exchange.read(most, SECONDS, RATE):
            if exchange.status not in (0, 200):
                break
            yield part, exchange.length
    except web.Unreachable as cause:
        raise UserError(f"{url}: It cannot be reached. {cause}.") from None
    except web.Late:
        raise UserError(f"{url}: The download timed out. The server is too slow.") from None
    except web.Cut:
        raise UserError(f"{url}: The connection was cut before the download was whole.") from None
    if (status := exchange.status) in (404, 410):
        raise UserError(f"{url}: The server has no such file (error {status}).")
    if status != 200:
        raise UserError(f"{url}: The server answered with error {status}.")
