"""Checks pictures, sounds and fonts by their bytes, without decoding them."""

from pathlib import Path

from prismcade.core.content.paths import FONTS
from prismcade.core.content.png import png_chunks
from prismcade.core.content.recordings import SUFFIXES, check_format
from prismcade.core.content.svg import read_svg


def check_media(path: Path) -> list[str]:
    """Raise FileError for a file that is not what its name says. Returns any warnings."""
    match path.suffix.lower():
        case ".svg":
            return read_svg(path).notes
        case ".png":
            list(png_chunks(path))
        case suffix if suffix in SUFFIXES:
            check_format(path)
        case suffix if suffix in FONTS:
            from prismcade.core.content.opentype import check_font, read_letters

            read_letters(check_font(path))
    return []
