"""One HTTP request that ends on time, whatever the server does. It is slow to import."""

import http.client
import math
import queue
import ssl
import string
import threading
import time
import urllib.request
from collections.abc import Iterator, Mapping
from email.message import Message
from urllib.error import URLError
from urllib.parse import quote, urljoin, urlsplit

import truststore

MOST_REDIRECTS = 5
_GLANCE = 0.05


class Unreachable(Exception):
    """No answer can be had. The message is the cause, with no full stop."""


class Late(Exception):
    """The answer is not whole in time."""


class Cut(Exception):
    """The connection closed before the answer was whole."""


class Exchange:
    """A request and its answer. With `data` it is a POST.

    A `direct` one follows no redirect and uses no proxy, so it reaches only the host in its URL.
    """

    def __init__(
        self, url: str, headers: Mapping[str, str], data: bytes | None = None, direct: bool = False
    ) -> None:
        self._url, self._data, self._direct = url, data, direct
        self._sent = {"User-Agent": "Prismcade", **headers}  # untranslated
        self.status = 0
        """0 until the server has answered."""
        self.headers = Message()
        self.length = 0
        """The size that the server announces, if it does."""

    def read(self, most: int, seconds: float, rate: float = math.inf) -> Iterator[bytes]:
        """The body, up to a byte past `most`. Raises Unreachable, Late or Cut.

        It may take `seconds`, and one more for each `rate` bytes that come. While nothing comes
        the parts are empty, so that the caller can give up.
        """
        # A socket's time-out starts again with every byte, and does not cover looking up a name.
        # So another thread does the waiting.
        parts: queue.SimpleQueue[bytes | Exception | None] = queue.SimpleQueue()
        unwanted = threading.Event()

        def receive() -> None:
            try:
                with self._open(seconds) as response:
                    self.headers, self.length = response.headers, response.length or 0
                    self.status, room = response.status, most + 1
                    while room and not unwanted.is_set():
                        if not (part := response.read1(min(room, 2**16))):
                            parts.put(Cut() if response.length else None)
                            return
                        parts.put(part)
                        room -= len(part)
                parts.put(None)
            except Exception as error:
                parts.put(_explained(error))

        due = time.monotonic() + seconds
        threading.Thread(target=receive, name="web", daemon=True).start()
        try:
            while time.monotonic() < due:
                try:
                    part = parts.get(timeout=_GLANCE)
                except queue.Empty:
                    part = b""
                if part is None:
                    return
                if isinstance(part, Exception):
                    raise part
                due += len(part) / rate
                yield part
            raise Late
        finally:
            unwanted.set()

    def _open(self, seconds: float) -> http.client.HTTPResponse:
        url = self._url
        for _ in range(MOST_REDIRECTS + 1):
            # The stock opener also reads file: and ftp:, and all of a redirect's body.
            opener = urllib.request.OpenerDirector()
            opener.add_handler(urllib.request.ProxyHandler({} if self._direct else None))
            opener.add_handler(urllib.request.UnknownHandler())
            opener.add_handler(urllib.request.HTTPHandler())
            if secure := urlsplit(url).scheme == "https":
                # Python's own certificates are at a path of the machine that built it.
                context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
                opener.add_handler(urllib.request.HTTPSHandler(context=context))
            request = urllib.request.Request(url, self._data, self._sent)
            response: http.client.HTTPResponse = opener.open(request, timeout=seconds)
            target = response.headers.get("location")
            if self._direct or not target or response.status not in (301, 302, 303, 307, 308):
                return response
            response.close()
            url = urljoin(url, quote(target, string.punctuation, "latin-1"))
            if urlsplit(url).scheme not in (("https",) if secure else ("http", "https")):
                raise Unreachable(f"It redirects to {url[:200]}, which is not safe to follow")
        raise Unreachable(f"It redirects more than {MOST_REDIRECTS} times")


def _explained(error: Exception) -> Exception:
    cause = error.reason if isinstance(error, URLError) else error
    if isinstance(cause, ssl.SSLCertVerificationError):
        reason = str(getattr(cause, "verify_message", None) or cause).rstrip(".")
        return Unreachable(f"Its certificate is not trusted ({reason})")
    if isinstance(cause, BrokenPipeError | ConnectionResetError):
        return Cut()
    if isinstance(error, URLError | ValueError | OverflowError | http.client.InvalidURL):
        return Unreachable(str(getattr(cause, "strerror", None) or cause)[:200])
    if isinstance(error, TimeoutError):
        return Late()
    return Cut() if isinstance(error, OSError | http.client.HTTPException) else error
