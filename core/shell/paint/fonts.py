"""Which face draws each letter: the chosen font, the stock one, those of packs, then the system's.

A process has one choice at a time, as it has one window.
"""

import functools
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from prismcade.core import language
from prismcade.core.shell.paint.faces import SIGNS, ContentFace, Face, stock
from prismcade.core.sim.model.definitions import Content, Font, font_of

MOST_FONTS = 16
"""How many fonts of packs and games are asked for a letter."""
NO_FONT = "No font has the letter"
"""How the message begins that `missing` gives."""
#: Patterns with so many letters take milliseconds to compile, so that waits until they are used.
_KANA = "[\u3041-\u30fa\u31f0-\u31ff\uff66-\uff9d]"  # untranslated
_HANGUL = "[\u1100-\u11ff\u3131-\u318e\uac00-\ud7ff]"  # untranslated
EAST_ASIAN = (  # untranslated
    "\u2e80-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"
)
_HAN = f"[{EAST_ASIAN}]"
#: They only choose between the forms of a letter, and a font that lacks them would draw a box.
_SELECTORS = "[\ufe00-\ufe0f\U000e0100-\U000e01ef]"


class Fonts(NamedTuple):
    """All that the look of a text depends on."""

    chosen: ContentFace | None = None
    titles: bool = False
    """Whether the chosen font takes the place of the neon lettering too."""
    others: tuple[ContentFace, ...] = ()
    language: str = ""


_current = Fonts()
_pieces: tuple[Mapping[str, Content], str, Fonts] = ({}, "", _current)
_face = functools.lru_cache(maxsize=2 * MOST_FONTS)(ContentFace)


def current() -> Fonts:
    return _current


def face_of(font: Font) -> ContentFace:
    try:
        version = hash(((status := Path(font.file).stat()).st_mtime_ns, status.st_size))
    except OSError:
        version = 0
    return _face(Path(font.file), font.scale, version or 1)


def use(content: Mapping[str, Content], mode: str, report: Callable[[str], object]) -> None:
    """Draw in the fonts of this content and mode from now on. Those that have failed are left out,
    and reported."""
    global _current, _pieces
    if content is not _pieces[0] or mode != _pieces[1]:
        fonts = [it for it in content.values() if isinstance(it, Font)]
        named = content.get(font_of(content.get(mode)))
        font = (
            named
            if isinstance(named, Font)
            else next((it for it in fonts[::-1] if it.default), None)
        )
        others = tuple(face_of(it) for it in fonts[:MOST_FONTS])
        first = Fonts(face_of(font), font.titles) if font else Fonts()
        _pieces = content, mode, first._replace(others=others)
    chosen, titles, others, _ = _pieces[2]
    usable = Fonts(chosen, titles) if chosen and chosen.letters and chosen.works() else Fonts()
    for face in (chosen, *others):
        if face and face.problem:
            report(f"The font {face.header.path.name} cannot be drawn. {face.problem}")
    others = tuple(it for it in others if not it.problem)
    _current = usable._replace(others=others, language=language.current().code)


@functools.lru_cache(maxsize=1024)
def runs(fonts: Fonts, text: str) -> tuple[tuple[Face | None, str], ...]:
    """A line in the parts that one face draws each. Letters that no face has go with None."""
    if text.isascii() and not fonts.chosen:
        return ((stock(), text),)
    text = unicodedata.normalize("NFC", re.sub(_SELECTORS, "", text))
    first, letters = (fonts.chosen or stock(), stock(), SIGNS), set(text)
    faces = {it: face for face in first[::-1] for it in letters if face.has(it)}
    if lacking := {it for it in letters - faces.keys() if not it.isspace()}:
        faces |= _share(lacking, _fallbacks(fonts, _region(text, fonts.language)))
    parts: list[tuple[Face | None, str]] = []
    for at, letter in enumerate(text):
        face, last = faces.get(letter), parts[-1][0] if parts else None
        if letter.isspace() and not face:
            face, letter = stock(), " "
        # A mark stays on its letter, and a space between two words of one face joins them.
        joins = unicodedata.combining(letter) or (
            letter == " " and faces.get(text[at + 1 : at + 2]) is last
        )
        if joins and last and last.has(letter):
            face = last
        if parts and face is last:
            parts[-1] = face, parts[-1][1] + letter
        else:
            parts.append((face, letter))
    return tuple(parts)


def _fallbacks(fonts: Fonts, region: str) -> Iterator[Face]:
    yield from fonts.others
    from prismcade.core.shell.paint.system_fonts import system

    yield from system().faces(region)


def _share(letters: set[str], candidates: Iterable[Face]) -> dict[str, Face]:
    """Give each letter to the first face that has it, unless one is met that has them all."""
    faces: dict[str, Face] = {}
    for face in candidates:
        found = dict.fromkeys(filter(face.has, letters), face)
        if found.keys() - faces.keys() and face.works():
            faces = found if len(found) == len(letters) else found | faces
            if len(faces) == len(letters):
                break
    return faces


def _region(text: str, code: str) -> str:
    """Whose way of writing Chinese characters fits a line; nobody's, if it has none."""
    if re.search(_KANA, text):
        return "ja"
    if re.search(_HANGUL, text):
        return "ko"
    if not re.search(_HAN, text):
        return ""
    if code[:2] in ("ja", "ko"):
        return code[:2]
    if code in ("zh_HK", "zh_MO"):
        return "zh_HK"
    return "zh_TW" if code == "zh_TW" else "zh_CN"


def missing(fonts: Fonts, text: str) -> str:
    """What to tell the player, if no font has some letter of a line."""
    letter = next((part[0] for face, part in runs(fonts, text) if not face), "")
    if not letter:
        return ""
    advice = _advice(letter)
    # Where it is the language's own script that no font has, only the English can be read.
    shown = language.translate(advice).replace(letter, "")
    return advice if all(face for face, _ in runs(fonts, shown)) else language.Verbatim(advice)


def _advice(letter: str) -> str:
    name = f"U+{ord(letter):04X}"
    if not _region(letter, ""):
        name += f" {unicodedata.name(letter, '')}"
        return (
            f"No font has the letter {letter} ({name}). Install one that does, such as a Noto font."
        )
    font = "Noto Sans CJK (fonts-noto-cjk)" if sys.platform == "linux" else "Noto Sans CJK"
    return f"No font has the letter {letter} ({name}). Install one that does, such as {font}."
