"""The numbers of a run that conditions can test."""

import math
from typing import Literal

from prismcade import Content, Entity, World
from prismcade.plugins.kit.horde.danger import danger_of
from prismcade.plugins.kit.progress.achievements import Condition, has
from prismcade.plugins.kit.progress.gold import EARNED
from prismcade.plugins.kit.summary import holdings


class Figures:
    def __init__(self, world: World) -> None:
        self._world = world
        self._players = world.party
        self._mode = world.find(world.mode.id)
        self._counted: dict[str, Content] = {}
        self._labels: dict[tuple[str, str], dict[str, bool]] = {}
        self._tallies: dict[str, list[tuple[Content, float]]] = {}

    def refresh(self) -> None:
        """Tallies are read once, for all the conditions that are tested together."""
        self._tallies.clear()

    def read(self, condition: Condition, writer: Content) -> float:
        if condition.field:
            return max(it[condition.field] for it in (*self._players, *self._mode))
        if condition.state:
            value = self._world.state.get(condition.state)
            return float(value) if isinstance(value, int | float) and abs(value) < math.inf else 0
        return float(self._figure(condition, writer))

    def _figure(self, condition: Condition, writer: Content) -> float:
        world, label = self._world, condition.of

        def among(entities: list[Entity]) -> list[Entity]:
            return [it for it in entities if has(it.content, label, writer)]

        def held() -> list[list[int]]:
            return [
                [n for it, n in holdings(each) if has(it, label, writer)] for each in self._players
            ]

        match figure := condition.figure:
            case "killed" | "taken" | "spawned" | "damage":
                counts = self.tally(figure)
                if not label:
                    # Bare, they are about the player's doings: not their own death, nor the foes'.
                    side = "player" if figure == "killed" else "enemy" if figure == "damage" else ""
                    return math.fsum(n for it, n in counts if getattr(it, "team", None) != side)
                labelled = self._labelled(label, writer)
                return math.fsum([count for it, count in counts if labelled[it.id]])
            case "playing":
                return len(among(self._players))
            case "held":
                return max(map(len, held()))
            case "rank":
                return max(max(ranks, default=0) for ranks in held())
            case "present":
                return world.count(label)
        plain: dict[str, float] = {
            "time": world.time,
            "score": world.score,
            "level": max(it.level for it in self._players),
            "won": world.outcome == "won",
            "runs": world.outcome in ("won", "lost"),
            "daily": bool(world.daily),
            "danger": danger_of(world).level,
            "gold": world.state.get(EARNED, 0),
            "players": len(self._players),
        }
        return plain[figure]

    def _labelled(self, label: str, writer: Content) -> dict[str, bool]:
        """For each id that has been counted, whether it has a label."""
        known = self._labels.setdefault((label, writer.provenance.source), {})
        for id in self._counted.keys() - known.keys():
            known[id] = has(self._counted[id], label, writer)
        return known

    def tally(
        self, what: Literal["killed", "taken", "spawned", "damage"]
    ) -> list[tuple[Content, float]]:
        if what not in self._tallies:
            found = ((self._world.content(id), it) for id, it in self._world.tally(what).items())
            self._tallies[what] = [(content, it) for content, it in found if content]
            self._counted |= {content.id: content for content, _ in self._tallies[what]}
        return self._tallies[what]
