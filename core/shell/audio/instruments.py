"""One note of one voice, as samples. Nothing here needs a sound device."""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.typing import NDArray

from prismcade.core.content.sounds import RATE, Voice

Samples = NDArray[np.float32]
_Curve = NDArray[np.float64]

#: Every note ends in a ramp of this many seconds, since a sudden stop is heard as a click.
RELEASE = 0.02
_SHORTEST = 0.001
_VIBRATO_HERTZ = 6
_CYCLE = 2048
_NOISE = 1 << 16
_A4 = 440
#: Seconds in which each drum dies away, unless its recipe says otherwise.
DRUMS = {"kick": 0.3, "snare": 0.22, "hat": 0.07}


def note(voice: Voice, hertz: tuple[float, ...], seconds: float) -> Samples:
    """A note or chord that is held for `seconds`, and then released."""
    decay = voice.decay or DRUMS.get(voice.wave, 0)
    if decay:
        # A drum rings on past its step.
        seconds = decay if voice.wave in DRUMS else min(seconds, decay)
    time = np.arange(round((seconds + RELEASE) * RATE), dtype=np.float64) / RATE
    bend = voice.slide * time / time[-1] + voice.vibrato * np.sin(2 * np.pi * _VIBRATO_HERTZ * time)
    # How far a wave of 1 Hz has turned: every pitch of the chord is a multiple of it.
    turns = np.cumsum(np.exp2(bend / 12)) / RATE
    highest = 2 ** (float(bend.max()) / 12)

    copies = [(0.0, 1.0)]
    if voice.detune:
        copies = [(0.0, 0.8), (-voice.detune, 0.45), (voice.detune, 0.45)]
    wave = np.zeros_like(time)
    for root in hertz:
        for semitones, share in copies:
            pitch = root * 2 ** (semitones / 12)
            wave += share * _oscillate(voice, pitch, pitch * highest, turns, time)

    wave *= np.minimum(time / max(voice.attack, _SHORTEST), 1)
    wave *= np.minimum((time[-1] - time) / RELEASE, 1)
    if decay:
        wave *= np.exp(-4 * time / max(decay, _SHORTEST))
    wave *= voice.volume / len(hertz) ** 0.5
    return wave.astype(np.float32)


def _oscillate(voice: Voice, pitch: float, highest: float, turns: _Curve, time: _Curve) -> _Curve:
    phase = 2 * np.pi * pitch * turns
    tuning = pitch / _A4
    wave: _Curve
    match voice.wave:
        case "kick":
            drop = 2.6 * (1 - np.exp(-time / 0.022))
            wave = np.tanh(1.6 * np.sin(2 * np.pi * tuning * (50 * turns + drop)))
        case "snare":
            skin = np.sin(phase * 185 / _A4) * np.exp(-time / 0.04)
            wave = skin + 1.7 * _read(_noise(900, voice.cutoff), turns * RATE * tuning)
        case "hat":
            wave = 2.2 * _read(_noise(6500, 2 * voice.cutoff), turns * RATE * tuning)
        case "noise":
            # Noise is read slower for a lower note, so it slides like any other wave.
            wave = _read(_noise(60, voice.cutoff / 3), turns * RATE * tuning / 2)
        case "bell":
            # Frequency modulation that dies away gives the strike of a mallet on metal.
            clang = 1.6 * min(1, voice.cutoff / (5 * highest)) * np.exp(-time * 7)
            wave = np.sin(phase + clang * np.sin(4 * phase)) * (highest < RATE / 2)
        case _:
            wave = _read(_cycle(voice.wave, highest, voice.cutoff), pitch * turns * _CYCLE)
    return wave


def _cycle(wave: str, pitch: float, cutoff: float) -> _Curve:
    """One period, built from only the harmonics that the sample rate can carry."""
    harmonic = np.arange(1, _CYCLE // 2, dtype=np.float64)
    spectrum = {
        "sine": -1j * (harmonic == 1),
        "triangle": 0.9 * (harmonic % 2) / harmonic**2,
        "square": -0.9j * (harmonic % 2) / harmonic,
        "pulse": np.sin(np.pi * harmonic / 4) / harmonic,
        "saw": -0.75j / harmonic,
    }[wave]
    hertz = harmonic * pitch
    spectrum = spectrum * (hertz < 0.45 * RATE) / np.sqrt(1 + (hertz / cutoff) ** 4)
    cycle = np.fft.irfft(np.concatenate([[0], spectrum]), _CYCLE)
    return np.asarray(cycle * _CYCLE / 2, np.float64)


@cache
def _white_spectrum() -> NDArray[np.complex128]:
    return np.fft.rfft(np.random.default_rng(0).standard_normal(_NOISE))


def _noise(low: float, high: float) -> _Curve:
    """A loop of noise between two frequencies."""
    hertz = np.fft.rfftfreq(_NOISE, 1 / RATE)
    band = hertz**2 / np.sqrt((low**4 + hertz**4) * (1 + (hertz / high) ** 4))
    loop = np.fft.irfft(_white_spectrum() * band)
    return np.tanh(0.6 * loop / float(loop.std()))


def _read(loop: _Curve, position: _Curve) -> _Curve:
    """Read between the samples of a loop whose length is a power of two."""
    whole = position.astype(np.int64)
    before, after = loop[whole & (len(loop) - 1)], loop[(whole + 1) & (len(loop) - 1)]
    wave: _Curve = before + (after - before) * (position - whole)
    return wave
