"""Capitals and digits as neon tubes, for titles and figures."""

import unicodedata
from functools import lru_cache

from pygame import Surface

from prismcade.core.shell.paint.pixels import WHITE, Rgba, halo, ink, mix, vector

_O = "10 30 41 45 36 16 05 01 10"
_P = "06 00 30 41 42 33 03"
#: Strokes, parted by commas, through points `xy` of a grid that is 6 high.
_STROKES = {
    "A": "06 01 10 30 41 46,04 44",
    "B": "06 00 30 41 42 33 03,33 44 45 36 06",
    "C": "41 30 10 01 05 16 36 45",
    "D": "00 30 41 45 36 06 00",
    "E": "40 00 06 46,03 33",
    "F": "40 00 06,03 33",
    "G": "41 30 10 01 05 16 36 45 43 23",
    "H": "00 06,40 46,03 43",
    "I": "00 20,10 16,06 26",
    "J": "20 40 45 36 16 05",
    "K": "00 06,40 13 46,03 13",
    "L": "00 06 46",
    "M": "06 00 33 60 66",
    "N": "06 00 46 40",
    "O": _O,
    "P": _P,
    "Q": f"{_O},24 46",
    "R": f"{_P},23 46",
    "S": "41 30 10 01 02 13 33 44 45 36 16 05",
    "T": "00 40,20 26",
    "U": "00 05 16 36 45 40",
    "V": "00 02 26 42 40",
    "W": "00 06 33 66 60",
    "X": "00 46,40 06",
    "Y": "00 01 23 41 40,23 26",
    "Z": "00 40 06 46",
    "0": _O,
    "1": "11 20 26,06 46",
    "2": "01 10 30 41 42 33 13 04 06 46",
    "3": "01 10 30 41 42 33 23,33 44 45 36 16 05",
    "4": "36 30 04 44",
    "5": "40 00 03 33 44 45 36 16 05",
    "6": "30 10 01 05 16 36 45 44 33 03",
    "7": "00 40 41 16",
    "8": "13 02 01 10 30 41 42 33 13 04 05 16 36 45 44 33",
    "9": "16 36 45 41 30 10 01 02 13 43",
    ".": "06",
    ",": "15 07",
    ":": "02,05",
    "!": "00 04,06",
    "?": "01 10 30 41 42 23 24,26",
    "'": "00 01",
    "’": "00 01",
    "-": "03 33",
    "+": "03 43,21 25",
    "×": "02 35,32 05",
    "/": "06 30",
    "%": "06 40,01,45",
    "(": "10 01 05 16",
    ")": "00 11 15 06",
    " ": "",
    "\u00a0": "",
    "\u202f": "",
    "¡": "01,03 07",
    "¿": "21,23 24 05 06 17 37 46",
    ";": "12,15 07",
    "·": "03",
    "…": "06,26,46",
    "–": "03 43",
    "—": "03 63",
    '"': "00 01,20 21",
    "“": "00 01,20 21",
    "”": "00 01,20 21",
    "„": "06 07,26 27",
    "«": "12 03 14,32 23 34",
    "»": "02 13 04,22 33 24",
    "&": "56 12 11 20 31 32 04 05 16 36 54",
    "Æ": "06 01 10 70,40 46 76,03 63",
    "Œ": "70 10 01 05 16 76,40 46,43 63",
    "Ø": f"{_O},06 40",
    "Ł": "10 16 56,04 32",
    "Đ": "10 40 51 55 46 16 10,03 33",
    "Б": "40 00 06 36 45 44 33 03",
    "Г": "40 00 06",
    "Д": "07 06 66 67,56 50 30 21 24 16",
    "Ж": "00 23 06,30 36,60 43 66,23 43",
    "И": "00 06 40 46",
    "Л": "06 15 11 20 40 46",
    "П": "06 00 40 46",
    "\u0423": "00 02 13 43,40 45 36 16",
    "Ф": "30 36,11 51 62 64 55 15 04 02 11",
    "Ц": "00 06 56 57,40 46",
    "Ч": "00 02 13 43,40 46",
    "Ш": "00 06 66 60,30 36",
    "Щ": "00 06 76 77,30 36,60 66",
    "Ъ": "00 10 16 46 55 53 42 12",
    "Ы": "00 06 26 35 33 22 02,50 56",
    "\u042c": "00 06 36 45 43 32 02",
    "Э": "01 10 30 41 45 36 16 05,13 43",
    "Ю": "00 06,03 23,30 50 61 65 56 36 25 21 30",
    "Я": "46 40 10 01 02 13 43,23 06",
    "Є": "41 30 10 01 05 16 36 45,03 33",
}
#: The Cyrillic capitals that look like a Latin one, or a digit.
_STROKES |= {
    letter: _STROKES[like]
    for letter, like in zip("АВЕЗКМНОРСТХІЈЅ", "ABE3KMHOPCTXIJS", strict=True)  # noqa: RUF001
}
_Stroke = list[tuple[float, float]]
#: The strokes of combining marks, from the middle of a letter's top.
_MARKS: dict[str, list[_Stroke]] = {
    "\u0300": [[(-0.7, -2.4), (0.5, -1.5)]],
    "\u0301": [[(-0.5, -1.5), (0.7, -2.4)]],
    "\u0302": [[(-1.2, -1.5), (0, -2.5), (1.2, -1.5)]],
    "\u0303": [[(-1.5, -1.6), (-0.6, -2.3), (0.6, -1.6), (1.5, -2.3)]],
    "\u0304": [[(-1.2, -1.6), (1.2, -1.6)]],
    "\u0306": [[(-1.2, -2.3), (-0.6, -1.6), (0.6, -1.6), (1.2, -2.3)]],
    "\u0307": [[(0, -1.5)]],
    "\u0308": [[(-1, -1.5)], [(1, -1.5)]],
    "\u030a": [[(0, -1), (-0.8, -1.8), (0, -2.6), (0.8, -1.8), (0, -1)]],
    "\u030b": [[(-1.1, -1.5), (-0.4, -2.4)], [(0.7, -1.5), (1.4, -2.4)]],
    "\u030c": [[(-1.2, -2.5), (0, -1.5), (1.2, -2.5)]],
    "\u0326": [[(0.2, 7.4), (-0.3, 8.3)]],
    "\u0327": [[(0, 6), (0, 6.9), (0.7, 7.6), (-0.5, 8.3)]],
    "\u0328": [[(1.8, 6), (1, 7.3), (2, 7.9)]],
}
#: Grid units, as shares of the text's size.
_ACROSS, _DOWN, _GAP = 0.118, 0.112, 1.9


