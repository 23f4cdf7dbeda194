"""A formation on its way down."""

import math
from collections.abc import Iterator, Mapping

from prismcade import STEP, Entity, World, exact
from prismcade.plugins.neo.campaign.stage import Formation

#: It swoops in until its middle is this far down, so that the puzzle is seen whole.
_ENTRY, _RUSH = 190, 260
_MARGIN, _ABOVE = 60, 40
_SWAY_SECONDS, _FASTEST = 5, 700


class Flight:
    def __init__(self, world: World, formation: Formation, letters: Mapping[str, str]) -> None:
        self._formation, self._clock = formation, 0.0
        places = [it for it in _places(formation) if letters.get(it[0])]
        turning = bool(formation.spin)
        wide = max((exact.hypot(x, y) if turning else abs(x) for _, x, y, _ in places), default=0)
        deep = max((exact.hypot(x, y) if turning else abs(y) for _, x, y, _ in places), default=0)
        room = min(world.mode.width / 2, wide + abs(formation.sway) + _MARGIN)
        self._x = min(max(formation.x * world.mode.width, room), world.mode.width - room)
        self._y = -deep - _ABOVE
        self._members = [
            (enemy, x, y, way)
            for letter, x, y, way in places
            if (enemy := world.spawn(letters[letter], self._x + x, self._y + y))
        ]
        for enemy in self.members:
            enemy.steered = not formation.loose
        self.last: Entity | None = None
        """The member that was the last to go, once all have."""

    @property
    def members(self) -> list[Entity]:
        return [it[0] for it in self._members]

    def advance(self) -> bool:
        """Steer each member to its place, and say whether any is left."""
        before, formation = self._members, self._formation
        self._members = [it for it in before if it[0].alive]
        if not self._members:
            self.last = before[-1][0] if before else None
            return False
        if formation.loose:
            return True
        # Whatever slows or hastens its members does so to it: the stage, a twist, a spell.
        pace = min(it.speed / it.content.speed if it.content.speed else 1 for it in self.members)
        self._clock += pace * STEP
        rush = _RUSH * min(1, max(0, 1 - self._y / _ENTRY))
        self._y += (formation.speed + rush) * pace * STEP
        turn = math.radians(formation.spin * self._clock)
        cos, sin = exact.cos(turn), exact.sin(turn)
        swing = formation.sway * exact.sin(self._clock * math.tau / _SWAY_SECONDS)
        for enemy, x, y, way in self._members:
            spin, sway = (way, 1) if formation.rings else (1, way)
            to_x = self._x + x * cos - y * sin * spin + swing * sway
            to_y = self._y + x * sin * spin + y * cos
            enemy.vx = min(max((to_x - enemy.x) / STEP, -_FASTEST), _FASTEST)
            enemy.vy = min(max((to_y - enemy.y) / STEP, -_FASTEST), _FASTEST)
        return True


def _places(formation: Formation) -> Iterator[tuple[str, float, float, int]]:
    """Each letter, its place from the middle, and which way its rank or ring goes."""
    lines, gap = formation.lines, formation.gap
    for rank, line in enumerate(lines):
        way = -1 if rank % 2 else 1
        for at, letter in enumerate(line):
            if formation.rows:
                x, y = at - (len(line) - 1) / 2, rank - (len(lines) - 1) / 2
            else:
                reach, turn = rank + 0.7 * (len(lines[0]) > 1), math.tau * at / len(line)
                x, y = exact.sin(turn) * reach, exact.cos(turn) * reach
            yield letter, x * gap, y * gap, way
