"""Checks pictures and sounds by their bytes, without decoding them."""

from pathlib import Path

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
    return []
