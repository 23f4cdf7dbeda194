"""Decides what is heard: volumes, the limits on voices and repeats, and fades between tunes."""

from __future__ import annotations

import random
import time
from collections.abc import Callable, Iterable

import attrs
import pygame

from prismcade.core.content.sounds import Music, Sound
from prismcade.core.shell.audio.bank import Bank, Recipe, open_device
from prismcade.core.shell.audio.synth import CEILING
from prismcade.core.shell.expected import sounds_of
from prismcade.core.sim.model.definitions import Body, Content, Mode
from prismcade.core.sim.model.events import Effect
from prismcade.core.sim.run import Run
from prismcade.core.sim.world import World

VOICES = 12
VOICES_OF_ONE_SOUND = 3
#: A sound that is ready later than this after its cause would only confuse.
_LATEST = 0.25
_FADE = 0.5
_DUCKED = 0.35
_FULL = 0.98
#: The key of a content's `sounds` that each type of effect plays.
_OWN_SOUNDS = {"spawn": "spawn", "hit": "hit", "hurt": "hit", "death": "death", "pickup": "pickup"}


@attrs.define
class _Deck:
    """A channel for music. There are two, so that one tune fades into the next."""

    channel: pygame.mixer.Channel
    tune: Music | None = None
    level: float = 0
    """How far it has faded in."""
    peak: float = 0


@attrs.define(eq=False)
class _Voice:
    """A channel for effects, and what it last played."""

    channel: pygame.mixer.Channel
    sound: Sound | None = None
    volume: float = 1
    peak: float = 0

    @property
    def importance(self) -> float:
        return self.sound.volume if self.sound else 0


