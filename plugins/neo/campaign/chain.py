"""The chain: kills in sets of one colour, which multiply the score."""

from typing import Annotated

import attrs

from prismcade import (
    VIEW,
    Amount,
    Attack,
    Canvas,
    Death,
    Entity,
    Group,
    Range,
    Seconds,
    Share,
    Summary,
    Verb,
    World,
    hookimpl,
    only,
)
from prismcade.plugins.kit import nearest_player
from prismcade.plugins.neo.rules.hues import RAINBOW, Hue, hue_of
from prismcade.plugins.neo.rules.lookup import is_foe, player_behind
from prismcade.plugins.neo.rules.matching import caster_of
from prismcade.plugins.neo.rules.tally import hurts_player

LINKS = "neo:links"
"""The field that counts the links of a player's chain."""
OVERTIME = "neo:overtime"
"""Set in the world's state while nothing scores, so that to drag a fight out gains nothing."""
_SET = "neo:set"
_DIM, _GOLD, _BROKEN = "#9aa6d0", "#ffd54a", "#ff7088"
_WIDTH = 200


class Set:
    """The kills toward a player's next link."""

    def __init__(self) -> None:
        self.hue: Hue | None = None
        """None while any colour would do."""
        self.kills = 0
        self.lapses_at = 0.0
        self.best = 0
        """The most links in this run."""
        self.stage_best = 0
        self.breaks = 0


def set_of(player: Entity) -> Set:
    if _SET not in player.state:
        player.state[_SET] = Set()
    found: Set = player.state[_SET]
    return found


@attrs.frozen(kw_only=True)
class Chain(Verb):
    """For a mode with `neo:match`: kills score, times a multiplier. Each set of kills of one colour
    adds a link to the player's chain, and 1 to the multiplier. Another colour in mid-set breaks
    the chain. What a rainbow kills fits any set."""

    kills: Annotated[int, Range(1, 5)] = 3
    """How many make a set."""
    lapse: Seconds = 3
    """An unfinished set is dropped this long after its last kill, and the chain holds."""
    most: Annotated[int, Range(1, 1000)] = 50
    """The highest multiplier."""
    kept: Share = 0.5
    """The share of the multiplier that outlasts a hit on the player."""
    score: Amount = 50
    """Points for each point of a kill's experience."""

    def multiplier(self, player: Entity) -> int:
        return min(self.most, 1 + int(player[LINKS]))

    def award(self, player: Entity, points: float) -> float:
        """Score some points for a player, and return what they came to."""
        points *= self.multiplier(player) * (not player.world.state.get(OVERTIME))
        player.world.score += points
        return points

    def update(self, world: World, group: Group) -> None:
        for it in map(set_of, world.party):
            if it.kills and world.time >= it.lapses_at:
                it.hue, it.kills = None, 0

    @hookimpl(trylast=True)
    def death(self, world: World, event: Death) -> None:
        dead, source = event.entity, event.source
        if event.cancelled or not is_foe(dead):
            return
        player = player_behind(event.killer) if event.killer else nearest_player(dead)
        if source and not dead.matches("boss"):
            self._count(player, None if caster_of(source)[RAINBOW] else hue_of(dead))
        if points := self.award(player, dead["experience"] * self.score):
            color = _GOLD if player[LINKS] else "#ffffff"
            world.effect("text", dead.x, dead.y, color=color, text=f"{points:,.0f}")

    def _count(self, player: Entity, hue: Hue | None) -> None:
        world, now = player.world, set_of(player)
        if hue and now.hue and hue is not now.hue:
            now.kills, now.breaks = 0, now.breaks + 1
            if player[LINKS]:
                world.effect("text", player.x, player.y - 56, color=_BROKEN, text="Chain broken")
                world.sound("neo:break_sound")
            player[LINKS] = 0
        now.hue, now.kills, now.lapses_at = hue or now.hue, now.kills + 1, world.time + self.lapse
        if now.kills < self.kills:
            return
        now.hue, now.kills = None, 0
        player[LINKS] = links = int(player[LINKS]) + 1
        now.best, now.stage_best = max(now.best, links), max(now.stage_best, links)
        world.effect("text", player.x, player.y - 56, color=_GOLD, text=f"Chain {links}")
        world.sound("neo:link_sound")
        world.emit("neo:linked", player=player, links=links)

    @hookimpl(trylast=True)
    @only("character")
    def attack(self, event: Attack) -> None:
        if hurts_player(event):
            event.target[LINKS] = int((self.multiplier(event.target) - 1) * self.kept)

    @hookimpl
    def summary(self, summary: Summary) -> None:
        best = set_of(summary.player).best
        summary.drop("", "Best chain")
        summary.line("", "Best chain", f"{best} link{'s' * (best != 1)}")

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        for player, left in zip(world.party, (290, VIEW[0] - 290 - _WIDTH), strict=False):
            self._gauge(player, canvas, left, VIEW[1] - 24)
        for player in world.players:
            # Eyes are on Neo, so the set is shown there too.
            now, (x, y) = set_of(player), canvas.position(player)
            x += 48 if x < world.mode.width - 70 else -48
            top, height = y - 8 * self.kills - 2, 16 * self.kills + 4
            if now.kills:
                canvas.above.rect(x - 10, top, 20, height, "#05060fb0", corner=9)
                canvas.above.rect(x - 10, top, 20, height, "#7884c0", 1, 9)
            for place in range(now.kills):
                spot = x, top + height - 11 - place * 16
                if now.hue:
                    canvas.above.sprite(now.hue.id, *spot, 15)
                else:
                    canvas.above.circle(*spot, 5, "#ffffff")

    def _gauge(self, player: Entity, canvas: Canvas, left: float, y: float) -> None:
        now, links, step = set_of(player), int(player[LINKS]), 84 / self.kills
        for place in range(self.kills):
            x = left + (place + 0.5) * step
            canvas.circle(x, y - 2, 12, "#05060fc0")
            canvas.circle(x, y - 2, 12, "#4a5590", 1.5)
            if place < now.kills and now.hue:
                canvas.sprite(now.hue.id, x, y - 2, 21)
            elif place < now.kills:
                canvas.circle(x, y - 2, 7, "#ffffff")
        if now.kills and self.lapse:
            share = (now.lapses_at - player.world.time) / self.lapse
            canvas.rect(left + 2, y + 13, 80 * min(1, max(0, share)), 3, _DIM)
        canvas.text(f"×{self.multiplier(player)}", left + 92, y - 1, 26, _GOLD if links else _DIM)
        if links:
            canvas.text(f"Chain {links}", left + 154, y + 1, 16, _DIM)
