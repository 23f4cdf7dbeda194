"""Reads the JSON file that Aseprite exports beside a sprite sheet."""

import contextlib
import itertools
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

from prismcade.core.content.files import MB, FileError, read_text
from prismcade.core.content.png import PICTURE_LIMIT, png_chunks, png_size
from prismcade.core.content.shapes import shown
from prismcade.core.errors import UserError
from prismcade.core.sim.model.animation import (
    LONGEST_NAME,
    MOST_ANIMATIONS,
    MOST_FRAMES,
    MOST_REPEATS,
    Direction,
    Frame,
    Sheet,
    Tag,
)

EXPORT_LIMIT = 4 * MB
_LEFT_OUT = "Export all its frames, without Ignore Empty or Split Tags, and leave none blank."


class _Object(dict[str, Any]):
    """Keeps keys that repeat, as those of a hash do when its frames' names have no number."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def read_aseprite(path: Path, find: Callable[[str], Path]) -> tuple[Sheet, list[str]]:
    """The sheet, and any warnings. `find` looks for a file from beside it. Raises FileError."""
    text = read_text(path, EXPORT_LIMIT)
    try:
        data = json.loads(text, object_pairs_hook=_Object, strict=False)
    except json.JSONDecodeError as error:
        raise FileError(path, f"This is not valid JSON: {error}.") from None
    except (ValueError, RecursionError):
        raise FileError(path, "It is nested too deeply, or a number is too long.") from None
    try:
        return _read(data, path, find)
    except UserError as error:
        raise FileError(path, str(error)) from None


def _read(data: Any, path: Path, find: Callable[[str], Path]) -> tuple[Sheet, list[str]]:
    listed = _table(data).get("frames")
    if isinstance(listed, list):
        named = [(str(_table(it).get("filename", "")), it) for it in listed]
    elif isinstance(listed, _Object):
        named = listed.pairs
    else:
        raise UserError("It has no 'frames', so it is not the JSON data of an Aseprite export.")
    if not 0 < len(named) <= MOST_FRAMES:
        raise UserError(f"It has {len(named):,} frames, and may have from 1 to {MOST_FRAMES:,}.")
    meta = _table(data.get("meta"))
    image = _image(meta.get("image"), path, find)
    size = png_size(image)
    frames, canvases = zip(*(_frame(it, n) for n, (_, it) in enumerate(named, 1)), strict=True)
    for n, it in enumerate(frames, 1):
        if it.x + it.width > size[0] or it.y + it.height > size[1]:
            outside = f"Frame {n} lies outside {image.name}, which is {size[0]} x {size[1]}."
            raise UserError(f"{outside} Export the image and its data together.")
    canvas = max(1, *(it[0] for it in canvases)), max(1, *(it[1] for it in canvases))
    tags = _tags(meta.get("frameTags") or [], len(frames))
    notes = [f"{path.name}: {it}" for it in _doubts([name for name, _ in named], tags)]
    return Sheet(str(image), size, canvas, frames, tuple(tags.items())), notes


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _whole(value: Any, what: str, most: int, least: int = 0) -> int:
    if type(value) not in (int, float) or not least <= value <= most or value % 1:
        got = "nothing" if value is None else shown(value)
        raise UserError(f"{what} must be a whole number from {least} to {most:,}, but is {got}.")
    return int(value)


def _image(written: Any, path: Path, find: Callable[[str], Path]) -> Path:
    """Older exports name it by its path on the artist's machine, and some do not name it."""
    written = written if isinstance(written, str) else ""
    name = written.replace("\\", "/").rpartition("/")[2]
    relative = not re.match(r"[/\\]|[A-Za-z]:", written)
    choices = (written if relative else "", name, f"{path.stem}.png")
    pictures = [it for it in dict.fromkeys(choices) if it.lower().endswith(".png")]
    for choice in pictures:
        image = None
        with contextlib.suppress(UserError):
            image = find(choice)
        if image:
            try:
                list(png_chunks(image))
            except FileError as error:
                raise UserError(f"{image.name}: {error.reason}") from None
            return image
    if name and not name.lower().endswith(".png"):
        raise UserError(f"Its image is {shown(name)}. Export that as a PNG file.")
    raise UserError(f"Its image is missing: put {shown(name or pictures[0])} beside it.")


