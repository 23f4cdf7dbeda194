"""Draws the track, the colours' symbols and the loading graphic."""

from __future__ import annotations

import math

import attrs

from prismcade import VIEW, Canvas, Entity, Pen, Verb, World, exact, hookimpl
from prismcade.plugins.runner import hud, track
from prismcade.plugins.runner.hues import Barrier
from prismcade.plugins.runner.race import Race, hue_named, hue_of, mixtures, race_of, runner_of
from prismcade.plugins.runner.scroll import Scroll
from prismcade.plugins.runner.swatches import BLACK, DIM, INK, WHITE, dimmed, faded, swatch, symbols

_DASH = 90
_POP = 0.25


@attrs.frozen(kw_only=True)
class View(Verb):
    """Draws Hue Runner's track and HUD."""

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        race = race_of(world)
        scroll = next((verb for _, verb in world.mode.verbs if isinstance(verb, Scroll)), None)
        if scroll is None:
            return
        pieces = world.find("runner:field") + world.find("runner:barrier")
        # A frame falls between two ticks, and the track must keep step with what is on it.
        lag = pieces[0].y - canvas.position(pieces[0])[1] if pieces else 0
        distance = race.distance - lag
        _ground(canvas.below, distance)
        if canvas.best and scroll.score:
            _best_line(canvas.below, track.RUNNER_Y + distance - canvas.best / scroll.score)
        for player in world.players or [world.player]:
            _trail(canvas.below, player, distance)
        for piece in pieces:
            _mark(world, canvas, piece)
        for player in world.players:
            _runner(world, canvas, player)
        _rails(canvas.above, race, distance, (canvas.height - VIEW[1]) / 2)
        hud.draw(world, canvas, race)
        if race.state in ("boot", "loading"):
            _loading(world, canvas, race, scroll.primaries)


def _ground(pen: Pen, distance: float) -> None:
    for lane in range(1, track.LANES):
        x = track.LEFT + lane * track.LANE
        for top in range(-_DASH, VIEW[1], _DASH):
            pen.rect(x - 1, top + distance % _DASH, 2, 26, "#1b1e2b")


def _best_line(pen: Pen, y: float) -> None:
    if -20 < y < VIEW[1] + 20:
        for x in range(int(track.LEFT), int(track.RIGHT), 16):
            pen.rect(x + 4, y - 1, 8, 2, DIM)
        pen.text("BEST", track.LEFT + 10, y - 14, 16, DIM)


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


def _rails(pen: Pen, race: Race, distance: float, band: float) -> None:
    """The sides hide the ends of sliding rows, and wear the runner's colour. A tall view has a
    band above and below, in which no more of the course shows than in any other."""
    color = race.worn.color if race.worn else WHITE
    top, height = -band - 100, VIEW[1] + 2 * band + 200
    pen.rect(-100, top, track.LEFT + 100, height, BLACK)
    pen.rect(track.RIGHT, top, track.LEFT + 100, height, BLACK)
    for y, seam in ((top, -2), (VIEW[1], VIEW[1])) if band else ():
        pen.rect(track.LEFT, y, track.WIDTH, band + 100, INK)
        pen.rect(track.LEFT, seam, track.WIDTH, 2, faded(color, 0.35))
    for edge, out in ((track.LEFT, -1), (track.RIGHT, 1)):
        for width, strength in ((18, 0.07), (9, 0.16), (3, 0.9)):
            left = edge - width if out < 0 else edge
            pen.rect(left, top, width, height, faded(color, strength))
        # Streaks rush by outside, more of them with each gear.
        for streak in range(2 + 2 * race.gear if race.distance else 0):
            length = 40 + 18 * race.gear
            y = (distance * (1.3 + streak % 3 * 0.3) + streak * 277) % (VIEW[1] + 300) - 200
            x = edge + out * (24 + streak * 17 % 36)
            pen.rect(x - 1, y, 2, length, faded(color, 0.14 + streak % 2 * 0.12))


def _mark(world: World, canvas: Canvas, piece: Entity) -> None:
    hue = hue_of(piece)
    x, y = canvas.position(piece)
    if hue is None or piece.intangible or not canvas.symbols:
        return
    if isinstance(piece.content, Barrier):
        width = 8 + 22 * len(hue.primaries)
        canvas.above.rect(x - width / 2 - 2, y - 16, width + 4, 32, hue.color, corner=10)
        canvas.above.rect(x - width / 2 + 1, y - 13, width - 2, 26, INK, corner=7)
        symbols(world, canvas.above, hue.primaries, x, y, 18)
    elif hue.mixes:
        symbols(world, canvas.above, hue.primaries, x, y, 17)
    else:
        symbols(world, canvas.above, hue.primaries, x, y, 32, INK)


def _runner(world: World, canvas: Canvas, player: Entity) -> None:
    (x, y), runner = canvas.position(player), runner_of(player)
    radius = player.radius * player.content.sprite_scale
    if (since := (world.time - runner.changed_at) / _POP) < 1:
        canvas.above.circle(x, y, radius + 3 + 22 * since, faded(WHITE, 1 - since), stroke=3)
    if runner.worn and canvas.symbols:
        size = radius * (0.72 if runner.worn.mixes else 1.1)
        symbols(world, canvas.above, runner.worn.primaries, x, y, size, INK)


def _loading(world: World, canvas: Canvas, race: Race, primaries: tuple[str, ...]) -> None:
    """The mode's colours whirl in, and then the curtain lifts."""
    cover = min(1, (1 - race.loaded) * 4)
    x, y = canvas.width / 2, canvas.height / 2 - 30
    canvas.rect(0, 0, canvas.width, canvas.height, faded(BLACK, cover))
    if cover < 1:
        return
    hues = [hue for id in primaries if (hue := hue_named(world, id))] + mixtures(world)
    for index, hue in enumerate(hues):
        turn = math.tau * (index / len(hues) + race.loaded / 2)
        reach = 130 - 50 * race.loaded
        swatch(world, canvas, hue, x + reach * exact.sin(turn), y - reach * exact.cos(turn), 56)
    canvas.bar(x - 120, y + 190, 240, 6, race.loaded / 0.75, WHITE)
    canvas.text("LOADING", x, y + 220, 16, DIM, "center")
