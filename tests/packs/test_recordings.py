"""What will not play is found before play, with its cause."""

import contextlib
import struct
from pathlib import Path

import numpy as np
import pytest

from prismcade.core.content import recordings
from prismcade.core.content.decoder import Decoder
from prismcade.core.content.files import FileError
from prismcade.core.content.sounds import RATE, Sound

OGG = (Path(__file__).parents[1] / "audio" / "beep.ogg").read_bytes()
TAG = b"ID3\3\0\0\0\0\1\0" + bytes(128 + 7)


def wav(data, code=1, bits=16, rate=8000):
    form = struct.pack(
        "<4sIHHIIHH", b"fmt ", 16, code, 1, rate, rate * bits // 8, max(1, bits // 8), bits
    )
    body = b"WAVE" + form + b"data" + struct.pack("<I", len(data)) + data
    return b"RIFF" + struct.pack("<I", len(body)) + body


def mp3(seconds):
    """Silent frames of 1152 samples, at 32 kbit/s."""
    return (b"\xff\xfb\x10\xc0" + bytes(100)) * round(seconds * RATE / 1152)


def crc(data, polynomial, bits):
    value = 0
    for byte in data:
        value ^= byte << bits - 8
        for _ in range(8):
            value = (value << 1 ^ polynomial * (value >> bits - 1)) % 2**bits
    return value.to_bytes(bits // 8)


def flac(frames, rate=RATE, declared=None):
    """Frames of 4096 samples that each hold the value 1000."""
    facts = rate << 44 | 15 << 36 | (declared or frames * 4096)
    data = b"fLaC\x80\0\0\x22\x10\0\x10\0" + bytes(6) + facts.to_bytes(8) + bytes(16)
    for number in range(frames):
        head = b"\xff\xf8\xc0\x08" + chr(number).encode()
        frame = head + crc(head, 7, 8) + b"\0" + (1000).to_bytes(2)
        data += frame + crc(frame, 0x8005, 16)
    return data


@pytest.fixture(scope="module")
def decoder():
    with contextlib.closing(Decoder()) as decoder:
        yield decoder


@pytest.fixture
def read(decoder, tmp_path):
    def read(name, data):
        (tmp_path / name).write_bytes(data)
        samples = recordings.read_recording(Sound(file=str(tmp_path / name)), decoder)
        return np.frombuffer(samples, np.int16)

    return read


def brief(value):
    return value if isinstance(value, str) else ""


@pytest.mark.parametrize(
    ("name", "data", "seconds", "level"),
    [
        ("a.wav", wav(struct.pack("<f", 0.5) * 8000, 3, 32), 1, 16384),
        ("a.flac", flac(20), 1.86, 1000),
        ("tagged.FLAC", TAG + flac(20), 1.86, 1000),
        ("a.mp3", mp3(2), 2, 0),
        ("tagged.mp3", TAG + mp3(2), 2, 0),
    ],
    ids=brief,
)
def test_each_format_is_read(read, name, data, seconds, level):
    samples = read(name, data)
    assert len(samples) / 2 / RATE == pytest.approx(seconds, abs=0.08)
    assert np.median(samples) == pytest.approx(level, rel=0.01)


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.wav", wav(bytes(8000), 3, 64), "holds 64-bit samples"),
        ("a.wav", wav(mp3(1), 0x55, 0), "holds MP3"),
        ("a.wav", wav(bytes(8000), 0x1234), "The decoder says: "),
        ("a.wav", wav(bytes(3040), bits=8, rate=100), "30.4 s long, and the most is 30 s"),
        ("a.wav", mp3(1), "It is MP3: end its name in .mp3"),
        ("a.mp3", b"\0\0\0\x20ftypM4A ", "It is M4A, which cannot be played"),
        ("a.mp3", mp3(31), "the most is 30 s"),
        ("a.ogg", OGG[:-9], "cut short"),
        ("a.flac", flac(400, declared=4096), "37.2 s long"),
        ("a.flac", flac(0), ""),
        ("days.flac", flac(100, rate=1), ""),
    ],
    ids=brief,
)
def test_what_will_not_play_is_refused_with_its_cause(read, name, data, words):
    with pytest.raises(FileError) as refusal:
        read(name, data)
    assert words in refusal.value.reason
    assert len(read("fine.ogg", OGG))


def test_install_warns_of_it_and_the_check_fails(ok, cli, files, zipped):
    content = '[sound.a]\nfile = "a.wav"\n[music.b]\nfile = "b.mp3"\n[sound.c]\nfile = "c.flac"'
    sounds = {"a.wav": wav(bytes(8000), 3, 64), "b.mp3": mp3(31), "c.flac": flac(5)}
    path = zipped(files(content=content) | sounds)
    (warning,) = ok("mod", "install", path).err.splitlines()
    (error,) = cli("mod", "check", path, "--json").json["errors"]
    assert error["message"].startswith("frost:a will not play. It is a WAV file that holds 64-bit")
    assert error["message"] in warning
