"""Checks pictures and sounds by their bytes, without decoding them."""

import re
from pathlib import Path

from prismcade.core.content.files import FileError, read_bytes
from prismcade.core.content.png import png_chunks
from prismcade.core.content.svg import read_svg


def check_media(path: Path) -> list[str]:
    """Raise FileError for a file that is not what its name says. Returns any warnings."""
    match path.suffix.lower():
        case ".svg":
            return read_svg(path).notes
        case ".png":
            list(png_chunks(path))
        case ".wav" if not re.match(b"RIFF....WAVE", read_bytes(path, 12), re.DOTALL):
            raise FileError(path, "It is not a WAV file, whatever its name says.")
        case ".ogg" if read_bytes(path, 4) != b"OggS":
            raise FileError(path, "It is not an OGG file, whatever its name says.")
    return []
