"""Draws a run: the track, what is on it, the HUD and the loading graphic."""

from __future__ import annotations

import math

import attrs

from prismcade import VIEW, Canvas, Entity, Group, Summary, Verb, World, exact, hookimpl
from prismcade.plugins.runner import figure, hud, results, scenery, track
from prismcade.plugins.runner.combo import Combo
from prismcade.plugins.runner.ghost import ghost_of
from prismcade.plugins.runner.hues import Barrier
from prismcade.plugins.runner.race import ROW, Race, hue_named, hue_of, mixtures, race_of, verb_of
from prismcade.plugins.runner.scroll import Scroll
from prismcade.plugins.runner.swatches import BLACK, DIM, INK, WHITE, faded, swatch, symbols
from prismcade.plugins.runner.zones import next_visit


@attrs.frozen(kw_only=True)
class View(Verb):
    """Draws Hue Runner's track and HUD, moves the backdrop with the track, and sums up a run."""

    def update(self, world: World, group: Group) -> None:
        world.drift(race_of(world).speed / track.IN_STEP)

    @hookimpl
    def summary(self, world: World, summary: Summary) -> None:
        results.sum_up(world, summary)

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        race, scroll = race_of(world), verb_of(world, Scroll)
        if scroll is None:
            return
        pieces = world.find("runner:field") + world.find("runner:barrier")
        # A frame falls between two ticks, and the track must keep step with what is on it.
        lag = max((it.y - canvas.position(it)[1] for it in pieces[:1]), default=0)
        distance = race.distance - lag
        scenery.draw_ground(canvas.below, race, distance, canvas.time)
        _signposts(world, canvas, race, scroll, distance)
        for piece in pieces:
            _mark(world, canvas, piece, distance)
        scenery.draw_walls(world, canvas.above, race, distance, (canvas.height - VIEW[1]) / 2)
        for player in world.players or [world.player]:
            figure.draw_runner(world, canvas, player, distance)
        hud.draw(world, canvas, race)
        if race.state in ("boot", "loading"):
            _loading(world, canvas, race, scroll.primaries)


def _signposts(world: World, canvas: Canvas, race: Race, scroll: Scroll, distance: float) -> None:
    """They are all on the ground, so that they hide nothing."""
    pen, here = canvas.below, track.RUNNER_Y + distance
    if ghost := ghost_of(world):
        figure.draw_ghost(world, pen, ghost, distance)
    elif canvas.best and scroll.score and not (verb_of(world, Combo) or race.banner[0]):
        figure.draw_line(pen, here - canvas.best / scroll.score, "BEST")
    for visit in (race.visit, next_visit(world)):
        if visit and visit.begins:
            figure.draw_line(pen, here - visit.begins, f"ZONE {visit.number}", visit.zone.color)
    title, words, until = race.banner
    if race.state == "play" and (strength := min(1, (until - world.time) * 2)) > 0:
        for action in world.mode.actions:
            title, words = (
                it.replace(f"{{{action}}}", canvas.control(action)) for it in (title, words)
            )
        color = faded(race.visit.zone.color if race.visit else WHITE, strength)
        pen.text(title, track.MIDDLE, 420, 25 if len(title) > 18 else 40, color, "center", 460)
        pen.paragraph(words, track.MIDDLE, 462, 400, 20, faded("#c8d0ea", strength), "center")


def _mark(world: World, canvas: Canvas, piece: Entity, distance: float) -> None:
    hue, row, pen = hue_of(piece), piece.state.get(ROW), canvas.above
    (x, y), body = canvas.position(piece), piece.content
    if hue is None or piece.intangible or abs(x - track.MIDDLE) > track.WIDTH / 2 + 8:
        return
    if row and piece.opacity < 0.5:
        box = x - body.width / 2, y - body.height / 2, body.width, body.height
        canvas.below.rect(*box, "#1f1c33", stroke=2, corner=6)
        return
    if row and row.at - distance > row.true_from:
        # It shimmers on the side that its colour is about to move to.
        for side in (-1, 1):
            tip, level = x + 22 + 16 * (canvas.time * 1.5 % 1), y + side * (body.height / 2 + 13)
            for back in (0, 13):
                points = [
                    (tip - back - 8, level - 6),
                    (tip - back, level),
                    (tip - back - 8, level + 6),
                ]
                pen.polygon(points, faded(WHITE, 0.9 - back / 26))
    if not canvas.symbols:
        return
    if isinstance(body, Barrier):
        width = 8 + 22 * len(hue.primaries)
        pen.rect(x - width / 2 - 2, y - 16, width + 4, 32, hue.color, corner=10)
        pen.rect(x - width / 2 + 1, y - 13, width - 2, 26, INK, corner=7)
        symbols(world, pen, hue.primaries, x, y, 18)
    elif hue.mixes:
        symbols(world, pen, hue.primaries, x, y, 17)
    else:
        symbols(world, pen, hue.primaries, x, y, 32, INK)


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
