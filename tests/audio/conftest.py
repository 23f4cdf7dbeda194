import time
from importlib.resources import files
from pathlib import Path

import pygame
import pytest

from prismcade.core.content.catalog import load_catalog
from prismcade.core.content.sounds import Music, Sound
from prismcade.core.content.source import Source
from prismcade.core.shell.audio import Audio


def catalog_of(folders):
    sources = [
        Source(name=root.name, root=root, files=tuple(sorted(root.glob("*.toml"))), stock=True)
        for root in folders
    ]
    return load_catalog(sources, kinds={"sound": Sound, "music": Music}, verbs={}, fields=())


@pytest.fixture(scope="session")
def stock():
    catalog = catalog_of(sorted(Path(str(files("prismcade.assets") / "sounds")).iterdir()))
    assert not catalog.faults
    return catalog.content


@pytest.fixture
def pack(tmp_path):
    """The folder of a pack named `mod`."""
    (tmp_path / "mod").mkdir()
    return tmp_path / "mod"


@pytest.fixture
def load(pack):
    def load(text):
        (pack / "sounds.toml").write_text(text)
        return catalog_of([pack])

    return load


class Speaker:
    """A real `Audio` on the real mixer, with a clock that the test moves."""

    def __init__(self):
        self.now = 0.0
        self.held = True
        self.messages = []
        self.audio = Audio(self.messages.append, clock=lambda: self.now)

    def open(self, catalog):
        assert not catalog.faults
        self.audio.load(catalog.content.values())
        self.wait(0.1)
        return self.audio

    def wait(self, seconds):
        for _ in range(round(seconds * 60)):
            self.now += 1 / 60
            self.update()

    def update(self):
        """The mixer keeps its own time, so it is held: no sound ends on a slow machine."""
        self.audio.update()
        if self.held and pygame.mixer.get_init():
            pygame.mixer.pause()

    def until(self, condition):
        """Let the workers finish, with the clock stopped."""
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.002)
            self.update()

    def playing(self):
        """The length in whole seconds, and the volume, of everything that the mixer is playing."""
        channels = map(pygame.mixer.Channel, range(pygame.mixer.get_num_channels()))
        return sorted(
            (round(channel.get_sound().get_length()), round(channel.get_volume(), 2))
            for channel in channels
            if channel.get_busy()
        )

    def lengths(self):
        return [length for length, _ in self.playing()]


@pytest.fixture
def speaker(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    speaker = Speaker()
    yield speaker
    speaker.audio.close()
