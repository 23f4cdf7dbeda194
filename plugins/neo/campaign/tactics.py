"""What a bot knows of the campaign's rules: whom to shoot for the chain, and when to cast."""

import math

import numpy as np

from prismcade import Entity, exact
from prismcade.plugins.neo.campaign.chain import Chain, set_of
from prismcade.plugins.neo.campaign.magic import spell_of
from prismcade.plugins.neo.rules.hues import HUE, RAINBOW, hue_of
from prismcade.plugins.neo.rules.rewards import ELIXIRS

#: An enemy this near the bottom is shot whatever that costs.
_LAST_MOMENT = 110
_CROWD, _RANGE = 9, 230
_WAYS = [(exact.cos(at * math.tau / 16), exact.sin(at * math.tau / 16)) for at in range(16)]
Point = tuple[float, float]


def for_the_chain(player: Entity, enemies: list[Entity], chain: Chain) -> list[Entity]:
    """Those that can be killed without breaking the chain, and best of all now."""
    if player[RAINBOW]:
        return enemies
    wanted = set_of(player).hue
    late = [it for it in enemies if it.y > player.world.mode.height - _LAST_MOMENT]
    if late and not any(hue_of(it) is wanted for it in enemies):
        return late
    here = player.x, player.y
    bosses = [it for it in enemies if it.matches("boss")]
    others = [it for it in enemies if it not in bosses]
    if wanted:
        fitting = [it for it in others if hue_of(it) is wanted]
        clear = [it for it in fitting if _in_the_clear(here, it, enemies)]
        return clear or fitting or bosses
    clear = [it for it in others if _in_the_clear(here, it, enemies)]
    for some in (clear, others):
        colours = [it[HUE] for it in some]
        if sets := [it for it in clear if colours.count(it[HUE]) >= chain.kills]:
            return sets
    return clear or others or bosses


def vantage(player: Entity, target: Entity, enemies: list[Entity]) -> Point | None:
    """The nearest place with a clear line to a target, if another colour shields it from below."""
    if player[RAINBOW] or _in_the_clear((target.x, target.y + _RANGE), target, enemies):
        return None
    mode = player.world.mode
    ring = [(target.x + x * _RANGE, target.y + y * _RANGE) for x, y in _WAYS]
    inside = [(x, y) for x, y in ring if 44 < x < mode.width - 44 and 140 < y < mode.height - 96]
    clear = [it for it in inside if _in_the_clear(it, target, enemies)]
    return min(clear, key=lambda it: exact.hypot(it[0] - player.x, it[1] - player.y), default=None)


def enough_in_the_air(player: Entity, target: Entity) -> bool:
    """Whether the mana on its way will finish a target. More would spill on to those behind."""
    mana = player.world.group("projectile", "player")
    if len(mana) * player.power <= target.health + 1:
        return False
    x, y, vx, vy = target.x - mana["x"], target.y - mana["y"], mana["vx"], mana["vy"]
    speed = np.maximum(exact.hypot(vx, vy), 1)
    ahead, aside = (x * vx + y * vy) / speed, abs(x * vy - y * vx) / speed
    coming = (ahead > 0) & (aside < target.radius + 8) & (mana[HUE] == target[HUE])
    return bool(np.count_nonzero(coming) * player.power > target.health + 1)


def _in_the_clear(place: Point, target: Entity, enemies: list[Entity]) -> bool:
    dx, dy = target.x - place[0], target.y - place[1]
    length = exact.hypot(dx, dy) or 1
    for other in enemies:
        if other[HUE] != target[HUE]:
            x, y = other.x - place[0], other.y - place[1]
            ahead, aside = (x * dx + y * dy) / length, (x * dy - y * dx) / length
            if 0 < ahead < length and abs(aside) < other.radius + 8:
                return False
    return True


def wants_spell(player: Entity, enemies: list[Entity]) -> bool:
    """On a crowd. Against a boss it saves the gauge for Rainbow God."""
    spell = spell_of(player)
    return bool(spell and player[ELIXIRS] >= spell.cost and len(enemies) >= _CROWD)
