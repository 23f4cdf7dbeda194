"""A client for the OpenAI-compatible chat API.

It follows no redirect and reads no proxy setting, so that the only host it ever contacts is the one
that the user named.
"""

import contextlib
import email.utils
import ipaddress
import json
import re
import time
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote, urlsplit

from prismcade.core import web
from prismcade.core.errors import UsageError, UserError

KEY_VARIABLE = "PRISMCADE_API_KEY"
_ROUTE = "/chat/completions"
_LARGEST_REPLY = 2**21
_EXAMPLE = "such as http://127.0.0.1:8080/v1"
#: What a request can do without, and the words by which a service's refusal names it.
_OPTIONAL = {"response_format": rb"(?i)response.?format|schema", "seed": rb"(?i)\bseed\b"}

Message = Mapping[str, str]


class Rejected(Exception):
    """This attempt is no good, and another may be. The message completes "Attempt 1 failed: "."""


class Busy(Rejected):
    """The server could not answer just now."""

    def __init__(self, message: str, seconds: float | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds
        """How long it asked to be left alone, if it said."""


class Chat:
    def __init__(self, endpoint: str, model: str, key: str, timeout: float) -> None:
        self._model, self._key, self._timeout = model, key.strip(), timeout
        self._refused: set[str] = set()
        if not (self._key.isascii() and self._key.isprintable()):
            raise UsageError(f"{KEY_VARIABLE} holds characters that no key has.")
        try:
            url = urlsplit(endpoint.strip())
            self._host, port = (url.hostname or "").encode("idna").decode(), url.port
        except ValueError:
            raise UsageError(f"--endpoint takes a URL, {_EXAMPLE}.") from None
        if url.username or url.password:
            raise UsageError(f"--endpoint takes no name or password: put a key in {KEY_VARIABLE}.")
        if url.scheme not in ("http", "https") or self._host.split() != [self._host]:
            raise UsageError(f"--endpoint takes a URL that starts with http or https, {_EXAMPLE}.")
        self._secure = url.scheme == "https"
        path = (
            url.path.rstrip("/").removesuffix(_ROUTE) if url.path.strip("/") else "/v1"
        ) + _ROUTE
        host = f"[{self._host}]" if ":" in self._host else self._host
        self._target = f"{url.scheme}://{host}{f':{port}' if port else ''}" + quote(
            f"{path}?{url.query}" if url.query else path, "/%?&=:@+,;", errors="replace"
        )
        # Without the query, where some services keep a secret.
        self.url = f"{url.scheme}://{url.netloc}{path}"

    @property
    def exposes_key(self) -> bool:
        """Whether the key would cross a network unencrypted."""
        try:
            local = ipaddress.ip_address(self._host).is_loopback
        except ValueError:
            local = self._host == "localhost"
        return bool(self._key) and not self._secure and not local

    def ask(self, messages: Sequence[Message], schema: Mapping[str, Any], seed: int) -> str:
        """The model's reply. Raises Rejected where trying again may help, and else UserError."""
        wanted = {"name": "level", "strict": True, "schema": schema}
        request = {
            "messages": messages,
            "response_format": {"type": "json_schema", "json_schema": wanted},
            "seed": seed,
        } | ({"model": self._model} if self._model else {})
        while True:
            sent = {key: it for key, it in request.items() if key not in self._refused}
            status, body, retry_after = self._post(json.dumps(sent).encode())
            if status not in (400, 422) or not (spare := _OPTIONAL.keys() & sent):
                break
            # Some services do not say what they dislike.
            self._refused |= {key for key in spare if re.search(_OPTIONAL[key], body)} or spare
        if status != 200:
            raise self._failure(status, body, _seconds(retry_after))
        try:
            choice = json.loads(body)["choices"][0]
            reason, message = choice.get("finish_reason"), choice["message"]
            refusal, text = message.get("refusal"), message.get("content")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise UserError(
                f"{self.url} does not answer as a chat API does. It said: {self._quote(body)}"
            ) from None
        if refusal or reason == "content_filter":
            raise Rejected(f"the model refused: {self._quote(refusal or 'a content filter')}")
        if reason == "length":
            raise Rejected("the reply was cut off at the server's limit on length")
        if not isinstance(text, str) or not text.strip():
            raise Rejected("the reply was empty")
        return text.replace(self._key, "[key]") if len(self._key) > 7 else text

    def _post(self, data: bytes) -> tuple[int, bytes, str]:
        """The status, the body and `Retry-After`."""
        headers = {"Content-Type": "application/json", "Accept": "application/json"}
        headers |= {"Authorization": f"Bearer {self._key}"} if self._key else {}
        exchange = web.Exchange(self._target, headers, data, direct=True)
        try:
            body = b"".join(exchange.read(_LARGEST_REPLY, self._timeout))
        except web.Unreachable as why:
            raise UserError(f"Cannot reach {self.url}: {why}. Is the server running?") from None
        except web.Late:
            raise UserError(
                f"{self.url} timed out: no whole reply came within {self._timeout:g} s. "
                "Allow it longer with --timeout."
            ) from None
        except web.Cut:
            raise Busy("the reply was cut off: the connection closed") from None
        if len(body) > _LARGEST_REPLY:
            raise Rejected(f"the reply was larger than {_LARGEST_REPLY // 2**20} MB")
        return exchange.status, body, exchange.headers.get("Retry-After", "")

    def _failure(self, status: int, body: bytes, wait: float | None) -> Exception:
        said: Any = body
        with contextlib.suppress(ValueError, LookupError, TypeError, RecursionError):
            said = json.loads(body)
            said = (said[0] if isinstance(said, list) else said)["error"]
            said = said["message"]
        answer = f"{self.url} answered {status}" + (f": {self._quote(said)}" if said else "")
        if status in (408, 429) or status >= 500:
            if wait is None or wait <= self._timeout:
                return Busy(answer, wait)
            advice = f"It asks for a wait of {wait:.0f} s. Try again then, or raise --timeout."
        elif status in (401, 403):
            advice = f"{'Check' if self._key else 'Set'} the key in {KEY_VARIABLE}."
        elif 300 <= status < 400:
            advice = "That is a redirect, which is never followed: give the final URL."
        else:
            advice = "Check --endpoint and --model."
        return UserError(f"{answer}\n{advice}")

    def _quote(self, said: object) -> str:
        text = said.decode("utf-8", "replace") if isinstance(said, bytes) else str(said)
        text = " ".join((text.replace(self._key, "[key]") if self._key else text).split())
        return text if len(text) <= 200 else f"{text[:200]}..."


def _seconds(retry_after: str) -> float | None:
    """The header holds seconds or a date."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after.strip()):
        return float(retry_after)
    try:
        date = email.utils.parsedate_tz(retry_after)
        return max(0, email.utils.mktime_tz(date) - time.time()) if date else None
    except (ValueError, OverflowError):
        return None
