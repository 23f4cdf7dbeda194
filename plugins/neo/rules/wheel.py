"""Changing colour, and showing which one the player has."""

import math
from collections.abc import Sequence

import attrs

from prismcade import VIEW, Bot, Canvas, Entity, Group, Verb, World, exact, hookimpl
from prismcade.plugins.neo.rules import hues
from prismcade.plugins.neo.rules.hues import HUE, RAINBOW

TARGET = "neo:target"
"""The key of a bot's memory under which it keeps whom it is after."""
#: The ticks between two notches of a bot's wheel: about what a person manages.
_NOTCH = 12


@attrs.frozen(kw_only=True)
class Wheel(Verb):
    """For a mode with `neo:match`: the actions `hue` (a dial) and `pick` (a number) change the
    player's colour. The player wears it, and so does the pointer `aim`. The mode may leave any of
    the three out."""

    legend: bool = True
    """Whether the colours are listed with their keys at the foot of the screen."""

    def update(self, world: World, group: Group) -> None:
        if palette := hues.palette(world):
            for player in world.players:
                self._turn(world, player, palette)

    def _turn(self, world: World, player: Entity, palette: Sequence[hues.Hue]) -> None:
        given = world.input_of(player)
        degrees = player[HUE]
        if "hue" in given and (steps := given.number("hue")):
            degrees = hues.turned(palette, degrees, steps)
        if "pick" in given and 1 <= (number := int(given.number("pick"))) <= len(palette):
            degrees = palette[number - 1].degrees
        if degrees == player[HUE]:
            return
        if (hue := hues.nearest(palette, degrees)) is not hues.nearest(palette, player[HUE]):
            world.sound("neo:hue_sound")
            world.effect("ripple", player.x, player.y, 60, hue.color)
        player[HUE] = degrees

    @hookimpl(trylast=True)
    def autoplay(self, world: World, bot: Bot) -> None:
        """Any game's bot turns the shorter way to the colour of its target, or the nearest foe."""
        palette, player = hues.palette(world), bot.player
        if world.tick % _NOTCH or world.prompt or not palette:
            return
        target = bot.memory.get(TARGET) or player.nearest_foe()
        if target and target[HUE] >= 0:
            here, there = (palette.index(hues.nearest(palette, it[HUE])) for it in (player, target))
            if ahead := (there - here) % len(palette):
                bot.actions["hue"] = 1 if ahead <= len(palette) / 2 else -1

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        if not (palette := hues.palette(world)):
            return
        for player in world.players or [world.player]:
            _show(player, canvas, hues.nearest(palette, player[HUE]))
        if self.legend:
            _legend(world, canvas)


def worn(player: Entity, canvas: Canvas) -> str:
    """A player's colour as it is drawn. A rainbow drifts slowly, so that it never strobes."""
    if player[RAINBOW]:
        return hues.spectrum(canvas.time * 120)
    return hues.color_at(hues.palette(player.world), player[HUE])


def _show(player: Entity, canvas: Canvas, hue: hues.Hue) -> None:
    color, given = worn(player, canvas), player.world.input_of(player)
    x, y = canvas.position(player)
    reach = player.radius * player.content.sprite_scale + 9
    canvas.below.circle(x, y, reach, color + "28")
    canvas.below.circle(x, y, reach, color, 2.5)
    marked = canvas.symbols and not player[RAINBOW]
    if marked:
        canvas.above.sprite(hue.id, x, y + reach + 3, 23)
    if "aim" in given:
        _pointer(canvas, *given.vector("aim"), color, hue.id if marked else "")
        if len(player.world.party) > 1:
            canvas.above.circle(*given.vector("aim"), 25, player.world.color_of(player), 2)


def _pointer(canvas: Canvas, x: float, y: float, color: str, symbol: str) -> None:
    if not (x or y):
        return
    pen = canvas.above
    pen.circle(x, y, 15, "#05060f", 6)
    pen.circle(x, y, 14, color, 3)
    for quarter in range(4):
        turn = quarter * math.pi / 2 + canvas.time * 0.8
        dx, dy = exact.cos(turn), exact.sin(turn)
        pen.line(x + dx * 15, y + dy * 15, x + dx * 23, y + dy * 23, color, 3)
    if symbol:
        pen.sprite(symbol, x, y, 22)
    else:
        pen.circle(x, y, 3, color)


def _legend(world: World, canvas: Canvas) -> None:
    palette, y = hues.palette(world), VIEW[1] - 24
    for index, hue in enumerate(palette):
        x = VIEW[0] / 2 + (index - (len(palette) - 1) / 2) * 58
        wearers = [it for it in world.players if hues.nearest(palette, it[HUE]) is hue]
        size, opacity = (33, 1.0) if wearers else (25, 0.6)
        if canvas.symbols:
            canvas.sprite(hue.id, x, y, size, opacity=opacity)
        else:
            canvas.circle(x, y, size * 0.42, hue.color + ("" if wearers else "99"))
        for ring, player in enumerate(wearers):
            color = world.color_of(player) if len(world.party) > 1 else "#ffffff"
            canvas.circle(x, y, 20 + 3 * ring, color, 2)
        if not wearers and "pick" in world.input:
            canvas.text(str(index + 1), x + 19, y + 11, 14, "#9aa6d0", "center")
