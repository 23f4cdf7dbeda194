"""A chest that shakes and bursts open above a hand of cards. All of it follows from the time."""

import math
from collections.abc import Sequence
from random import Random

from prismcade.core.shell import theme
from prismcade.core.shell.cards import Face, ease
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.pixels import fade
from prismcade.core.sim.model.definitions import VIEW

#: When the lid flies up, and when everything has come to rest.
BURST, OPEN = 0.45, 1.0
#: Where the chest ends up, and the lowest that it and its spoils reach.
PLACE, BOTTOM = (VIEW[0] / 2, 128), 190
_RAYS, _COINS, _MOST_SPOILS = 12, 28, 6


def draw_prize(pen: Painter, prize: Sequence[Face], age: float) -> None:
    chest, *spoils = prize
    risen, color = ease((age - BURST) / 0.3), chest.body.color if chest.body else theme.GOLD
    x, y, size = PLACE[0], 360 + (PLACE[1] - 360) * risen, 200 - 96 * risen
    if age < BURST:
        x += 9 * age / BURST * math.sin(age * 70)
    else:
        _rays(pen, x, y, color, age)
        _coins(pen, x, y, color, age - BURST, _COINS + 10 * min(len(spoils), _MOST_SPOILS))
    pen.glow(x, y, 150, color, 0.5 * min(1, age / BURST))
    if chest.body:
        lift = 0.16 * size * risen
        with pen.clip(x - size, y, 2 * size, size):
            pen.picture(chest.body, x, y, round(size / 8) * 8)
        with pen.clip(x - size, y - lift - size, 2 * size, size):
            pen.picture(chest.body, x, y - lift, round(size / 8) * 8)
        if lift:
            pen.rect(x - size * 0.38, y - lift, size * 0.76, lift, "#fffbe0", 0, 3)
            pen.glow(x, y - lift / 2, 56, "#fffbe0", 0.6)
    for place, face in enumerate(spoils[:_MOST_SPOILS]):
        if out := ease((age - BURST - 0.1 - 0.04 * place) / 0.25):
            side = (place % 2 * 2 - 1) * (150 + 150 * (place // 2))
            _spoil(pen, face, x + side * out, y - 14, out == 1)


def _rays(pen: Painter, x: float, y: float, color: str, age: float) -> None:
    reach = 760 * ease((age - BURST) / 0.35)
    for ray in range(_RAYS):
        turn, half = age * 0.18 + ray * math.tau / _RAYS, 0.11 if ray % 2 else 0.06
        for length in (reach, reach * 0.45):
            tips = [
                (x + length * math.cos(it), y + length * math.sin(it))
                for it in (turn - half, turn + half)
            ]
            pen.polygon([(x, y), *tips], fade(color, 0.07))


def _coins(pen: Painter, x: float, y: float, color: str, age: float, count: int) -> None:
    """A fountain. Each spins, and is thrown again when it has fallen out of sight."""
    draw = Random(0).uniform
    for coin in range(count):
        late, vx, vy = draw(0, 2.2) * (coin % 2), draw(-620, 620), draw(-380, -40)
        if age > late:
            time = (age - late) % 2.2
            across, down = vx * time, (330 * time + vy) * time
            wide = 2 + round(6 * abs(math.sin(time * 7 + coin)))
            tone = color if coin % 3 else "#fffbe0"
            pen.rect(x + across - wide, y + down - 8, 2 * wide, 16, tone, 0, wide)


def _spoil(pen: Painter, face: Face, x: float, y: float, arrived: bool) -> None:
    if face.body:
        pen.circle(x, y, 33, theme.PANEL)
        pen.circle(x, y, 33, theme.GOLD, 2)
        pen.picture(face.body, x, y, 46)
    if arrived:
        pen.text(face.option.label, x, y + 44, 16, theme.TEXT, "center", 144)
        pen.text(face.option.badge, x, y + 62, 15, theme.GOLD, "center", 144)
