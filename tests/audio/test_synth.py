from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prismcade.core.content.sounds import Music, Sound, Tone, Track, Wave, read_notes
from prismcade.core.shell.audio.synth import CEILING, RATE, render_music, render_sound


def tone(**keys):
    return render_sound(Sound(tones={"only": Tone(**keys)}))


def spectrum(samples):
    mono = samples.sum(axis=0)
    power = np.abs(np.fft.rfft(mono * np.hanning(len(mono)))) ** 2
    return np.fft.rfftfreq(len(mono), 1 / RATE), power


def pitch(samples):
    hertz, power = spectrum(samples)
    return hertz[power.argmax()]


def loudness(samples):
    return np.sqrt(np.square(samples).mean())


@pytest.mark.parametrize("wave", ["sine", "triangle", "square", "pulse", "saw", "bell"])
@pytest.mark.parametrize(("name", "hertz"), [("A4", 440), ("C#3", 138.6), ("Bb5", 932.3)])
def test_a_note_sounds_at_its_pitch(wave, name, hertz):
    assert pitch(tone(wave=wave, notes=name, seconds=1)) == pytest.approx(hertz, abs=1)


def test_a_slide_of_twelve_ends_an_octave_up():
    samples = tone(wave="sine", slide=12, seconds=2)
    assert pitch(samples[:, :4000]) == pytest.approx(440, rel=0.04)
    assert pitch(samples[:, -4000:]) == pytest.approx(880, rel=0.04)


def test_a_high_note_has_no_tones_but_its_harmonics():
    hertz, power = spectrum(tone(wave="saw", notes="A7", seconds=1, cutoff=20_000))
    stray = np.abs((hertz + 1760) % 3520 - 1760) > 30
    assert power[stray].sum() < power.sum() / 1e5


def test_steps_hold_rest_and_make_chords():
    notes, steps = read_notes("A4 - - . | - A3+A5 x")
    assert (notes, steps) == ([(0, 3, (440,)), (5, 1, (220, 880)), (6, 1, (440,))], 7)


def test_a_track_is_heard_only_in_its_bars():
    track = Track(notes="C4 .", steps=2, plays="x. .x")
    bars = np.split(render_music(Music(tracks={"a": track}, bars=4, tempo=240)), 4, axis=1)
    assert [bool(bar.any()) for bar in bars] == [True, False, False, True]


def test_a_loop_is_the_same_across_its_seam_as_within():
    track = Track(wave="saw", notes="C3 E3 G3 B3", steps=4, echo=0.6)
    once, twice = (render_music(Music(tracks={"a": track}, bars=bars)) for bars in (1, 2))
    assert np.abs(np.hstack([once, once]) - twice).max() < 0.01


def test_stock_sounds_can_be_heard_and_have_no_click_or_offset(stock):
    sounds = [sound for sound in stock.values() if isinstance(sound, Sound)]
    assert sounds
    for sound in sounds:
        samples = render_sound(sound)
        assert 0.05 < np.abs(samples).max() < CEILING, sound.id
        assert np.abs(samples[:, [0, -1]]).max() < 0.001, sound.id
        assert abs(samples.mean()) < 0.002, sound.id


def test_stock_tunes_keep_time_are_equally_loud_and_loop_without_a_click(stock):
    levels = []
    for music in (music for music in stock.values() if isinstance(music, Music)):
        for name, track in music.tracks.items():
            steps = read_notes(track.notes)[1]
            assert music.bars * track.steps % steps == 0, f"{music.id}: {name} drifts"
        samples = render_music(music)
        before_seam = np.abs(np.diff(samples[:, -500:])).max()
        assert np.abs(samples[:, 0] - samples[:, -1]).max() <= before_seam, music.id
        levels.append(loudness(samples))
    assert len(levels) >= 4
    assert max(levels) < 1.25 * min(levels)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    wave=st.sampled_from(get_args(Wave)),
    notes=st.lists(
        st.sampled_from(["C0", "B8", "x", ".", "-", "C4+E4"]), min_size=1, max_size=8
    ).map(" ".join),
    seconds=st.floats(0.01, 0.2),
    slide=st.floats(-72, 72),
    vibrato=st.floats(0, 24),
    attack=st.floats(0, 10),
    decay=st.floats(0, 0.2),
    cutoff=st.floats(20, 20_000),
    echo=st.floats(0, 0.8),
    volume=st.floats(0, 4),
)
@pytest.mark.filterwarnings("error")
def test_any_recipe_stays_under_the_ceiling(**keys):
    assert np.abs(tone(**keys)).max() <= CEILING


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        ('[sound.a]\ntones.b.notes = "C4 H4"', "'H4'"),
        ('[sound.a]\ntones.b.notes = " "', "steps"),
        (f'[sound.a]\ntones.b.notes = "{"x " * 65}"', "at most 64 steps"),
        ('[sound.a]\ntones.b.wave = "sqare"', "square"),
        ("[sound.a]\nvolume = 1", "`file`"),
        ('[music.a]\ntracks.b.plays = "1010"', "one for each bar"),
        ('[music.a]\nbars = 200\ntempo = 30\ntracks.b.notes = "x"', "the most is 240 s"),
    ],
)
def test_a_mistake_in_a_recipe_is_named_when_it_loads(load, recipe, words):
    (fault,) = load(recipe).faults
    assert fault.file.endswith("sounds.toml")
    assert words in fault.message
