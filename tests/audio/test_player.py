"""Sounds are told apart by their lengths."""

import shutil
import wave
from pathlib import Path

import numpy as np
import pygame
import pytest

from prismcade.core.shell.audio.player import VOICES, VOICES_OF_ONE_SOUND

RECIPES = """
[sound.quiet]
volume = 0.3
gap = 0.5
tags = ["menu_move"]
tones.a = { seconds = 8 }

[sound.loud]
tones.a = { seconds = 9 }

[music.short]
bars = 1
tracks.a = { notes = "C4" }

[music.long]
bars = 2
tracks.a = { notes = "C4" }
"""
OGG = Path(__file__).with_name("beep.ogg")


def write_wav(path, seconds, rate=22_050, width=2, channels=1):
    with wave.open(str(path), "wb") as file:
        file.setparams((channels, width, rate, 0, "NONE", ""))
        file.writeframes(b"\x10" * (seconds * rate * width * channels))


def test_the_device_is_not_opened_before_the_first_frame(speaker):
    pygame.mixer.quit()
    speaker.audio.update()
    assert not pygame.mixer.get_init()
    speaker.audio.update()
    assert pygame.mixer.get_init()


def test_a_sound_is_found_by_tag_and_does_not_repeat_within_its_gap(speaker, load):
    audio = speaker.open(load(RECIPES))
    audio.play("menu_move")
    speaker.until(speaker.playing)
    speaker.wait(0.4)
    audio.play("mod:quiet")
    assert speaker.lengths() == [8]
    speaker.wait(0.2)
    audio.play("mod:quiet")
    assert speaker.lengths() == [8, 8]


def test_one_sound_cannot_take_every_voice(speaker, load):
    audio = speaker.open(load(RECIPES))
    for _ in range(VOICES):
        audio.play("mod:loud")
        speaker.until(speaker.playing)
        speaker.wait(0.1)
    assert speaker.lengths() == [9] * VOICES_OF_ONE_SOUND


def test_with_every_voice_busy_a_loud_sound_takes_a_quiet_ones_place(speaker, load):
    crowd = "".join(f'[sound.q{n}]\nextends = "quiet"\n' for n in range(VOICES + 5))
    audio = speaker.open(load(RECIPES + crowd))
    for n in range(VOICES + 5):
        audio.play(f"mod:q{n}")
    speaker.until(lambda: len(speaker.playing()) == VOICES)
    audio.play("mod:loud")
    speaker.until(lambda: 9 in speaker.lengths())
    assert speaker.lengths() == [8] * (VOICES - 1) + [9]


def test_effects_and_music_have_their_own_volumes(speaker, load):
    audio = speaker.open(load(RECIPES))
    audio.set_volumes(effects=0.5, music=1)
    audio.music("mod:short")
    audio.play("mod:loud")
    speaker.until(lambda: len(speaker.playing()) == 2)
    speaker.wait(1)
    assert speaker.playing() == [(2, 1), (9, 0.25)]
    audio.set_volumes(effects=0, music=0)
    audio.play("mod:loud")
    speaker.wait(1)
    assert speaker.lengths() == [9]


def test_one_tune_fades_into_the_next_ducks_and_stops(speaker, load):
    audio = speaker.open(load(RECIPES))
    audio.music("mod:short")
    speaker.until(speaker.playing)
    speaker.wait(1)
    audio.music("mod:long")
    speaker.until(lambda: len(speaker.playing()) == 2)
    speaker.wait(0.25)
    assert [volume for _, volume in speaker.playing()] == pytest.approx([0.5, 0.5], abs=0.02)
    speaker.wait(0.5)
    audio.music("mod:long")
    assert speaker.playing() == [(4, 1)]
    audio.duck(True)
    speaker.wait(1)
    assert speaker.playing() == [(4, 0.34)]
    audio.music("")
    speaker.wait(1)
    assert speaker.playing() == []


def test_an_edited_recipe_is_heard_after_a_reload(speaker, load):
    speaker.open(load(RECIPES)).play("mod:loud")
    speaker.until(speaker.playing)
    speaker.open(load(RECIPES.replace("seconds = 9", "seconds = 7"))).play("mod:loud")
    speaker.until(lambda: speaker.lengths() == [7, 9])


@pytest.mark.parametrize(
    "form", [{}, {"rate": 8000, "width": 1}, {"rate": 48_000, "width": 3, "channels": 2}]
)
def test_a_wav_file_plays_in_place_of_a_recipe(speaker, load, pack, form):
    write_wav(pack / "é.wav", 6, **form)
    speaker.open(load(RECIPES + '[patch.loud]\nfile = "\\u00e9.wav"')).play("mod:loud")
    speaker.until(speaker.playing)
    assert speaker.lengths() == [6]


def test_an_ogg_file_loops_as_music(speaker, load, pack):
    shutil.copy(OGG, pack)
    speaker.open(load('[music.a]\nfile = "beep.ogg"')).music("mod:a")
    speaker.until(speaker.playing)
    assert pygame.mixer.Channel(0).get_sound().get_length() == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (lambda path: path.write_bytes(b""), "not a WAV file"),
        (lambda path: path.write_bytes(b"ID3 an MP3 in disguise"), "not a WAV file"),
        (lambda path: path.write_bytes(b"RIFF\0\0\0\0WAVEfmt "), "damaged"),
        (lambda path: path.write_bytes(OGG.read_bytes()), "It is OGG"),
        (lambda path: write_wav(path, 0), "no sound"),
        (lambda path: write_wav(path, 3600, rate=10), "the most is 30 s"),
        (Path.unlink, ""),
    ],
)
def test_a_broken_file_is_one_message_and_the_rest_still_plays(speaker, load, pack, write, words):
    write_wav(pack / "bad.wav", 1)
    audio = speaker.open(load(RECIPES + '[sound.bad]\nfile = "bad.wav"'))
    write(pack / "bad.wav")
    for _ in range(3):
        audio.play("mod:bad")
        speaker.until(lambda: speaker.messages)
        speaker.wait(0.1)
    audio.play("mod:loud")
    speaker.until(speaker.playing)
    (message,) = speaker.messages
    assert message.startswith("mod:bad: ")
    assert "bad.wav" in message
    assert words in message


def test_with_no_device_everything_works_in_silence(speaker, load, monkeypatch, capfd):
    monkeypatch.setenv("SDL_AUDIODRIVER", "no_such_driver")
    audio = speaker.open(load(RECIPES))
    audio.play("mod:loud")
    audio.music("mod:short")
    speaker.wait(1)
    audio.close()
    assert not pygame.mixer.get_init()
    assert not speaker.messages
    assert capfd.readouterr().err == ""


def test_every_stock_sound_at_once_over_music_does_not_clip(speaker, stock, monkeypatch, tmp_path):
    recording = tmp_path / "heard.raw"
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(recording))
    audio, speaker.held = speaker.audio, False
    audio.load(stock.values())
    audio.music("geowar:theme")
    speaker.wait(0.1)
    speaker.until(speaker.playing)
    for _ in range(10):
        speaker.wait(1)
        for id in stock:
            audio.play(id)
        goal = recording.stat().st_size + 30_000
        speaker.until(lambda: recording.stat().st_size > goal)  # noqa: B023
    audio.close()
    assert 0.3 < np.abs(np.fromfile(recording, np.int16) / 32767).max() < 1
