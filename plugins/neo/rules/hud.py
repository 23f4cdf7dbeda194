"""Neo's HUD, and the sky behind a level."""

import attrs

from prismcade import VIEW, Canvas, Verb, World, hookimpl
from prismcade.plugins.neo.rules import hues
from prismcade.plugins.neo.rules.lives import LIVES, Lives
from prismcade.plugins.neo.rules.lookup import rule
from prismcade.plugins.neo.rules.rewards import ELIXIRS, Ultimate
from prismcade.plugins.neo.rules.stages import STAGE, Stage

_WIDTH, _HEIGHT = VIEW
_DIM, _ELIXIR = "#9aa6d0", "#5cf59a"


@attrs.frozen(kw_only=True)
class Hud(Verb):
    """For a mode: health, lives, the level, the score and the ultimate gauge."""

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        _health(world, canvas)
        canvas.text(f"{world.score:,.0f}", _WIDTH - 24, 30, 32, align="right")
        if canvas.best:
            canvas.text(f"Best {canvas.best:,.0f}", _WIDTH - 24, 58, 16, _DIM, "right")
        if stage := world.state.get(STAGE):
            _stage(world, canvas, stage)
        if ultimate := rule(world, Ultimate):
            _gauge(world, canvas, ultimate)


def _health(world: World, canvas: Canvas) -> None:
    player = world.player
    share = player.health / player.max_health
    color = "#ff4d6d" if share < 0.3 else "#ffffff"
    canvas.bar(24, 20, 240, 16, share, color)
    if lives := rule(world, Lives):
        for place in range(min(7, max(lives.count, int(player[LIVES])))):
            opacity = 1 if place < player[LIVES] else 0.18
            canvas.sprite(player.content.id, 40 + place * 36, 60, 30, opacity=opacity)
    if share < 1:
        # Eyes are on Neo, not on the corner.
        x, y = canvas.position(player)
        canvas.above.bar(x - 22, y - 44, 44, 5, share, color)


def _stage(world: World, canvas: Canvas, stage: Stage) -> None:
    for band in range(12):
        canvas.below.rect(0, band * 22, world.mode.width, 22, f"{stage.color}{36 - band * 3:02x}")
    canvas.text(stage.title, _WIDTH / 2, 24, 20, align="center")
    canvas.bar(_WIDTH / 2 - 130, 42, 260, 5, stage.progress, _DIM)


def _gauge(world: World, canvas: Canvas, ultimate: Ultimate) -> None:
    left, ready, y = ultimate.left(world), ultimate.ready(world), _HEIGHT - 32.0
    step = 238 / ultimate.cost
    filled = left / ultimate.seconds * ultimate.cost if left else world.player[ELIXIRS]
    for place in range(ultimate.cost):
        x, share = 24 + place * step, min(1, filled - place)
        color = hues.spectrum(place / ultimate.cost * 330) if left or ready else _ELIXIR
        canvas.rect(x, y, step - 5, 14, "#05060fc0", corner=4)
        if share > 0:
            canvas.rect(x, y, max(2, (step - 5) * share), 14, color, corner=4)
        canvas.rect(x, y, step - 5, 14, color if share > 0 else "#4a5590", 1.5, 4)
    if left:
        canvas.text(f"Rainbow God  {left:.1f}", 24, y - 16, 18)
    elif ready:
        canvas.text(f"Rainbow God: {canvas.control('ultimate')}", 24, y - 16, 20)
        x, y = canvas.position(world.player)
        for place in range(7):
            turn = (canvas.time * 90 + place * 360 / 7) % 360
            spot = complex(x, y) + 42 * 1j ** (turn / 90)
            canvas.above.circle(spot.real, spot.imag, 3.5, hues.spectrum(place * 48))
    else:
        canvas.text(f"Elixir {world.player[ELIXIRS]:g} / {ultimate.cost}", 24, y - 16, 16, _DIM)
