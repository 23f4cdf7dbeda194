"""The replay file: gzipped JSON lines, a header and then the inputs with hashes between them."""

import contextlib
import gzip
import json
import zlib
from collections.abc import Generator
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from prismcade.core.content.files import MB
from prismcade.core.disk.files import wait_for
from prismcade.core.errors import UserError
from prismcade.core.saved.values import LIMIT, Unstorable, checked, dump
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.inputs import Actions
from prismcade.core.storage.records import structure
from prismcade.core.storage.scores import Score
from prismcade.core.storage.setup import Setup

#: Format 2 adds lines of saved data. A replay with none is still written in format 1.
FORMAT = 2
#: The version of the rules. Raise it whenever recorded runs would play differently.
RULES = 2
SUFFIX = ".replay"
HASH_DIGITS = 8
_SIGNATURE = "prismcade replay"  # untranslated
_LINE_LIMIT = 16 * MB
_SIZE_LIMIT = 512 * MB


class Hold(NamedTuple):
    """The same actions, for some steps in a row."""

    steps: int
    actions: Actions


class Check(NamedTuple):
    """The start of the state hash that the run had here."""

    tick: int
    hash: str


@attrs.frozen(kw_only=True)
class Result:
    """How the run went. Every format keeps these keys, so that any version can show them."""

    mode: str
    seed: int
    ticks: int
    outcome: str
    score: int
    character: str = ""
    danger: int = 0
    level: int = 0
    cause: str = ""
    state_hash: str = ""
    """Empty if the run was cut off in the middle of a tick."""


@attrs.frozen(kw_only=True)
class Replay:
    """A replay's header."""

    format: int = 1
    rules: int = 1
    """The first release did not record it."""
    result: Result
    run: str = ""
    date: str = ""
    complete: bool = True
    """False if the process ended before the run did."""
    guest: bool = False
    """Whether it went on from a replay that was not the player's kept run, and so pays nothing."""
    left_at: str = ""
    """The state hash of a run that was left, from before the `end` hook."""
    steps: int = 0
    options: Options | None = None
    """None in a replay of a newer format, which cannot be played."""
    settings: dict[str, Any] = attrs.field(factory=dict)
    marks: tuple[str, ...] = ()
    setup: Setup = attrs.field(factory=Setup)

    @property
    def why_unplayable(self) -> str:
        """Why this version can only show its result; empty if it can play it."""
        if self.format > FORMAT:
            return f"It is in format {self.format}, and needs a newer Prismcade to play."
        if self.rules > RULES:
            return "It was recorded under later rules, and needs a newer Prismcade to play."
        if self.rules < RULES:
            return (
                "It was recorded under earlier rules, so this version shows only its result. "
                "The version that recorded it can play it."
            )
        return ""

    def score(self) -> Score:
        result = self.result
        return Score(
            run=self.run,
            mode=result.mode,
            score=result.score,
            ticks=result.ticks,
            outcome=result.outcome,
            character=result.character,
            danger=result.danger,
            level=result.level,
            seed=result.seed,
            date=self.date,
            marks=self.marks,
            mods=self.setup.mods,
        )


def pack_header(replay: Replay) -> bytes:
    """The start of a file. Packed lines follow it: gzip reads its pieces as one stream."""
    header = attrs.asdict(replay, filter=lambda field, _: field is not attrs.fields(Options).saved)
    return pack_lines([to_json({"type": _SIGNATURE, **header})])


def pack_saved(options: Options) -> bytes:
    """The lines that follow the header: the saved data that the run began with."""
    lines = [f"{{{to_json(name)}:{table}}}" for name, table in options.saved]
    return pack_lines(lines) if lines else b""


def pack_lines(lines: list[str]) -> bytes:
    return gzip.compress("".join(f"{line}\n" for line in lines).encode(), 6, mtime=0)


def to_json(value: Any) -> str:
    """Exact for floats. NumPy's numbers and arrays become Python's."""
    return _ENCODER.encode(value)


_ENCODER = json.JSONEncoder(separators=(",", ":"), default=lambda value: value.tolist())


def read_header(path: Path) -> Replay:
    """Quick, since it reads no further. Raises UserError."""
    with contextlib.closing(_lines(path)) as lines:
        return _header(path, next(lines, b""))


def read_replay(path: Path) -> tuple[Replay, list[Hold | Check]]:
    """The header and the track. Raises UserError if any of the file is damaged."""
    with contextlib.closing(_lines(path)) as lines:
        replay = _header(path, next(lines, b""))
        if replay.format > FORMAT:
            return replay, []
        saved: dict[str, str] = {}
        track: list[Hold | Check] = []
        for line in lines:
            if line.startswith(b"{") and not track:
                saved |= _saved(path, line)
            else:
                track.append(_entry(path, line))
    assert replay.options is not None
    replay = attrs.evolve(replay, options=attrs.evolve(replay.options, saved=tuple(saved.items())))
    if sum(entry.steps for entry in track if isinstance(entry, Hold)) != replay.steps:
        raise _damaged(path, "some of its inputs are missing")
    return replay, track


def _damaged(path: Path, reason: str) -> UserError:
    return UserError(f"The replay {path} is damaged: {reason}.")


def _lines(path: Path) -> Generator[bytes, None, None]:
    try:
        if not path.is_file():
            reason = "is not a file" if path.exists() else "does not exist"
            raise UserError(f"The replay {path} {reason}.")
        wait_for(path)
        with path.open("rb") as packed:
            if packed.read(2) != b"\x1f\x8b":
                raise UserError(f"{path} is not a Prismcade replay, or its start is damaged.")
            packed.seek(0)
            file, size = gzip.GzipFile(fileobj=packed), 0
            while line := file.readline(_LINE_LIMIT):
                if (size := size + len(line)) > _SIZE_LIMIT:
                    raise _damaged(path, "it is too large")
                yield line
    except EOFError:
        raise _damaged(path, "it is cut short") from None
    except (gzip.BadGzipFile, zlib.error):
        raise _damaged(path, "its data does not match its checksum") from None
    except OSError as error:
        raise UserError(f"The replay {path} cannot be read: {error.strerror}.") from None


def _parse(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _header(path: Path, line: bytes) -> Replay:
    data = _parse(line)
    if not isinstance(data, dict) or data.get("type") != _SIGNATURE:
        raise UserError(f"{path} is not a Prismcade replay, or its start is damaged.")
    format = data.get("format")
    newer = type(format) is int and format > FORMAT
    replay = structure({"format": format, "result": data.get("result")} if newer else data, Replay)
    if replay is None or not (newer or replay.options) or abs(replay.result.ticks) > 1e12:
        raise _damaged(path, "its header has a missing or wrong key")
    return replay


def _saved(path: Path, line: bytes) -> dict[str, str]:
    # The margin is for the name, and for a file that another program has spaced out.
    if len(line) > 2 * LIMIT:
        raise _damaged(path, "its saved data is over the limit of 1 MB")
    if not isinstance(tables := _parse(line), dict):
        raise _damaged(path, "its saved data cannot be read")
    try:
        return {name: dump(checked(table)) for name, table in tables.items()}
    except Unstorable as error:
        raise _damaged(path, f"in its saved data, {error}") from None


def _entry(path: Path, line: bytes) -> Hold | Check:
    match _parse(line):
        case [int(steps), dict(actions)] if steps > 0:
            return Hold(steps, actions)
        case [int(tick), str(digest)] if len(digest) == HASH_DIGITS:
            return Check(tick, digest)
    raise _damaged(path, "one of its lines is neither an input nor a hash")
