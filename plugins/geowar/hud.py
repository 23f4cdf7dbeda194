"""What Geo War shows over the field."""

import attrs

from prismcade import VIEW, Canvas, Entity, Gear, Verb, World, hookimpl
from prismcade.plugins.kit import BossRotation, ScoreDisplay

_WIDTH, _HEIGHT = VIEW
_MARGIN, _SLOT, _SLOTS_ACROSS = 20, 44, 12
_DIM, _PANEL, _EDGE = "#9fb0d8", "#0a0e20c8", "#34488c"
_EXPERIENCE, _GOLD, _HEALTHY, _HURT = "#2fe8c0", "#ffd54a", "#5dff9b", "#ff8c9e"
_LOW_HEALTH = 0.35
_HINT_SECONDS = 6
_SCORE = ScoreDisplay(x=_WIDTH - _MARGIN, y=38, size=28, color=_GOLD)


def _clock(seconds: float) -> str:
    minutes, rest = divmod(max(0, int(seconds)), 60)
    return f"{minutes}:{rest:02}"


@attrs.frozen(kw_only=True)
class Hud(Verb):
    """For a mode: show health, experience, time, score, gear and when the next boss comes.

    With several players, it leaves what is each one's own to `party_panels`.
    """

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        if len(world.party) == 1:
            _player(canvas, world.player)
        canvas.text(_clock(world.time), _WIDTH / 2, 38, 32, align="center")
        canvas.text(_outlook(world), _WIDTH / 2, 64, 16, _DIM, "center")
        _SCORE.draw(world, canvas)

        opening = world.tick < _HINT_SECONDS * 60 and not (world.prompt or canvas.replay)
        if opening and "move" in world.input:
            hint = f"Move with {canvas.control('move')}. Your weapons fire by themselves."
            width = canvas.measure(hint) + 40
            canvas.rect((_WIDTH - width) / 2, _HEIGHT - 130, width, 40, _PANEL, corner=20)
            canvas.text(hint, _WIDTH / 2, _HEIGHT - 110, 20, align="center")


def _player(canvas: Canvas, player: Entity) -> None:
    _health(canvas, player)
    needed = player["experience_needed"]
    share = min(1, player["experience"] / needed) if needed else 0
    canvas.bar(_MARGIN, 8, _WIDTH - 2 * _MARGIN, 8, share, _EXPERIENCE)
    canvas.text(f"Level {player.level:.0f}", _MARGIN, 66, 20, _EXPERIENCE)

    weapons = [gear for gear in player.gear if gear.matches("weapon")]
    _gear(canvas, weapons, _MARGIN + _SLOT / 2, 1)
    items = [gear for gear in player.gear if gear not in weapons]
    _gear(canvas, items, _WIDTH - _MARGIN - _SLOT / 2, -1)


def _health(canvas: Canvas, player: Entity) -> None:
    share = player.health / player.max_health
    color = _HURT if share < _LOW_HEALTH else _HEALTHY
    canvas.bar(_MARGIN, 28, 180, 20, share, color)
    if share < _LOW_HEALTH:
        _alarm(canvas)
    # A sliver of health is still alive, so it never reads 0.
    shown = max(1, round(player.health)) if player.health else 0
    canvas.text(f"{shown} / {player.max_health:.0f}", _MARGIN + 190, 38, 18, color)
    if share < 1:
        # In a fight nobody looks at the corner.
        x, y = canvas.position(player)
        canvas.above.bar(x - 20, y + player.radius + 13, 40, 5, share, color)


def _alarm(canvas: Canvas) -> None:
    """Low health has a shape too, for those to whom red and green are alike."""
    canvas.rect(_MARGIN - 3, 25, 186, 26, "#ffffff", 2, 7)
    canvas.text("LOW", _MARGIN + 172, 38, 16, align="right")


def _outlook(world: World) -> str:
    for _, verb in world.mode.verbs:
        if isinstance(verb, BossRotation):
            return verb.outlook(world)
    return ""


def _gear(canvas: Canvas, held: list[Entity], start: float, direction: int) -> None:
    for place, gear in enumerate(held):
        row, column = divmod(place, _SLOTS_ACROSS)
        x = start + direction * column * (_SLOT + 6)
        y = _HEIGHT - _MARGIN - _SLOT / 2 - 6 - row * (_SLOT + 16)
        most = gear.content.max_rank if isinstance(gear.content, Gear) else gear.rank
        left, top = x - _SLOT / 2, y - _SLOT / 2
        canvas.rect(left, top, _SLOT, _SLOT, _PANEL, corner=7)
        canvas.rect(left, top, _SLOT, _SLOT, _GOLD if gear.rank == most else _EDGE, 2, 7)
        canvas.sprite(gear.content.id, x, y, _SLOT - 10)
        pips = min(most, 10)
        for pip in range(pips):
            color = _GOLD if pip < gear.rank * pips / most else _EDGE
            step = _SLOT / pips
            canvas.rect(left + pip * step + 1, top + _SLOT + 3, step - 2, 4, color)
