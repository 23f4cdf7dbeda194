"""Neo's HUD, and the sky behind a level."""

import attrs

from prismcade import STEP, VIEW, Canvas, Entity, Seconds, Verb, World, hookimpl
from prismcade.plugins.kit import Lives, ScoreDisplay
from prismcade.plugins.neo.rules.lookup import rule
from prismcade.plugins.neo.rules.stages import STAGE, Stage

_WIDTH = VIEW[0]
_DIM = "#9aa6d0"
_SCORE = ScoreDisplay()


@attrs.frozen(kw_only=True)
class Hud(Verb):
    """For a mode: health, lives, the level and the score."""

    hints: Seconds = 10
    """How long the controls are shown for at the start."""

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        for player in world.party:
            _health(player, canvas)
        _SCORE.draw(world, canvas)
        if stage := world.state.get(STAGE):
            _stage(world, canvas, stage)
        if world.tick * STEP < self.hints and not (world.prompt or canvas.replay):
            _hints(world, canvas, min(1, self.hints - world.tick * STEP))


def _health(player: Entity, canvas: Canvas) -> None:
    world = player.world
    share = player.health / player.max_health * (player in world.players)
    color = "#ff4d6d" if share < 0.3 else "#ffa8c0"
    lives = rule(world, Lives)
    if len(world.party) > 1:
        y = row_of(player)
        canvas.badge(player, 34, y, 20)
        canvas.bar(54, y - 7, 150, 14, share, color)
        if lives:
            canvas.sprite(player.content.id, 224, y, 24)
            canvas.text(f"×{player[lives.field]:.0f}", 238, y, 18)
    else:
        canvas.bar(24, 20, 240, 16, share, color)
        if lives and not lives.icons:
            lives.draw_icons(world, canvas, 40, 60)
    if 0 < share < 1:
        # Eyes are on Neo, not on the corner.
        x, y = canvas.position(player)
        canvas.above.bar(x - 22, y - 44, 44, 5, share, color)


def row_of(player: Entity) -> float:
    """The middle of a player's row, at the top left of the screen."""
    return 34 * player.world.seat_of(player) - 6


def _stage(world: World, canvas: Canvas, stage: Stage) -> None:
    for band in range(12):
        canvas.below.rect(0, band * 22, world.mode.width, 22, f"{stage.color}{36 - band * 3:02x}")
    canvas.text(stage.title, _WIDTH / 2, 24, 20, align="center")
    canvas.bar(_WIDTH / 2 - 130, 42, 260, 5, stage.progress, _DIM)


def _hints(world: World, canvas: Canvas, opacity: float) -> None:
    shown = [action for action in ("move", "cast", "hue") if action in world.input]
    # Each names the keys of every player.
    step, y = 220 if len(world.party) == 1 else 340, VIEW[1] - 102
    for place, action in enumerate(shown):
        x = _WIDTH / 2 + (place - (len(shown) - 1) / 2) * step
        if any(abs(it.x - x) < step / 2 and abs(it.y - y - 10) < 50 for it in world.players):
            continue  # It would hide him.
        alpha = f"{int(opacity * 255):02x}"
        canvas.text(canvas.control(action), x, y, 20, f"#ffffff{alpha}", "center")
        canvas.text(world.mode.actions[action].label, x, y + 21, 16, _DIM + alpha, "center")
