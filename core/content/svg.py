"""Rewrites a stranger's SVG so that it stands alone: no entities, and no links to other files."""

import base64
import binascii
import re
from collections import Counter
from html import escape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes
from xml.parsers import expat

from prismcade.core.content.files import MB, FileError, decode, read_text, size_text

SVG_LIMIT = 16 * MB
MOST_ELEMENTS = 100_000
MOST_LEVELS = 200
MOST_ENTITIES = 1000
MOST_EMBEDDINGS = 3

_NAMESPACE = "http://www.w3.org/2000/svg"
_BITMAPS = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp"}
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)([^\s&;#]++);")
_PIXELS_PER = {"in": 96, "cm": 37.8, "mm": 3.78, "pt": 4 / 3, "pc": 16, "px": 1, "": 1}
_NOTES = {
    "text": "has <text>, which is drawn in the game's font. To keep its own, convert it to paths.",
    "flowRoot": "has flowed text, which is not drawn. Convert it to paths.",
    "foreignObject": "has a <foreignObject>, which is not drawn. Convert it to paths.",
    "link": "links to another file, which is not drawn. Embed the image in it.",
    "embedded": "embeds an image that is not PNG, JPEG, GIF, WebP or SVG, which is not drawn.",
}


class Svg(NamedTuple):
    text: str
    notes: list[str]
    """How it will look different from what its author saw."""


def read_svg(path: Path) -> Svg:
    """Raises FileError."""
    rewriter = _Rewriter(path)
    text = rewriter.rewrite(read_text(path, SVG_LIMIT), 0, 0)
    notes = [f"{path.name} {note}" for name, note in _NOTES.items() if name in rewriter.met]
    return Svg(text, notes)


class _Rewriter:
    """One file, with the SVG that it embeds, under one set of limits."""

    def __init__(self, path: Path) -> None:
        self.met: set[str] = set()
        self._path = path
        self._elements = self._expanded = 0

    def _refuse(self, reason: str) -> FileError:
        return FileError(self._path, reason)

    def rewrite(self, text: str, level: int, embedding: int) -> str:
        parts: list[str] = []
        #: For each open element: its name, or nothing if it is left out with all that is in it.
        names: list[str] = []
        prefixes = {"", "svg"}

        def start(name: str, attributes: dict[str, str]) -> None:
            self._count(level + len(names) + 1)
            if not names:
                prefixes.update(key[6:] for key, it in attributes.items() if it == _NAMESPACE)
            prefix, _, name = name.rpartition(":")
            if not names and name != "svg":
                raise self._refuse("It is not an SVG file, whatever its name says.")
            if names and not (names[-1] and prefix in prefixes):
                names.append("")
                return
            # Illustrator wraps its private data in one that no viewer is meant to draw.
            if name in _NOTES and "requiredExtensions" not in attributes:
                self.met.add(name)
            kept = self._kept(name, attributes, level + len(names), embedding)
            if not names:
                kept |= {"xmlns": _NAMESPACE} | ({} if embedding else _frame(kept))
            names.append(name)
            written = "".join(f' {key}="{escape(value)}"' for key, value in kept.items())
            parts.append(f"<{name}{written}>")

        def end(_: str) -> None:
            if name := names.pop():
                parts.append(f"</{name}>")

        def characters(data: str) -> None:
            if names[-1]:
                parts.append(escape(data, quote=False))

        parser = expat.ParserCreate("utf-8")
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = characters
        self._limit_entities(parser, text)
        try:
            parser.Parse(text.lstrip(), True)
        except expat.ExpatError as error:
            raise self._refuse(f"It is not valid SVG: {error}.") from None
        return "".join(parts)

    def _count(self, level: int) -> None:
        self._elements += 1
        if self._elements > MOST_ELEMENTS:
            raise self._refuse(f"It has over the limit of {MOST_ELEMENTS:,} elements.")
        if level > MOST_LEVELS:
            raise self._refuse(f"Its elements are nested over the limit of {MOST_LEVELS} levels.")

    def _limit_entities(self, parser: expat.XMLParserType, text: str) -> None:
        """Illustrator names its namespaces and styles by entities, so they cannot be banned."""
        uses = Counter(_ENTITY.findall(text) if "<!ENTITY" in text else ())
        declared = 0

        def declare(*_: object) -> None:
            nonlocal declared
            declared += 1
            if declared > MOST_ENTITIES:
                raise self._refuse(f"It has over the limit of {MOST_ENTITIES:,} declarations.")

        def entity(name: str, _is_parameter: bool, value: str | None, *_: object) -> None:
            declare()
            if _ENTITY.search(value or ""):
                raise self._refuse("Its entities hold other entities, which is not allowed.")
            self._expanded += uses[name] * len(value or "")
            if self._expanded > SVG_LIMIT:
                raise self._refuse(f"Its entities come to over {size_text(SVG_LIMIT)}.")

        parser.EntityDeclHandler, parser.AttlistDeclHandler = entity, declare

    def _kept(
        self, element: str, attributes: dict[str, str], level: int, embedding: int
    ) -> dict[str, str]:
        kept = {
            key: value
            for key, value in attributes.items()
            if key == "xml:space" or (":" not in key and key not in ("xmlns", "href"))
        }
        links = (value for key, value in attributes.items() if key.endswith(":href"))
        link = (attributes.get("href") or next(links, "")).strip()
        is_image = element in ("image", "feImage")
        # resvg takes whatever an image names for a path, also an id that it cannot find.
        if link.startswith("#") and not (is_image and re.search(r"[/\\:]", link)):
            kept["href"] = link
        elif is_image and link[:5].lower() == "data:":
            if embedded := self._embed(link, level, embedding):
                kept["href"] = embedded
            else:
                self.met.add("embedded")
        elif link and (is_image or element == "use"):
            self.met.add("link")
        return kept

    def _embed(self, link: str, level: int, embedding: int) -> str:
        """A data URI, labelled by what it holds: resvg would unpack any SVG in it unchecked."""
        head, _, body = link.partition(",")
        data = unquote_to_bytes(body)
        if head.lower().endswith("base64"):
            try:
                data = base64.b64decode(data + b"==")
            except binascii.Error:
                return ""
        format = next((name for mark, name in _BITMAPS.items() if data.startswith(mark)), "")
        if not format:
            if b"<svg" not in data:
                return ""
            if embedding >= MOST_EMBEDDINGS:
                raise self._refuse(f"It embeds SVG in SVG over {MOST_EMBEDDINGS} times.")
            text = self.rewrite(decode(data, self._path), level, embedding + 1)
            format, data = "svg+xml", text.encode()
        return f"data:image/{format};base64,{base64.b64encode(data).decode()}"


def _frame(root: dict[str, str]) -> dict[str, str]:
    """A large size of the same proportions, since resvg rounds a size to whole pixels."""
    width, height = (_pixels(root.get(key, "")) for key in ("width", "height"))
    box = root.get("viewBox", f"0 0 {width} {height}")
    corners = box.replace(",", " ").split()
    if not (width and height) and len(corners) == 4:
        width, height = map(_pixels, corners[2:])
    if not (width and height):
        return {}
    fit = 4096 / max(width, height)
    return {"viewBox": box, "width": f"{width * fit}", "height": f"{height * fit}"}


def _pixels(length: str) -> float:
    found = re.fullmatch(r"\+?((?:\d++\.?|\.\d)\d*+(?:[eE][+-]?\d++)?)\s*([a-z]*)", length.strip())
    return float(found[1]) * _PIXELS_PER.get(found[2], 0) if found else 0