@lru_cache(maxsize=1024)
def _glyph(letter: str) -> tuple[list[_Stroke], float] | None:
    """A letter's strokes and width. One with an accent is made from the plain one."""
    base, *marks = tuple(unicodedata.normalize("NFD", letter))
    if base not in _STROKES or len(marks) > 1 or not _MARKS.keys() >= set(marks):
        return None
    strokes = [
        [(float(it[0]), float(it[1])) for it in line.split()] for line in _STROKES[base].split(",")
    ]
    width = max((x for stroke in strokes for x, _ in stroke), default=1)
    strokes += [[(width / 2 + x, y) for x, y in it] for mark in marks for it in _MARKS[mark]]
    return strokes, width


def _glyphs(text: str) -> list[tuple[list[_Stroke], float]]:
    return [it for it in map(_glyph, unicodedata.normalize("NFC", text)) if it]


def can_letter(text: str) -> bool:
    return all(map(_glyph, set(unicodedata.normalize("NFC", text))))


@lru_cache(maxsize=256)
def lettered_width(text: str, size: float) -> float:
    return max(0, sum(width + _GAP for _, width in _glyphs(text)) - _GAP) * _ACROSS * size


def gap(size: float) -> float:
    """Between two letters."""
    return _GAP * _ACROSS * size


def letter(text: str, size: int, color: Rgba, glow: bool = True) -> Surface:
    """The text, centred on a surface with room for its glow. Without one it has a dark edge."""
    stroke = max(1.5, size * (0.1 if glow else 0.13))
    left = margin = size * 0.25
    top = margin if text.isascii() else size * 0.42
    path = []
    for strokes, across in _glyphs(text):
        for points in strokes:
            placed = [(left + x * _ACROSS * size, top + y * _DOWN * size) for x, y in points]
            if len(placed) == 1:
                placed.append((placed[0][0], placed[0][1] - stroke * 0.4))
            path += [f"{'L' if n else 'M'}{x:.2f} {y:.2f}" for n, (x, y) in enumerate(placed)]
        left += (across + _GAP) * _ACROSS * size
    tubes = [((0, 0, 0, 200), stroke * 2.1), (color, stroke)]
    if glow:
        tubes = [
            ((0, 0, 0, 130), stroke * 1.7),
            (color, stroke),
            (mix(color, WHITE, 0.75), stroke * 0.42),
        ]
    elements = "".join(f'<path d="{"".join(path)}" {ink(*tube)}/>' for tube in tubes)
    width, height = lettered_width(text, size) + 2 * margin, 6 * _DOWN * size + 2 * top
    surface = vector(round(width), round(height), elements)
    return halo(surface, max(2, size // 3), color, 1.2, 0.2) if glow else surface
