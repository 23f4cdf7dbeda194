"""The part of a HUD that any game with several players needs."""

import attrs

from prismcade import VIEW, Canvas, Entity, Pixels, Verb, World, hookimpl
from prismcade.plugins.kit.lives import Lives
from prismcade.plugins.kit.summary import holdings

_WIDTH, _HEIGHT, _MARGIN, _ICON = 304, 72, 12, 23
_PANEL, _DIM, _HURT, _HEALTHY, _EXPERIENCE = "#0a0e20d8", "#9fb0d8", "#ff4d6d", "#5dff9b", "#2fe8c0"
_LOW_HEALTH = 0.35


@attrs.frozen(kw_only=True)
class PartyPanels(Verb):
    """For a mode: with two or more players, show each one's health, level, lives and gear."""

    y: Pixels = VIEW[1] - _HEIGHT - 8
    """The top of the row of panels."""

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        party = world.party
        for place, player in enumerate(party if len(party) > 1 else ()):
            x = _MARGIN + place * (VIEW[0] - 2 * _MARGIN - _WIDTH) / (len(party) - 1)
            _panel(world, canvas, player, x, self.y)


def _panel(world: World, canvas: Canvas, player: Entity, x: float, y: float) -> None:
    color, stands = world.color_of(player), player in world.players
    canvas.rect(x, y, _WIDTH, _HEIGHT, _PANEL, corner=9)
    canvas.rect(x, y, _WIDTH, _HEIGHT, color if stands else _DIM, 2, 9)
    canvas.badge(player, x + 22, y + 22, 22)
    share = player.health / player.max_health * stands
    ink = _HURT if share < _LOW_HEALTH else _HEALTHY
    canvas.bar(x + 44, y + 11, 130, 14, share, ink)
    canvas.text(
        f"{max(1, round(player.health)):,}" if stands else "Fallen", x + 181, y + 19, 17, ink
    )
    if needed := player["experience_needed"]:
        canvas.bar(x + 44, y + 29, 130, 5, min(1, player["experience"] / needed), _EXPERIENCE)
    lives = f"×{player[Lives.field]:.0f}" * bool(player[Lives.field])
    level = f"Lv {player.level:.0f}" * bool(needed)
    canvas.text(f"{lives} {level}".strip(), x + _WIDTH - 10, y + 19, 17, _EXPERIENCE, "right")
    held = holdings(player)
    step = min(_ICON + 1, (_WIDTH - 16) / max(1, len(held)))
    for place, (gear, rank) in enumerate(held):
        left = x + 8 + place * step
        canvas.sprite(gear.id, left + step / 2, y + 51, _ICON, opacity=1 if stands else 0.4)
        canvas.bar(left + 2, y + 64, step - 4, 3, rank / gear.max_rank, "#ffd54a")
    if 0 < share < 1:
        # In a fight nobody looks at the corner.
        x, y = canvas.position(player)
        canvas.above.bar(x - 20, y + player.radius + 13, 40, 5, share, ink)