def _frame(value: Any, n: int) -> tuple[Frame, tuple[int, int]]:
    """A frame, and the size of its canvas."""
    entry = _table(value)

    def numbers(key: str, names: str, *otherwise: int, least: int = 0) -> list[int]:
        if key not in entry and otherwise:
            return list(otherwise)
        box = _table(entry.get(key))
        return [
            _whole(box.get(it), f"'{key}.{it}' of frame {n}", PICTURE_LIMIT, least) for it in names
        ]

    if entry.get("rotated") is True:
        raise UserError(f"Frame {n} is rotated. Pack the sheet without rotation.")
    x, y, width, height = numbers("frame", "xywh")
    left, top, *trimmed = numbers(
        "spriteSourceSize", "xywh", 0, 0, width, height, least=-PICTURE_LIMIT
    )
    across, down = numbers("sourceSize", "wh", width, height)
    # Inner padding counts in the frame's size, and not in that of what it shows.
    left, top = left - (width - trimmed[0]) // 2, top - (height - trimmed[1]) // 2
    duration = entry.get("duration", 100)
    if type(duration) not in (int, float) or not 0 <= duration <= 100_000:
        raise UserError(f"The duration of frame {n} must be from 0 to 100,000 milliseconds.")
    return Frame(x, y, width, height, left, top, max(1, duration) / 1000), (across, down)


def _tags(listed: Any, count: int) -> dict[str, Tag]:
    if not isinstance(listed, list) or len(listed) > MOST_ANIMATIONS:
        raise UserError(f"'frameTags' must be an array of at most {MOST_ANIMATIONS} tags.")
    tags: dict[str, Tag] = {}
    for entry in map(_table, listed):
        name = entry.get("name")
        if not isinstance(name, str) or len(name) > LONGEST_NAME:
            raise UserError(f"Each tag needs a name of at most {LONGEST_NAME} characters.")
        of = f"the tag {shown(name)}"
        first = _whole(entry.get("from"), f"'from' of {of}", MOST_REPEATS)
        last = _whole(entry.get("to"), f"'to' of {of}", MOST_REPEATS, first)
        if last >= count:
            ends = f"The tag {shown(name)} ends at frame {last + 1}, but there are only {count}"
            raise UserError(
                f"{ends}: it counts frames that were left out of the export. {_LEFT_OUT}"
            )
        direction: Any = entry.get("direction") or "forward"
        if direction not in get_args(Direction):
            known = ", ".join(get_args(Direction))
            raise UserError(f"The direction of {of} is {shown(direction)}, and not one of {known}.")
        repeat = entry.get("repeat") or 0
        if isinstance(repeat, str) and re.fullmatch(r"[0-9]{1,9}", repeat):  # as Aseprite has it
            repeat = int(repeat)
        repeat = _whole(repeat, f"'repeat' of {of}", MOST_REPEATS)
        tags.setdefault(name.strip().lower(), Tag(first, last, direction, repeat))
    return tags


def _doubts(names: list[str], tags: dict[str, Tag]) -> list[str]:
    """What the frames' usual names, such as `bat (Wings) 3.aseprite`, give away."""
    found = [re.fullmatch(r"(.*) ([0-9]{1,5})\.ase(?:prite)?", it[-300:]) for it in names]
    parts = [(it[1], int(it[2])) for it in found if it]
    if len(parts) < len(names):
        return []
    if len({title for title, _ in parts if title.endswith(")")}) > 1:
        return ["Its layers are separate frames. Export it without Split Layers."]
    for place, (before, after) in enumerate(itertools.pairwise(parts), 1):
        skips = before[0] == after[0] and after[1] > before[1] + 1
        if skips and any(tag.last >= place for tag in tags.values()):
            gap = f"Frame {before[1] + 2} was left out of the export, and its tags may count it."
            return [f"{gap} {_LEFT_OUT}"]
    return []
