"""Levels of danger: harder rules that the player chooses before a run."""

from typing import Annotated, ClassVar

import attrs

from prismcade import (
    VIEW,
    Amount,
    Body,
    Canvas,
    Entity,
    Pixels,
    Range,
    Summary,
    Verb,
    World,
    hookimpl,
    only,
)
from prismcade.plugins.kit.kinds import Team
from prismcade.plugins.kit.scaling import UNCHANGED, Factor, Factors, scale_by


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Danger(Body):
    """A level of danger, for a mode with the verb `dangers`. If it has verbs or a script, they run
    for the whole run, on the enemies' side and from the middle of the arena."""

    pool: ClassVar[str] = "prismcade:dangers"

    team: Team = "enemy"
    level: Annotated[int, Range(0, 1000)] = 1
    """Its number, for `--danger` and for the order of the choice. The lowest is the default."""
    enemies: Factors = UNCHANGED
    """Multiplies the figures of enemies."""
    bosses: Factors = UNCHANGED
    """The same for bosses."""
    horde: Factor = 1
    """Multiplies the rate of `waves`."""
    elites: Factor = 1
    """Multiplies how often they bring an elite."""
    score: Amount = 1
    """Multiplies the points of `loot`."""


_NONE = Danger()


def danger_of(world: World) -> Danger:
    """The run's level of danger, or else one that changes nothing."""
    return chosen if isinstance(chosen := world.danger, Danger) else _NONE


@attrs.frozen(kw_only=True)
class Dangers(Verb):
    """For a mode: apply the level of danger that was chosen, and show any above the first."""

    x: Pixels = VIEW[0] - 20
    """Where on the screen its name ends."""
    y: Pixels = 116
    """How far down that is."""

    @hookimpl
    def start(self, world: World) -> None:
        danger = danger_of(world)
        acts = danger.verbs or danger.provenance.lua or danger.provenance.code
        if acts and (entity := world.spawn(danger.id, world.mode.width / 2, world.mode.height / 2)):
            entity.opacity = 0

    @hookimpl
    @only("enemy", "boss")
    def spawn(self, world: World, entity: Entity) -> None:
        danger = danger_of(world)
        plain = (danger.enemies, danger.bosses) == (UNCHANGED, UNCHANGED)
        if not plain and entity.team == "enemy":
            scale_by(entity, danger.bosses if entity.matches("boss") else danger.enemies)

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        if (danger := danger_of(world)).level > 1:
            canvas.sprite(danger.id, self.x - 11, self.y, 22)
            canvas.text(danger.name, self.x - 28, self.y, 16, danger.color, "right")

    @hookimpl
    def summary(self, world: World, summary: Summary) -> None:
        if summary.final and (level := danger_of(world).level) > 1:
            summary.line("", "Danger", level)
