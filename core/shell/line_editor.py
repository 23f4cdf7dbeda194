"""One line of text as it is typed, with the lines before it."""

import contextlib
import itertools
import re
from collections.abc import Sequence

import pygame

from prismcade.core.shell.controls.devices import Devices
from prismcade.core.shell.paint.text import printable

LONGEST = 2000
_REPEAT_AFTER, _REPEAT_EVERY = 0.38, 0.035
_WORD = re.compile(r"\W*\w*")


class LineEditor:
    def __init__(self, longest: int = LONGEST) -> None:
        self._longest = longest
        self._erasing, self._repeat_in = "", 0.0
        self.before = self.after = ""
        """The text on each side of the caret."""
        self._history: list[str] = []
        self._recalled = 0
        """How many lines back this one is."""
        self._draft = ""

    @property
    def text(self) -> str:
        return self.before + self.after

    def insert(self, text: str) -> None:
        self.before += printable(text, max(0, self._longest - len(self.text)))

    def paste(self) -> None:
        with contextlib.suppress(pygame.error):
            self.insert(pygame.scrap.get_text().strip("\r\n"))

    def edit(self, key: str, devices: Devices) -> None:
        """Do what a key does, with the modifiers that are held."""
        # AltGr, which types brackets on many keyboards, is Ctrl and Alt to Windows.
        shortcut = (held(devices, "ctrl") or held(devices, "meta")) and not held(devices, "alt")
        letter = devices.label(key).lower() if shortcut else ""
        letter = letter if letter.isascii() else key
        if letter == "v" or (key == "insert" and held(devices, "shift")):
            self.paste()
        elif letter == "u":
            self.before = ""
        else:
            self.press(key, shortcut)
            self._erasing = key if key in ("backspace", "delete") else ""
            self._repeat_in = _REPEAT_AFTER

    def repeat(self, dt: float, devices: Devices) -> None:
        """Go on erasing while the key is held."""
        self._repeat_in -= dt
        if self._repeat_in <= 0 and self._erasing and devices.held(self._erasing):
            self._repeat_in = _REPEAT_EVERY
            self.press(self._erasing, held(devices, "ctrl"))

    def take(self) -> str:
        """Finish the line, and begin an empty one."""
        line = self.text
        if line.strip() and [line] != self._history[-1:]:
            self._history.append(line)
        self.before, self.after, self._recalled = "", "", 0
        return line

    def press(self, key: str, by_word: bool = False) -> None:
        """Do what a key that moves or deletes does."""
        behind, ahead = (_step(it, by_word) for it in (self.before[::-1], self.after))
        caret = len(self.before)
        match key:
            case "left" | "right" | "home" | "end":
                places = {"left": caret - behind, "right": caret + ahead, "home": 0}
                text, place = self.text, places.get(key, LONGEST)
                self.before, self.after = text[:place], text[place:]
            case "backspace":
                self.before = self.before[: caret - behind]
            case "delete":
                self.after = self.after[ahead:]
            case "up" | "down":
                self._recall(self._recalled + (1 if key == "up" else -1))

    def complete(self, word: str, choices: Sequence[str]) -> None:
        """Carry the word before the caret on, as far as the choices agree."""
        columns = zip(*choices, strict=False)
        shared = "".join(it[0] for it in itertools.takewhile(lambda it: len(set(it)) == 1, columns))
        if shared.startswith(word) or shared.partition(":")[2].startswith(word):
            self.before = self.before.removesuffix(word)
            self.insert(shared)

    def _recall(self, back: int) -> None:
        if 0 <= back <= len(self._history):
            self._draft = self._draft if self._recalled else self.text
            self.before, self.after = self._history[-back] if back else self._draft, ""
            self._recalled = back


def held(devices: Devices, modifier: str) -> bool:
    return any(devices.held(f"{side}_{modifier}") for side in ("left", "right"))


def _step(text: str, by_word: bool) -> int:
    word = _WORD.match(text)
    return word.end() if word and by_word else min(1, len(text))
