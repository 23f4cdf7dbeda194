"""The kinds `sound` and `music`: recipes for the synthesiser, or recordings."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple

import attrs

from prismcade.core.sim.model.definitions import Content
from prismcade.core.sim.model.values import Asset, Range, Share

RATE = 44_100
"""Samples a second, of everything that is played."""
BEATS_PER_BAR = 4
#: A recipe is made in memory, so a few lines must not be able to ask for hours of it.
LONGEST_MUSIC = 240
MOST_PARTS = 16
MOST_STEPS = 4096
MOST_STEPS_OF_A_TONE = 64
LARGEST_CHORD = 6

Wave = Literal[
    "sine", "triangle", "square", "pulse", "saw", "bell", "noise", "kick", "snare", "hat"
]
Moment = Annotated[float, Range(0, 10)]

_PITCH = re.compile(r"([A-Ga-g])([#b]?)([0-8])")
_SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11, "#": 1, "": 0}


class Note(NamedTuple):
    """A note or chord, placed in steps."""

    start: int
    steps: int
    hertz: tuple[float, ...]


def read_notes(text: str) -> tuple[list[Note], int]:
    """The notes that a `notes` key spells, and its length in steps."""
    words = text.replace("|", " ").split()
    if not 0 < len(words) <= MOST_STEPS:
        raise ValueError(f"notes must have 1 to {MOST_STEPS} steps, not {len(words)}")
    notes: list[Note] = []
    for step, word in enumerate(words):
        if word == "-":
            if notes and notes[-1].start + notes[-1].steps == step:
                notes[-1] = notes[-1]._replace(steps=notes[-1].steps + 1)
        elif word != ".":
            notes.append(Note(step, 1, _chord(word)))
    return notes, len(words)


@functools.lru_cache(maxsize=512)
def _chord(word: str) -> tuple[float, ...]:
    if len(names := word.split("+")) > LARGEST_CHORD:
        raise ValueError(f"notes has a chord of more than {LARGEST_CHORD} notes")
    return tuple(_hertz(name, word) for name in names)


def _hertz(name: str, word: str) -> float:
    match = _PITCH.fullmatch("A4" if name == "x" else name)
    if not match:
        raise ValueError(
            f"notes has {word[:40]!r}: expected a note such as C4, F#3 or Bb5, a chord such as "
            "C4+E4, 'x' for a drum, '-' to hold or '.' to rest, with spaces between"
        )
    letter, sign, octave = match.groups()
    semitone = _SEMITONES[letter.lower()] + (-1 if sign == "b" else _SEMITONES[sign])
    return float(440 * 2 ** (int(octave) - 4 + (semitone - 9) / 12))


def _playable(_owner: object, _key: object, text: str) -> None:
    read_notes(text)


def _arrangement(_owner: object, _key: object, text: str) -> None:
    if not re.fullmatch(r"[x.]+", "".join(text.split())):
        raise ValueError("plays must be a row of 'x' (plays) and '.' (silent), one for each bar")


def _check_source(file: str, key: str, parts: int) -> None:
    if not file and not parts:
        raise ValueError(f"expected a `file` or at least one table in `{key}`")
    if parts > MOST_PARTS:
        raise ValueError(f"{key} may have at most {MOST_PARTS} tables, not {parts}")


@attrs.frozen(kw_only=True)
class Voice:
    """An instrument and what it plays."""

    wave: Wave = "square"
    """`noise` is brighter on higher notes. `kick`, `snare` and `hat` are drums."""
    notes: str = attrs.field(default="x", validator=_playable)
    """Steps with spaces between: a note (`C4`, `F#3`, `Bb5`), a chord (`C4+E4+G4`), `x` for A4 or
    a drum's usual pitch, `-` to hold and `.` to rest. `|` is only for the eye."""
    volume: Annotated[float, Range(0, 4)] = 1
    """Against the other tones or tracks."""
    attack: Moment = 0.003
    """The seconds that a note takes to swell."""
    decay: Moment = 0
    """The seconds in which a note dies away; at 0 it holds."""
    slide: Annotated[float, Range(-72, 72)] = 0
    """The semitones that each note glides up or down."""
    vibrato: Annotated[float, Range(0, 24)] = 0
    """How far the pitch wavers, in semitones."""
    detune: Share = 0
    """Thickens the sound with two copies, this many semitones sharp and flat."""
    cutoff: Annotated[float, Range(20, 20_000)] = 6000
    """The frequency above which it is muffled, in hertz."""
    echo: Annotated[float, Range(0, 0.8)] = 0
    """How loud each echo is, against the one before."""
    pan: Annotated[float, Range(-1, 1)] = 0
    """From left to right."""


@attrs.frozen(kw_only=True)
class Tone(Voice):
    """One layer of a sound."""

    seconds: Annotated[float, Range(0.01, 10)] = 0.15
    """Its length, which its steps share equally. The last note fades out."""
    delay: Moment = 0
    """When it starts."""

    def __attrs_post_init__(self) -> None:
        if (steps := read_notes(self.notes)[1]) > MOST_STEPS_OF_A_TONE:
            raise ValueError(f"a tone has at most {MOST_STEPS_OF_A_TONE} steps, not {steps}")


@attrs.frozen(kw_only=True)
class Track(Voice):
    """One part of a tune. Its notes repeat until the tune ends."""

    steps: Annotated[int, Range(1, 32)] = 8
    """How many steps make a bar."""
    plays: str = attrs.field(default="x", validator=_arrangement)
    """The bars in which it is heard: `x` plays and `.` is silent. The row repeats."""


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Sound(Content):
    """A sound effect."""

    file: Annotated[str, Asset("sound")] = ""
    """A WAV, OGG, FLAC or MP3 file, played in place of `tones`."""
    tones: Mapping[str, Tone] = attrs.field(factory=dict)
    """The recipe: layers that sound together, under names of your choice."""
    volume: Annotated[float, Range(0, 2)] = 1
    """Every recipe is first brought to the same loudness; a file is taken as it is."""
    vary: Annotated[float, Range(0, 12)] = 0
    """The semitones by which its pitch may differ each time, so that it does not tire the ear."""
    gap: Moment = 0.05
    """It does not start again sooner than this many seconds."""

    def __attrs_post_init__(self) -> None:
        _check_source(self.file, "tones", len(self.tones))


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Music(Content):
    """A tune that loops."""

    file: Annotated[str, Asset("sound")] = ""
    """A WAV, OGG, FLAC or MP3 file, played in place of `tracks`."""
    tracks: Mapping[str, Track] = attrs.field(factory=dict)
    """The recipe: parts that sound together, under names of your choice."""
    tempo: Annotated[float, Range(30, 300)] = 120
    """Beats a minute, four to a bar."""
    bars: Annotated[int, Range(1, 256)] = 8
    """The length of the loop."""
    volume: Annotated[float, Range(0, 2)] = 1
    """Every recipe is first brought to the same loudness; a file is taken as it is."""

    def __attrs_post_init__(self) -> None:
        _check_source(self.file, "tracks", len(self.tracks))
        seconds = self.bars * BEATS_PER_BAR * 60 / self.tempo
        if seconds > LONGEST_MUSIC:
            raise ValueError(
                f"bars and tempo make {seconds:.0f} s of music; the most is {LONGEST_MUSIC} s"
            )
