"""Turns what the world reports into sparks, rings, numbers, waves and shake."""

import math
import random
from collections import deque
from functools import lru_cache

import attrs
import numpy as np

from prismcade.core.shell import theme
from prismcade.core.shell.paint import Painter, lettering
from prismcade.core.shell.paint.drawlist import POSE, Crowd, Owner, Picture, Rings, pack_pose
from prismcade.core.shell.paint.pixels import (
    WHITE,
    Rgba,
    fade,
    mix,
    rgba,
)
from prismcade.core.shell.stage.backdrop import Floor
from prismcade.core.shell.stage.comfort import Comfort
from prismcade.core.shell.stage.particles import Sparks
from prismcade.core.sim.model.definitions import Body, marked
from prismcade.core.sim.model.events import Effect
from prismcade.core.sim.run import Run
from prismcade.core.storage.settings import Settings

_MOST_RINGS, _MOST_NUMBERS, _MOST_WORDS = 48, 36, 24
#: More letters than this are wider than the view.
_LONGEST_WORDS = 120
#: A stream of hits on one target adds up in one number for this long.
_TALLY = 0.3
_FLOAT_SECONDS = 0.75
#: How many new numbers look for a free place in a frame.
_TRIES = 16
#: Pale enough to be read without seeing red.
_HURT = "#ff94a6"
_DULL = rgba("#8a93a8")


@attrs.define
class _Ring:
    x: float
    y: float
    start: float
    end: float
    color: Rgba
    seconds: float
    age: float = 0


@attrs.define
class _Float:
    x: float
    y: float
    color: str
    size: float
    text: str = ""
    amount: float = 0
    age: float = 0


def _is_seen_foe(body: Body) -> bool:
    seen = body.sprite != "none" and body.fields.get("opacity", 1) > 0
    return seen and body.role == "fighter" and body.team == "enemy"


