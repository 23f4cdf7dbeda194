"""Draws the runner's feet, face, symbols and powers, and its ghost."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Annotated, Literal

import attrs

from prismcade import VIEW, Body, Canvas, Entity, Pen, Ref, Sprite, Verb, World, exact
from prismcade.plugins.runner import track
from prismcade.plugins.runner.combo import COMBO
from prismcade.plugins.runner.ghost import Path
from prismcade.plugins.runner.powers import MAGNET, RAINBOW, SHIELDS, is_spared
from prismcade.plugins.runner.race import race_of, runner_of
from prismcade.plugins.runner.swatches import DIM, INK, WHITE, dimmed, faded, symbols

Mood = Literal["calm", "blink", "left", "right", "glad", "afraid", "keen", "dazed"]

_POP = 0.25
_FAST = 480
#: Its body's radius, against the one that it collides with.
_BODY = 1.42
_SPECTRUM = "#ff3b4e", "#ff8a14", "#ffe62e", "#2fe36b", "#3584ff", "#bb55ff"
_GHOST = "#b9c8ff"


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Face(Body):
    """A picture that is drawn over the runner's, at the same size, and takes no tint."""


@attrs.frozen(kw_only=True)
class Expressions(Verb):
    """For a character of Hue Runner: running feet, and a face for each mood."""

    faces: Mapping[Mood, Annotated[str, Ref("runner:face", needed=False)]] = attrs.field(
        factory=dict
    )
    """By mood: `calm`, `blink`, `left`, `right`, `glad`, `afraid`, `keen` and `dazed`."""
    fit: Sprite = "none"
    """The picture that they are made for. With any other `sprite`, they are not drawn."""


def draw_runner(world: World, canvas: Canvas, player: Entity, distance: float) -> None:
    (x, y), runner, body = canvas.position(player), runner_of(player), player.content
    radius, size = player.radius * _BODY, 2 * player.radius * body.sprite_scale
    fallen = player not in world.players
    _trail(canvas.below, player, distance)
    # Its picture is wider than what collides, so at the edge the wall would cut it off.
    at_wall = abs(x - track.MIDDLE) + radius > track.WIDTH / 2 and not player.sprite
    if fallen or at_wall:
        canvas.above.sprite(body.id, x, y, size, tint=player.tint)
    if not fallen:
        _powers(canvas, player, x, y, radius)
    if (since := (world.time - runner.changed_at) / _POP) < 1:
        canvas.above.circle(x, y, radius + 3 + 22 * since, faded(WHITE, 1 - since), stroke=3)
    looks = next((it for _, it in body.verbs if isinstance(it, Expressions)), None)
    dressed = looks is not None and looks.fit == body.sprite and not player.sprite
    if looks and dressed:
        for side in (-1, 1):
            stride = side * exact.sin(distance / 17) * 0.22
            foot = x + side * radius * 0.42, y + radius * (1.02 + stride), radius * 0.27
            canvas.below.circle(*foot, WHITE)
        if face := looks.faces.get("dazed" if fallen else _mood(world, canvas, player)):
            canvas.above.sprite(face, x, y, size)
    if runner.worn and canvas.symbols:
        across = radius * (0.64 if runner.worn.mixes else 0.8)
        low = radius * 0.4 * dressed
        symbols(world, canvas.above, runner.worn.primaries, x, y + low, across, INK)


def _mood(world: World, canvas: Canvas, player: Entity) -> Mood:
    runner, race = runner_of(player), race_of(world)
    if world.time - runner.scared_at < 0.5:
        return "afraid"
    if world.time - runner.glad_at < 0.45 or world.outcome == "won":
        return "glad"
    if abs(runner.glide) > 150:
        return "left" if runner.glide < 0 else "right"
    if race.speed >= _FAST or player[COMBO] >= 10:
        return "keen"
    return "blink" if canvas.time % 3 > 2.87 else "calm"


def _powers(canvas: Canvas, player: Entity, x: float, y: float, radius: float) -> None:
    pen = canvas.below
    for shield in range(min(int(player[SHIELDS]), 4)):
        pen.circle(x, y, radius + 12 + 5 * shield, faded("#d6e6ff", 0.6 - 0.13 * shield), 2)
    if player[MAGNET]:
        closing = canvas.time % 1
        pen.circle(x, y, radius + 90 * (1 - closing), faded(WHITE, 0.25 * closing), 2)
    if player[RAINBOW] or is_spared(player):
        for index, color in enumerate(_SPECTRUM * 2):
            turn, reach = math.tau * (index / 12 + canvas.time / 2), radius + 22
            place = x + reach * exact.cos(turn), y + reach * exact.sin(turn)
            pen.circle(*place, 6 if player[RAINBOW] else 4, color if player[RAINBOW] else WHITE)


def _trail(pen: Pen, player: Entity, distance: float) -> None:
    """A ribbon that narrows and darkens, in the colours that the runner had on the way."""
    length = VIEW[1] - track.RUNNER_Y
    older: list[tuple[float, float]] = []
    for x, then, color in runner_of(player).trail:
        behind = max(0, distance - then)
        if behind < length:
            left = 1 - behind / length
            y, half = track.RUNNER_Y + behind, player.radius * left
            if older:
                pen.polygon(
                    [*older, (x + half, y), (x - half, y)], dimmed(color or WHITE, left / 2)
                )
            older = [(x - half, y + 1), (x + half, y + 1)]


def draw_ghost(world: World, pen: Pen, ghost: Path, distance: float) -> None:
    """It is ahead by as much as it had scored more by here, and stays where its run ended."""
    lead = ghost.at(distance)[1] - world.score
    y = track.RUNNER_Y - min(110 * lead / (abs(lead) + 400), ghost.length - distance)
    if y < VIEW[1] + 50:
        x, body = ghost.at(distance + track.RUNNER_Y - y)[0], world.player.content
        pen.sprite(body.id, x, y, 2 * body.radius * body.sprite_scale, tint=_GHOST, opacity=0.42)
    draw_line(pen, track.RUNNER_Y + distance - ghost.length, "BEST")


def draw_line(pen: Pen, y: float, label: str, color: str = DIM) -> None:
    """A dashed line across the track, with a word on it."""
    if -20 < y < VIEW[1] + 20:
        for x in range(int(track.LEFT), int(track.RIGHT), 16):
            pen.rect(x + 4, y - 1, 8, 2, color)
        pen.text(label, track.LEFT + 10, y - 14, 16, color)
