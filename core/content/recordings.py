"""Reads recordings as the mixer does, and says why one will not play."""

import os
import re
import struct
from pathlib import Path
from typing import BinaryIO

from prismcade.core.content.decoder import Decoder
from prismcade.core.content.files import FileError
from prismcade.core.content.sounds import RATE, Music, Sound

LONGEST_SOUND_FILE = 30
LONGEST_MUSIC_FILE = 600
RECORDING_SECONDS = 20
"""The most that decoding one may take."""
SUFFIXES = (".wav", ".ogg", ".flac", ".mp3")

_FORMATS = {
    "WAV": rb"RIFF....WAVE",
    "OGG": rb"OggS",
    "FLAC": rb"fLaC",
    "MP3": rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]",
    "M4A": rb"....ftyp",
    "AAC": rb"\xff[\xf0\xf1\xf8\xf9]",
    "AIFF": rb"FORM....AIF",
    "WMA": rb"\x30\x26\xb2\x75",
    "WebM": rb"\x1a\x45\xdf\xa3",
    "MIDI": rb"MThd",
}
_WAV_HOLDS = {0x31: "GSM", 0x50: "MP2", 0x55: "MP3", 0xFF: "AAC", 0x161: "WMA", 0x2000: "AC-3"}
_LARGEST_OGG_PAGE = 65_307
_OPUS_RATE = 48_000
_MOST_CHUNKS = 1000


def check_format(path: Path) -> None:
    """Raise FileError for a file that is not what its name says."""
    try:
        with path.open("rb") as file:
            found = _format(file)
    except OSError as error:
        raise FileError(path, f"The file cannot be read: {error.strerror}.") from None
    if found != (named := path.suffix[1:].upper()):
        reason = (
            f"It is not {'an' if named[0] in 'OM' else 'a'} {named} file, whatever its name says."
        )
        if (suffix := f".{found.lower()}") in SUFFIXES:
            reason += f" It is {found}: end its name in {suffix}."
        elif found:
            reason += f" It is {found}, which cannot be played: convert it."
        raise FileError(path, reason)


def read_recording(recipe: Sound | Music, decoder: Decoder) -> bytes:
    """A recipe's file as 16-bit stereo samples at RATE. Raises FileError."""
    path = Path(recipe.file)
    longest = LONGEST_MUSIC_FILE if isinstance(recipe, Music) else LONGEST_SOUND_FILE
    check_format(path)
    try:
        with path.open("rb") as file:
            format, start = _format(file), file.tell()
            # A header may lie, but an honest one saves decoding, and tells more than the mixer.
            if format in ("WAV", "OGG"):
                measure = _wav_seconds if format == "WAV" else _ogg_seconds
                _check_length(path, measure(path, file), longest)
    except (struct.error, ValueError, ZeroDivisionError, OSError):
        raise FileError(path, "It is damaged or cut short.") from None
    samples = decoder.run(path, RECORDING_SECONDS, "sound", str(path), start, RATE)
    _check_length(path, len(samples) / 4 / RATE, longest)
    return samples


def _check_length(path: Path, seconds: float, longest: int) -> None:
    if seconds < 0.001:
        raise FileError(path, "It holds no sound.")
    # MP3 and ADPCM are padded to whole blocks, so one that was cut at the limit is a little over.
    if seconds >= longest + 0.1:
        raise FileError(path, f"It is {seconds:.1f} s long, and the most is {longest} s.")


def _format(file: BinaryIO) -> str:
    """Leaves the file where the sound begins: after any ID3 tags, and the zeros that pad them."""
    start = 0
    for _ in range(_MOST_CHUNKS):
        file.seek(start)
        head = file.read(4096)
        if head.startswith(b"ID3") and len(head) >= 10:
            size = sum((byte & 127) << 7 * (3 - at) for at, byte in enumerate(head[6:10]))
            start += 10 + size + 10 * bool(head[5] & 16)
        elif head.startswith(b"\0") and head[4:8] != b"ftyp":
            start += len(head) - len(head.lstrip(b"\0"))
        else:
            break
    file.seek(start)
    return next((name for name, mark in _FORMATS.items() if re.match(mark, head, re.DOTALL)), "")


def _wav_seconds(path: Path, file: BinaryIO) -> float:
    start, bits_a_second, block = file.tell() + 12, 0, 0
    size = file.seek(0, os.SEEK_END)
    for _ in range(_MOST_CHUNKS):
        file.seek(start)
        name, length = struct.unpack("<4sI", file.read(8))
        if name == b"fmt ":
            code, channels, rate, _, block, bits = struct.unpack("<HHIIHH", file.read(16))
            bits_a_second = channels * rate * bits
            if held := "64-bit samples" if bits == 64 else _WAV_HOLDS.get(code):
                reason = f"It is a WAV file that holds {held}, which cannot be played."
                raise FileError(path, f"{reason} Export it as 16-bit PCM.")
        elif name == b"data":
            length = min(length, size - file.tell())
            return float(length * 8 / bits_a_second * (length >= block))
        start += 8 + length + length % 2
    raise ValueError("it has no data")


def _ogg_seconds(path: Path, file: BinaryIO) -> float:
    head, rate = file.read(512), _OPUS_RATE
    if b"\x7fFLAC" in head:
        rate = int.from_bytes(head[head.index(b"fLaC") + 18 :][:3]) >> 4
    elif b"\x01vorbis" in head:
        (rate,) = struct.unpack_from("<I", head, head.index(b"\x01vorbis") + 12)
    elif b"OpusHead" not in head:
        raise FileError(path, "It is damaged, or holds none of Vorbis, Opus and FLAC.")
    file.seek(max(0, file.seek(0, os.SEEK_END) - _LARGEST_OGG_PAGE))
    tail = file.read()
    # The last page says how many samples there have been.
    page = tail[tail.rindex(b"OggS\0") :]
    samples, segments = struct.unpack_from("<6xq12xB", page)
    if len(page) < 27 + segments + sum(page[27 : 27 + segments]):
        raise ValueError("the last page is cut short")
    return float(samples / rate)
