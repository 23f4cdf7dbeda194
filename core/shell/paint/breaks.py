"""Where a line may be broken."""

import re

from prismcade.core.shell.paint.fonts import EAST_ASIAN

NO_BREAK_SPACES = "\u00a0\u2007\u202f"
SOFT_HYPHEN, ZERO_WIDTH_SPACE = "\u00ad", "\u200b"
# ruff: disable[RUF001]
_NEVER_FIRST = (
    "、。，．：；？！）］｝〉》」』】〕〗〙｡｣､・ー々ゝゞヽヾ〜～％"
    "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ\u3099\u309a"
    f"’”»…‥·—,.:;?!)\\]}}%\ufe00-\ufe0f{NO_BREAK_SPACES}"
)
_NEVER_LAST = f"（［｛〈《「『【〔〖〘｢￥＄＋‘“«(\\[{{$+×{NO_BREAK_SPACES}"
# ruff: enable[RUF001]
_PLACES = (
    f"(?<=[^ ])(?= )|(?<=[{SOFT_HYPHEN}{ZERO_WIDTH_SPACE}])"
    # After a hyphen inside a word, which is no minus sign and no command's flag.
    r"|(?<=\w\w[-\u2010\u2013\u2014])(?=[^\W\d]{2})"
)
#: Ranges of many letters take milliseconds to compile, so this waits until it is needed.
_ANY = (
    f"{_PLACES}|(?<=[^ {_NEVER_LAST}])(?![{_NEVER_FIRST}])"
    f"(?:(?<=[{EAST_ASIAN}])(?=.)|(?=[{EAST_ASIAN}]))"
)


def breaks(text: str) -> list[int]:
    """The lengths that the first line of a text may have. Korean is broken at its spaces."""
    places = _PLACES if max(text) < EAST_ASIAN[0] else _ANY
    return [it.start() for it in re.finditer(places, text)]