class Effects:
    def __init__(self, run: Run, settings: Settings, floor: Floor, comfort: Comfort) -> None:
        self._run = run
        self._settings = settings
        self._floor = floor
        self._comfort = comfort
        self._bodies = {it.id: (it, rgba(it.color)) for it in run.prefabs.bodies[1:]}
        self.heralded = {id for id, (it, _) in self._bodies.items() if _is_seen_foe(it)}
        """The content whose arrival is shown."""
        self._tries = _TRIES
        self._random = random.Random(0)
        self.sparks = Sparks()
        self._rings: deque[_Ring] = deque(maxlen=_MOST_RINGS)
        self._numbers: list[_Float] = []
        self._words: deque[_Float] = deque(maxlen=_MOST_WORDS)
        self._tallies: dict[tuple[int, str], _Float] = {}

    def show(self, effect: Effect, quality: float) -> None:
        type, x, y, id, size, shade, _, _ = effect
        body, color = self._bodies.get(id) or (
            self._run.mode,
            rgba(self._run.mode.color) if id else WHITE,
        )
        color, size = (
            rgba(shade) if shade else color,
            size if 0 <= size <= 2000 else 2000 * (size > 0),
        )
        match type:
            case "hit":
                self.sparks.burst(x, y, 4 if size > 9 else math.ceil(size / 3), 34, color, 0.22)
                self._count(effect, "#ffffff", 15, quality)
            case "spawn":
                self._ring(x, y, size * 2 + 26, size, color, 0.4)
                if marked(body, "aura_marker"):
                    self._floor.disturb(x, y, 520, color)
            case "hurt":
                self.sparks.burst(x, y, min(16, math.ceil(size * 2)), 70, rgba(theme.BAD))
                self._count(effect, _HURT, 22, 2)
                if size >= 1:
                    self._comfort.shake(0.5)
                    self._comfort.flash(0.5, rgba("#ff5040"))
            case "heal":
                self._count(effect, theme.GOOD, 19, 2)
            case "death":
                self._explode(x, y, size, color, body)
            case "pickup":
                self.sparks.burst(x, y, 5, 30, color, 0.3)
                self._ring(x, y, 4, size + 10, color, 0.16)
            case "blocked":
                self._ring(x, y, 8, body.radius + 16, _DULL, 0.3)
            case "level_up":
                gold = rgba(theme.GOLD)
                self.sparks.burst(x, y, 60, 190, gold, 0.8)
                self._ring(x, y, 20, 190, gold, 0.5)
                self._floor.disturb(x, y, 420, gold)
            case "burst":
                self.sparks.burst(x, y, round(min(90, 6 + size * 0.6)), size * 1.2, color)
                self._floor.disturb(x, y, 50 + size * 1.5, color)
            case "ripple":
                self._ring(x, y, size * 0.2, size, color, 0.4)
                self._floor.disturb(x, y, 30 + size * 1.3, color)
            case "text":
                text = effect.text[:_LONGEST_WORDS]
                self._words.append(_Float(x, y, effect.color or theme.TEXT, 21, text))
            case "shake":
                self._comfort.shake(size)
            case "flash":
                self._comfort.flash(size, color)
            case "win":
                self._comfort.flash(0.7, rgba(theme.GOLD))
            case "lose":
                self._comfort.shake(0.9)

    def _explode(self, x: float, y: float, radius: float, color: Rgba, body: Body) -> None:
        grand = marked(body, "aura_marker") or body.team == "player"
        count, reach = (170, 330) if grand else (min(50, 8 + radius), 40 + radius * 3.2)
        self.sparks.burst(x, y, round(count), reach, color, 1.1 if grand else 0.55)
        self._ring(x, y, radius * 0.6, reach * 0.55, mix(color, WHITE, 0.3), 0.6 if grand else 0.25)
        self._floor.disturb(x, y, reach * (2 if grand else 1.3), color)
        if grand:
            self._comfort.shake(0.9)
            self._comfort.flash(0.6, color)

    def _ring(
        self, x: float, y: float, start: float, end: float, color: Rgba, seconds: float
    ) -> None:
        self._rings.append(_Ring(x, y, start, end, color, seconds))

    def _count(self, effect: Effect, color: str, size: float, room: float) -> None:
        """`room` is a share of the most numbers, above 1 for those that matter more."""
        if not self._settings.damage_numbers:
            return
        key = effect.entity, effect.type
        if key not in self._tallies:
            if len(self._numbers) >= _MOST_NUMBERS * room or (room <= 1 and not self._tries):
                return
            x, y = effect.x + self._random.uniform(-10, 10), effect.y - 16
            if effect.type == "hit":
                self._tries -= 1
                for it in self._numbers:
                    if -30 < it.x - x < 30 and -22 < it.y - y < 22 and it.age < 0.55:
                        return  # numbers on top of each other cannot be read
            self._tallies[key] = _Float(x, y, color, size, "+" if effect.type == "heal" else "")
            self._numbers.append(self._tallies[key])
        self._tallies[key].amount += effect.amount

    def advance(self, seconds: float, quality: float) -> None:
        self.sparks.advance(seconds, quality)
        self._tries = _TRIES
        for ring in self._rings:
            ring.age += seconds
        for floating in (*self._numbers, *self._words):
            floating.age += seconds
        self._rings = deque((it for it in self._rings if it.age < it.seconds), _MOST_RINGS)
        self._numbers = [it for it in self._numbers if it.age < _FLOAT_SECONDS]
        self._tallies = {key: it for key, it in self._tallies.items() if it.age < _TALLY}
        while self._words and self._words[0].age >= 2 * _FLOAT_SECONDS:
            self._words.popleft()

    def draw_light(self, pen: Painter, quality: float) -> None:
        """Sparks and rings, which go under the entities so as never to hide a danger."""
        (left, top), scale, rings = pen.at(0, 0), pen.scale, []
        for it in list(self._rings)[-max(6, round(_MOST_RINGS * quality)) :]:
            progress, (red, green, blue, _) = it.age / it.seconds, it.color
            radius = (it.start + (it.end - it.start) * progress * (2 - progress)) * scale
            x, y, half = left + it.x * scale, top + it.y * scale, (1.3 - 0.8 * progress) * scale
            rings.append((x, y, radius, half, 1 - progress**1.5, red, green, blue))
        pen.add(Rings(rings))
        self.sparks.draw(pen)

    def draw_words(self, pen: Painter) -> None:
        (left, top), scale = pen.at(0, 0), pen.scale
        pictures: list[tuple[Picture, Owner]] = []
        poses = []
        for it in self._numbers:
            if it.amount >= 0.5:
                rest = 1 - it.age / _FLOAT_SECONDS
                x, y = left + it.x * scale, top + (it.y - 26 * (1 - rest**3)) * scale
                alpha = 255 if rest > 0.23 else 170 if rest > 0.11 else 85
                poses.append(pack_pose(len(pictures), x, y, 0, 1, 1, 255, 255, 255, alpha))
                pictures.append(
                    (_number(it.text, round(it.amount), it.size, scale, it.color), None)
                )
        if poses:
            pen.add(Crowd(pictures, np.frombuffer(b"".join(poses), POSE)))
        for word in self._words:
            progress = word.age / (2 * _FLOAT_SECONDS)
            y, color = word.y - 44 * (1 - (1 - progress) ** 3), fade(word.color, 3 - 3 * progress)
            pen.text(word.text, word.x, y, word.size, color, "center")


@lru_cache(maxsize=512)
def _number(sign: str, amount: int, size: float, scale: float, color: str) -> Picture:
    text = f"{amount / 1000:.0f}K" if amount >= 10_000 else str(max(1, amount))
    size += min(6, int(math.log10(amount + 1)) * 2 - 2)
    return lettering.letter, sign + text, max(1, round(size * scale)), rgba(color), False
