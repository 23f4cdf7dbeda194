"""Opens the sound device, and prepares sounds for it without holding up the game."""

from __future__ import annotations

import contextlib
import os
import queue
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from prismcade.core.content.decoder import Decoder
from prismcade.core.content.files import FileError
from prismcade.core.content.recordings import RECORDING_SECONDS, read_recording
from prismcade.core.content.sounds import RATE, Music, Sound
from prismcade.core.errors import UserError
from prismcade.core.shell.audio.synth import render_music, render_sound, to_pcm, transpose

#: Tunes take 10 MB a minute. The last two to be used are kept whatever their length.
TUNE_SECONDS = 480
#: Of the effects that are made before they are needed, counting each take.
EFFECT_SECONDS = 240

Recipe = Sound | Music
_WARM_UP = Sound(file="none")


class Take(NamedTuple):
    sound: pygame.mixer.Sound
    peak: float
    """Its largest sample, from 0 to 1."""


Takes = tuple[Take, ...]
"""One sound at each of its pitches. There are none if it is broken."""


def open_device() -> bool:
    """Start the mixer in the synthesiser's format; false where there is no sound device."""
    try:
        with _no_stderr():
            pygame.mixer.quit()
            pygame.mixer.init(RATE, -16, 2, 1024, allowedchanges=0)
    except (pygame.error, NotImplementedError):
        return False
    return True


@contextlib.contextmanager
def _no_stderr() -> Iterator[None]:
    """ALSA prints a screenful about each card that it does not find, from C."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            kept = os.dup(2)
            stack.callback(os.close, kept)
            stack.callback(os.dup2, kept, 2)
            os.dup2(stack.enter_context(Path(os.devnull).open("wb")).fileno(), 2)
        yield


class Bank:
    """Sounds that are ready to play. Each is made in the background, when it is first asked for
    or, if it is expected, when the workers have nothing else to do."""

    def __init__(self) -> None:
        self._takes: dict[Recipe, Takes | None] = {}
        self._expected: deque[Recipe] = deque()
        self._making = 0
        self._made: queue.SimpleQueue[tuple[Recipe, Takes, str]] = queue.SimpleQueue()
        # Held while a worker uses the mixer, which must not close under it.
        self._mixer = threading.Lock()
        self._closed = False
        # A worker for each, so that no effect waits for a tune.
        self._effects: queue.SimpleQueue[Recipe | None] = queue.SimpleQueue()
        self._tunes: queue.SimpleQueue[Recipe | None] = queue.SimpleQueue()
        for jobs in (self._effects, self._tunes):
            threading.Thread(target=self._work, args=[jobs], name="audio", daemon=True).start()

    def get(self, recipe: Recipe) -> Takes | None:
        """The recipe's takes, or None while they are being made."""
        takes = self._takes.pop(recipe, False)
        if isinstance(takes, bool):
            takes = None
            self._making += 1
            (self._tunes if isinstance(recipe, Music) else self._effects).put(recipe)
        # The dictionary stays in order of use.
        self._takes[recipe] = takes
        return takes

    def expect(self, recipes: Iterable[Recipe]) -> None:
        """Make these in turn, as far as there is room."""
        self._expected = deque(recipes)

    def prepare(self) -> None:
        """Begin one that is expected. One at a time, so whatever is asked for hardly waits."""
        while self._expected and not self._making:
            recipe = self._expected.popleft()
            # Half of the tunes' room is left, so that none is made only to push another out.
            room = TUNE_SECONDS / 2 if isinstance(recipe, Music) else EFFECT_SECONDS
            if recipe not in self._takes and sum(self._lengths(type(recipe)).values()) < room:
                self.get(recipe)

    @property
    def idle(self) -> bool:
        return not (self._making or self._expected)

    def _lengths(self, kind: type[Recipe]) -> dict[Recipe, float]:
        """In seconds, from the one that was used longest ago."""
        return {
            recipe: sum(take.sound.get_length() for take in takes)
            for recipe, takes in self._takes.items()
            if takes and isinstance(recipe, kind)
        }

    def warm_up(self, recipes: Iterable[Recipe]) -> None:
        """Start the decoder if an effect is recorded, or the first would come too late to play."""
        if any(it.file and isinstance(it, Sound) for it in recipes):
            self._effects.put(_WARM_UP)

    def collect(self) -> list[str]:
        """Take in what the workers have finished, and return their complaints."""
        problems = []
        while not self._made.empty():
            recipe, takes, problem = self._made.get()
            self._making -= 1
            if recipe in self._takes:
                self._takes[recipe] = takes
                problems += [problem] if problem else []
            tunes = self._lengths(Music)
            for tune in list(tunes)[:-2]:
                if sum(tunes.values()) > TUNE_SECONDS:
                    del self._takes[tune], tunes[tune]
        return problems

    def keep(self, recipes: set[Recipe]) -> None:
        """Forget every other recipe."""
        self._takes = {key: takes for key, takes in self._takes.items() if key in recipes}
        self._expected.clear()

    def close(self) -> None:
        """Stop the workers and close the device."""
        with self._mixer:
            self._closed = True
            pygame.mixer.quit()
        self._effects.put(None)
        self._tunes.put(None)

    def _work(self, jobs: queue.SimpleQueue[Recipe | None]) -> None:
        with contextlib.closing(Decoder()) as decoder:
            while (recipe := jobs.get()) and not self._closed:
                if recipe is _WARM_UP:
                    with contextlib.suppress(FileError):
                        decoder.run(Path(), RECORDING_SECONDS, "mixer", RATE)
                    continue
                try:
                    self._made.put((recipe, self._make(recipe, decoder), ""))
                except (UserError, MemoryError, pygame.error) as error:
                    reason = error.reason if isinstance(error, FileError) else str(error)
                    source = recipe.file or recipe.provenance.file
                    problem = f"{recipe.id}: cannot play {source}: {reason or 'Out of memory.'}"
                    self._made.put((recipe, (), problem))

    def _make(self, recipe: Recipe, decoder: Decoder) -> Takes:
        if isinstance(recipe, Music):
            if not recipe.file:
                return (self._take(to_pcm(render_music(recipe))),)
            recorded = read_recording(recipe, decoder)
            with self._open_mixer():
                tune = pygame.mixer.Sound(buffer=recorded)
                tune.set_volume(min(recipe.volume, 1))
            return (Take(tune, min(recipe.volume, 1)),)
        if recipe.file:
            frames = np.frombuffer(read_recording(recipe, decoder), np.int16)
            samples = (frames.reshape(-1, 2).T * (recipe.volume / 32767)).astype(np.float32)
        else:
            samples = render_sound(recipe)
        shifts = (-1, -0.5, 0, 0.5, 1) if recipe.vary else (0,)
        return tuple(self._take(to_pcm(transpose(samples, recipe.vary * s))) for s in shifts)

    def _take(self, pcm: NDArray[np.int16]) -> Take:
        peak = max(int(pcm.max(initial=0)), -int(pcm.min(initial=0))) / 32767
        with self._open_mixer():
            return Take(pygame.mixer.Sound(buffer=pcm.data), peak)

    @contextlib.contextmanager
    def _open_mixer(self) -> Iterator[None]:
        with self._mixer:
            if self._closed:
                raise UserError("the sound device is closed")
            yield
