"""Capitals and digits as neon tubes, for titles and figures."""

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
}
_GLYPHS = {
    letter: [[(int(x), int(y)) for x, y in map(tuple, it.split())] for it in strokes.split(",")]
    for letter, strokes in _STROKES.items()
}
_WIDTHS = {
    letter: max((x for stroke in glyph for x, _ in stroke), default=1)
    for letter, glyph in _GLYPHS.items()
}
#: Grid units, as shares of the text's size.
_ACROSS, _DOWN, _GAP = 0.118, 0.112, 1.9


def can_letter(text: str) -> bool:
    return _GLYPHS.keys() >= set(text)


def lettered_width(text: str, size: float) -> float:
    return max(0, sum(map(_WIDTHS.__getitem__, text)) + _GAP * (len(text) - 1)) * _ACROSS * size


def gap(size: float) -> float:
    """Between two letters."""
    return _GAP * _ACROSS * size


def letter(text: str, size: int, color: Rgba, glow: bool = True) -> Surface:
    """The text, centred on a surface with room for its glow. Without one it has a dark edge."""
    stroke = max(1.5, size * (0.1 if glow else 0.13))
    left = margin = size * 0.25
    path = []
    for character in text:
        for points in _GLYPHS[character]:
            placed = [(left + x * _ACROSS * size, margin + y * _DOWN * size) for x, y in points]
            if len(placed) == 1:
                placed.append((placed[0][0], placed[0][1] - stroke * 0.4))
            path += [f"{'L' if n else 'M'}{x:.2f} {y:.2f}" for n, (x, y) in enumerate(placed)]
        left += (_WIDTHS[character] + _GAP) * _ACROSS * size
    tubes = [((0, 0, 0, 200), stroke * 2.1), (color, stroke)]
    if glow:
        tubes = [
            ((0, 0, 0, 130), stroke * 1.7),
            (color, stroke),
            (mix(color, WHITE, 0.75), stroke * 0.42),
        ]
    elements = "".join(f'<path d="{"".join(path)}" {ink(*tube)}/>' for tube in tubes)
    width, height = lettered_width(text, size) + 2 * margin, 6 * _DOWN * size + 2 * margin
    surface = vector(round(width), round(height), elements)
    return halo(surface, max(2, size // 3), color, 1.2, 0.2) if glow else surface
