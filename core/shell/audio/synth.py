"""Turns recipes into stereo samples of even loudness."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from prismcade.core.content.sounds import BEATS_PER_BAR, RATE, Music, Sound, Tone, Track, read_notes
from prismcade.core.shell.audio.instruments import DRUMS, Samples, note

#: Root mean square levels at `volume = 1`. They are low, since the mixer adds voices up and clips.
EFFECT_LOUDNESS = 0.14
MUSIC_LOUDNESS = 0.08
#: No sample of one recipe is larger than this.
CEILING = 0.5

_EFFECT_ECHO = 0.11
#: Long arrays are worked in blocks: that needs little memory, and lets the game's thread run.
_BLOCK = 1 << 15


def render_sound(sound: Sound) -> Samples:
    """A sound's tones, mixed: an array of 2 channels by samples."""
    lines = [(tone, _tone(tone)) for tone in sound.tones.values()]
    length = max(
        len(line) + round((tone.delay + _repeats(tone.echo) * _EFFECT_ECHO) * RATE) + 1
        for tone, line in lines
    )
    mix = np.zeros((2, length), np.float32)
    for tone, line in lines:
        _place(mix, line, tone, tone.delay, _EFFECT_ECHO)
    # The ear judges a short sound by its loudest tenth of a second.
    window = RATE // 10
    energy = np.cumsum(np.pad(np.square(mix, dtype=np.float64).mean(axis=0), window))
    loudness = math.sqrt(float((energy[window:] - energy[:-window]).max()) / window)
    return _master(mix, loudness, EFFECT_LOUDNESS * sound.volume)


def render_music(music: Music) -> Samples:
    """One loop of a tune. What rings past its end is heard at its start, so there is no seam."""
    beat = 60 / music.tempo
    bar = beat * BEATS_PER_BAR
    mix = np.zeros((2, round(music.bars * bar * RATE)), np.float32)
    line = np.empty(mix.shape[1], np.float32)
    for track in music.tracks.values():
        line.fill(0)
        _track(line, track, music.bars, bar)
        # Three steps of a triplet feel are a beat; otherwise a dotted eighth fills the gaps.
        _place(mix, line, track, 0, beat * (2 / 3 if track.steps % 3 == 0 else 3 / 4))
    energy = sum(float(np.square(block).sum()) for block in _blocks(mix))
    return _master(mix, math.sqrt(energy / mix.size), MUSIC_LOUDNESS * music.volume)


def transpose(samples: Samples, semitones: float) -> Samples:
    """The same samples played faster or slower."""
    if not semitones or not samples.size:
        return samples
    known = np.arange(samples.shape[1])
    wanted = np.arange(0, samples.shape[1], 2 ** (semitones / 12))
    return np.array([np.interp(wanted, known, side) for side in samples], np.float32)


def to_pcm(samples: Samples) -> NDArray[np.int16]:
    """Interleaved 16-bit frames, as the mixer takes them."""
    pcm = np.empty(samples.shape[::-1], np.int16)
    for source, target in zip(_blocks(samples), _blocks(pcm.T), strict=True):
        target[:] = np.rint(np.clip(source, -1, 1) * 32767)
    return pcm


def _tone(tone: Tone) -> Samples:
    notes, steps = read_notes(tone.notes)
    step = tone.seconds / steps
    placed = []
    for start, held, hertz in notes:
        samples = note(tone, hertz, held * step)
        if start == notes[-1].start and tone.wave not in DRUMS:
            samples *= 1 - np.linspace(0, 1, len(samples), dtype=np.float32) ** 0.8
        placed.append((round(start * step * RATE), samples))
    line = np.zeros(max((at + len(samples) for at, samples in placed), default=1), np.float32)
    for at, samples in placed:
        _add(line, samples, at)
    return line


def _track(line: Samples, track: Track, bars: int, bar: float) -> None:
    notes, steps = read_notes(track.notes)
    plays = "".join(track.plays.split())
    step, end = bar / track.steps, bars * track.steps
    play = functools.lru_cache(maxsize=64)(functools.partial(note, track))
    for origin in range(0, end, steps):
        for start, held, hertz in notes:
            at = origin + start
            if at < end and plays[at // track.steps % len(plays)] == "x":
                _add(line, play(hertz, min(held, end - at) * step), round(at * step * RATE))


def _repeats(echo: float) -> int:
    """How many echoes can be heard."""
    return int(math.log(0.02) / math.log(echo)) if echo else 0


def _place(mix: Samples, line: Samples, voice: Tone | Track, start: float, gap: float) -> None:
    """Add a voice to the mix, with echoes that bounce from side to side."""
    for repeat in range(_repeats(voice.echo) + 1):
        angle = (1 + (0.6 * (-1) ** repeat if repeat else voice.pan)) * math.pi / 4
        at = round((start + repeat * gap) * RATE)
        for side, share in zip(mix, (math.cos(angle), math.sin(angle)), strict=True):
            _add(side, line, at, share * voice.echo**repeat)


def _add(loop: Samples, samples: Samples, at: int, gain: float = 1) -> None:
    """Add samples from an offset on, wrapping round at the end."""
    done = 0
    while done < len(samples):
        start = (at + done) % len(loop)
        count = min(len(samples) - done, len(loop) - start, _BLOCK)
        loop[start : start + count] += samples[done : done + count] * gain
        done += count


def _master(mix: Samples, loudness: float, wanted: float) -> Samples:
    """Bring a mix to a loudness, and round off the peaks that would pass the ceiling."""
    knee = CEILING / 2
    for block in _blocks(mix):
        block *= wanted / max(loudness, 1e-6)
        clean = np.clip(block, -knee, knee)
        block[:] = clean + np.tanh((block - clean) / knee) * knee
    return mix


def _blocks(array: NDArray[Any]) -> Iterator[NDArray[Any]]:
    for start in range(0, array.shape[1], _BLOCK):
        yield array[:, start : start + _BLOCK]
