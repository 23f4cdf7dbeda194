"""Draws the track, its walls and its weather. What lies beyond the walls is the backdrop."""

from __future__ import annotations

from prismcade import VIEW, Pen, World
from prismcade.plugins.runner import track
from prismcade.plugins.runner.race import Race
from prismcade.plugins.runner.swatches import BLACK, INK, WHITE, faded

_DASH, _POST = 90, 180
#: Streaks begin at this speed.
_BRISK = 270


def draw_ground(pen: Pen, race: Race, distance: float, time: float) -> None:
    length = 26 + race.speed / 20
    for lane in range(1, track.LANES):
        x = track.LEFT + lane * track.LANE
        for top in range(-_DASH, VIEW[1], _DASH):
            pen.rect(x - 1, top + distance % _DASH, 2, length, "#232738")
    into = min(1, (distance - race.visit.begins) / 400) if race.visit and race.visit.begins else 1
    if race.weather.slip:
        pen.rect(track.LEFT, 0, track.WIDTH, VIEW[1], faded("#5aa8e6", 0.1 * into))
    if race.weather.dark:
        _lamp(pen, race, into)
    if gust := race.weather.gust(distance):
        # Each arrow keeps its way across the track, and fades as the wind drops and turns.
        way, strength = (1 if gust > 0 else -1), abs(gust) / race.weather.wind
        for index in range(14):
            x = track.LEFT + (index * 197 + way * time * 420) % track.WIDTH
            y, color = 30 + index * 49, faded("#aebbe8", 0.3 * strength)
            pen.line(x - way * 60, y, x, y, color)
            pen.polygon([(x, y - 6), (x + way * 12, y), (x, y + 6)], color)


def _lamp(pen: Pen, race: Race, strength: float) -> None:
    edge = track.RUNNER_Y - race.weather.sight
    pen.rect(track.LEFT, 0, track.WIDTH, edge, faded(BLACK, 0.9 * strength))
    for step in range(8):
        top, depth = edge + step * 24, 24 if step < 7 else VIEW[1]
        pen.rect(
            track.LEFT, top, track.WIDTH, depth, faded("#8f80e0", 0.016 * (step + 1) * strength)
        )


def draw_walls(world: World, pen: Pen, race: Race, distance: float, band: float) -> None:
    """They wear the runner's colour, and with the backdrop's front layers they hide the ends of
    sliding rows. A tall view has a band above and below, in which no more of the course shows
    than in any other."""
    color = race.worn.color if race.worn else WHITE
    top, height = -band - 100, VIEW[1] + 2 * band + 200
    if not _has_sides(world, race):
        pen.rect(-100, top, track.LEFT + 100, height, BLACK)
        pen.rect(track.RIGHT, top, track.LEFT + 100, height, BLACK)
    for y, seam in ((top, -2), (VIEW[1], VIEW[1])) if band else ():
        pen.rect(track.LEFT, y, track.WIDTH, band + 100, INK)
        pen.rect(track.LEFT, seam, track.WIDTH, 2, faded(color, 0.35))
    rush = max(0, race.speed - _BRISK) / 100

    def strip(out: float, width: float, y: float, length: float, shade: str) -> None:
        pen.rect(track.LEFT - out - width, y, width, length, shade)
        pen.rect(track.RIGHT + out, y, width, length, shade)

    strip(track.WALL, 10, top, height, faded(BLACK, 0.35))
    strip(0, track.WALL, top, height, "#161a2b")
    strip(track.WALL - 4, 4, top, height, "#323a58")
    for y in range(int(top) // _POST * _POST - _POST, int(top + height), _POST):
        strip(4, track.WALL - 8, y + distance % _POST, 3, "#090b14")
        strip(13, 9, y + distance % _POST + 40, 22 + 26 * rush, faded(color, 0.75))
    strip(0, 9, top, height, faded(color, 0.2))
    strip(0, 3, top, height, color)
    # Streaks rush by outside: more, longer and brighter with the speed.
    for streak in range(min(round(5 * rush), 20)):
        y = (distance * (1.5 + streak % 3 * 0.4) + streak * 277) % (VIEW[1] + 400) - 350
        shade = faded(WHITE, min(0.3, 0.07 + 0.04 * rush) + streak % 2 * 0.08)
        strip(track.WALL + 14 + streak * 113 % 300, 2, y, min(50 + 60 * rush, 320), shade)


def _has_sides(world: World, race: Race) -> bool:
    id = race.visit.zone.backdrop if race.visit else ""
    backdrop = (world.content(id) if id else None) or world.mode.backdrop
    return any(it.front for it in getattr(backdrop, "layers", {}).values())
