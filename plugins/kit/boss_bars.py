"""The part of a HUD that any game with bosses needs."""

import attrs

from prismcade import Canvas, Pixels, Verb, World, hookimpl
from prismcade.plugins.kit.horde.elites import ELITE

_FEW, _ACROSS, _MOST, _GAP = 3, 6, 12, 16


@attrs.frozen(kw_only=True)
class BossBars(Verb):
    """For a mode: show the name and health of each boss, and under an elite its health."""

    y: Pixels = 84
    """How far down the screen the first row is."""
    width: Pixels = 720
    """The room that up to three take. More lie in a thin row across the view, off the fight."""

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        for crown in world.find(ELITE)[:_MOST]:
            if (elite := crown.owner) and not elite.hidden:
                (x, y), share = canvas.position(elite), elite.health / elite.max_health
                canvas.above.bar(x - 26, y + crown.radius + 8, 52, 6, share, crown.content.color)
        bosses = sorted(world.find("boss"), key=lambda boss: boss.id)[:_MOST]
        if not bosses:
            return
        few, room = len(bosses) <= _FEW, canvas.width - 2 * _GAP
        room, size, thickness = (min(room, self.width), 18, 10) if few else (room, 16, 6)
        across = min(len(bosses), _ACROSS, max(1, int(room / 180)))
        width = min(520, (room + _GAP) / across - _GAP)
        for start in range(0, len(bosses), across):
            row = bosses[start : start + across]
            left = (canvas.width - len(row) * (width + _GAP) + _GAP) / 2
            y = self.y + 6 * (not few) + start // across * 34
            for place, boss in enumerate(row):
                x = left + place * (width + _GAP)
                level = f"  Lv {boss.level:.0f}" if boss.level > 1 else ""
                canvas.text(boss.content.name + level, x + width / 2, y, size, align="center")
                color = boss.tint or boss.content.color
                canvas.bar(x, y + 12, width, thickness, boss.health / boss.max_health, color)