class Audio:
    """The sound of one window. With no sound device every call works, and nothing is heard."""

    def __init__(
        self, report: Callable[[str], object], clock: Callable[[], float] = time.monotonic
    ) -> None:
        """`report` is given a message, once, for each sound that cannot be played."""
        self._report = report
        self._clock = clock
        self._random = random.Random()
        self._recipes: dict[str, Recipe] = {}
        self._effects_volume = self._music_volume = 1.0
        self._ducked = False
        self._tune = ""
        self._tune_fade, self._tune_volume = _FADE, 1.0
        self._duck = 1.0
        self._expected_for: Mode | None = None
        self._frames = 0
        self._updated = clock()
        self._bank: Bank | None = None
        self._decks: list[_Deck] = []
        self._voices: list[_Voice] = []
        self._gain = 1.0
        self._started: dict[str, float] = {}
        self._waiting: dict[Sound, float] = {}

    def load(self, contents: Iterable[Content]) -> None:
        """Take the sounds and music among this content. Of two with one tag, the later wins."""
        recipes = [content for content in contents if isinstance(content, Sound | Music)]
        self._recipes = {tag: recipe for recipe in recipes for tag in recipe.tags}
        self._recipes |= {recipe.id: recipe for recipe in recipes}
        self._waiting.clear()
        self._expected_for = None
        if self._bank:
            self._bank.keep(set(recipes))
            self._bank.warm_up(recipes)

    def set_volumes(self, effects: float, music: float) -> None:
        """Set both volumes, from 0 to 1."""
        # Squared, so that equal steps of a slider sound equal.
        self._effects_volume = min(max(effects, 0), 1) ** 2
        self._music_volume = min(max(music, 0), 1) ** 2

    def duck(self, ducked: bool) -> None:
        """Lower the music, as for a pause, or raise it again."""
        self._ducked = ducked

    def music(self, label: str, fade: float = _FADE, volume: float = 1) -> None:
        """Loop the tune with this id or tag. One that is playing goes on; "" fades to silence."""
        self._tune, self._tune_fade, self._tune_volume = label, fade, volume

    def follow(self, run: Run) -> None:
        """Play the tune that a run wants now, and get ready what it may want later."""
        tune = run.staging.tune
        known = tune.id in self._recipes
        self.music(tune.id if known else run.mode.music, tune.fade, tune.volume)
        if self._bank and self._expected_for is not run.mode:
            self._expected_for = run.mode
            self._bank.expect(sounds_of(run.blueprint.content.values(), run.mode))

    @property
    def ready(self) -> bool:
        """Whether all that is expected has been made."""
        return bool(self._bank and self._bank.idle)

    def hear(self, world: World, effect: Effect) -> None:
        """Play what goes with an effect: its content's own sound, or else the mode's default."""
        if effect.type == "sound":
            self.play(effect.id, effect.amount)
            return
        key = _OWN_SOUNDS.get(effect.type)
        body = world.content(effect.id) if key and effect.id else None
        own = getattr(body.sounds, key) if key and isinstance(body, Body) else ""
        self.play(own or world.mode.default_sounds.get(effect.type, ""))

    def play(self, label: str, volume: float = 1) -> None:
        """Play the sound with this id or tag, if there is one and its `gap` has passed."""
        sound = self._recipes.get(label)
        if not (self._bank and self._effects_volume and volume > 0 and isinstance(sound, Sound)):
            return
        now = self._clock()
        if sound.id in self._started and now - self._started[sound.id] <= sound.gap:
            return
        self._started[sound.id] = now
        self._start(self._bank, sound, min(volume, 1))

    def update(self) -> None:
        """Call once a frame."""
        now = self._clock()
        elapsed, self._updated = now - self._updated, now
        self._frames += 1
        # A device can be slow to open, so the first frame is shown before it.
        if self._frames == 2 and open_device():
            self._set_up()
        if not self._bank:
            return
        for problem in self._bank.collect():
            self._report(problem)
        waiting, self._waiting = self._waiting, {}
        for sound, volume in waiting.items():
            if now - self._started[sound.id] <= _LATEST:
                self._start(self._bank, sound, volume)
        elapsed = min(elapsed, 0.1)
        self._fade(self._bank, elapsed)
        self._limit([voice for voice in self._voices if voice.channel.get_busy()], elapsed / _FADE)
        if self._effects_volume or self._music_volume:
            self._bank.prepare()

    def close(self) -> None:
        """Fall silent for good. Call it before `pygame.quit`."""
        self._frames = 2
        if self._bank:
            self._bank.close()
            self._bank = None

    def _set_up(self) -> None:
        pygame.mixer.set_num_channels(2 + VOICES)
        channels = [pygame.mixer.Channel(number) for number in range(2 + VOICES)]
        self._decks = [_Deck(channel) for channel in channels[:2]]
        self._voices = [_Voice(channel) for channel in channels[2:]]
        self._bank = Bank()
        self._bank.warm_up(self._recipes.values())

    def _start(self, bank: Bank, sound: Sound, volume: float) -> None:
        if (takes := bank.get(sound)) is None:
            self._waiting[sound] = volume
            return
        busy = [voice for voice in self._voices if voice.channel.get_busy()]
        if not takes or sum(voice.sound is sound for voice in busy) >= VOICES_OF_ONE_SOUND:
            return
        voice = next((voice for voice in self._voices if voice not in busy), None)
        if voice is None:
            # A loud sound is an important one: a crowd of hits must not hide a boss's roar.
            voice = min(busy, key=lambda voice: voice.importance)
            if voice.importance >= sound.volume:
                return
            voice.channel.stop()
        take = self._random.choice(takes)
        voice.sound, voice.volume, voice.peak = sound, volume, take.peak
        self._limit([voice, *(other for other in busy if other is not voice)], 0)
        voice.channel.play(take.sound)

    def _limit(self, sounding: list[_Voice], recovery: float) -> None:
        """The mixer adds voices up and clips, so turn them down until even their peaks fit."""
        music = sum(it.peak * it.level for it in self._decks) * self._duck * self._music_volume
        room = _FULL - min(music, CEILING)
        wanted = sum(voice.peak * voice.volume for voice in sounding) * self._effects_volume
        self._gain = min(self._gain + recovery, room / max(wanted, room))
        for voice in sounding:
            voice.channel.set_volume(voice.volume * self._effects_volume * self._gain)

    def _fade(self, bank: Bank, seconds: float) -> None:
        wanted = self._recipes.get(self._tune) if self._music_volume else None
        step = seconds / max(self._tune_fade if self._music_volume else _FADE, 0.01)
        if isinstance(wanted, Music) and all(deck.tune is not wanted for deck in self._decks):
            quiet, loud = sorted(self._decks, key=lambda deck: deck.level)
            takes = bank.get(wanted)
            if takes and not quiet.level:
                quiet.tune, quiet.peak = wanted, takes[0].peak
                quiet.channel.set_volume(0)
                quiet.channel.play(takes[0].sound, loops=-1)
            elif takes != ():
                # The old tune goes on until the new one is made, and has a deck to play on.
                wanted, step = loud.tune, max(step, seconds / _FADE)
        self._duck = _toward(self._duck, _DUCKED if self._ducked else 1, seconds / _FADE)
        for deck in self._decks:
            if deck.tune:
                goal = self._tune_volume if deck.tune is wanted else 0
                deck.level = _toward(deck.level, goal, step)
                deck.channel.set_volume(deck.level * self._duck * self._music_volume)
                if deck.tune is not wanted and deck.level <= 0:
                    deck.tune = None
                    deck.channel.stop()


def _toward(value: float, goal: float, step: float) -> float:
    return min(max(goal, value - step), value + step)
