"""The kinds of content that games share."""

from typing import Annotated, ClassVar, Literal

import attrs

from prismcade import Amount, Body, Color, Gear, Lint, Pixels, Range, Seconds
from prismcade.plugins.kit.broods import lint_broods
from prismcade.plugins.kit.patterns.following import lint_leaders

Role = Literal["fighter", "shot", "pickup", "solid", "trigger", "none"]
Team = Literal["neutral", "player", "enemy"]
Layer = Annotated[int, Range(-100, 100)]
Speed = Annotated[float, Range(0, 1e5)]
Positive = Annotated[float, Range(0.01)]


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Enemy(Body):
    """A foe. It stands still and hurts by touch until verbs or a script give it more to do."""

    pool: ClassVar[str] = "waves"

    role: Role = "fighter"
    team: Team = "enemy"
    health: Annotated[float, Range(0.001)] = 10
    speed: Speed = 60
    damage: Amount = 5
    color: Color = "#ff5577"
    layer: Layer = 10
    experience: Amount = 1
    """What killing it is worth."""
    pack: Annotated[int, Range(1, 1000)] = 1
    """How many arrive together in a wave."""


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Boss(Enemy):
    """A great foe, with a name and a health bar. A mode may scale these figures up."""

    pool: ClassVar[str] = "bosses"

    health: Annotated[float, Range(0.001)] = 200
    radius: Pixels = 20
    damage: Amount = 10
    mass: Positive = 50
    layer: Layer = 20
    experience: Amount = 50


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Projectile(Body):
    """A shot or an area of damage. It takes the side and the power of whoever fires it."""

    role: Role = "shot"
    team: Team = "enemy"
    radius: Pixels = 6
    speed: Speed = 240
    damage: Amount = 5
    lifetime: Seconds = 5
    turns: Literal["rotate", "flip", "never"] = "rotate"
    layer: Layer = 40

    def lint(self, check: Lint) -> None:
        """Warn of content that multiplies without end, or follows nothing."""
        # That takes a look at all content, so the first shot does it for the rest.
        if next(it for it in check.content.values() if isinstance(it, Projectile)) is self:
            lint_broods(check)
            lint_leaders(check)


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Weapon(Gear):
    """Gear that attacks. Its verbs and script run while it is held."""

    pool: ClassVar[str] = "cards"

    damage: Amount = 10
    """Dealt by each shot that it fires, and by its script's beams, cones, blasts and shockwaves.
    If it is left out, a projectile deals its own."""

    def lint(self, check: Lint) -> None:
        """Warn of a projectile's damage that every weapon which fires it replaces."""
        # That takes a look at all content, so the first weapon does it for the rest.
        content = check.content
        weapons = (it for it in content.values() if isinstance(it, Weapon))
        if next(weapons) is not self:
            return
        setters = {it.id: it for it in (self, *weapons) if "damage" in it.provenance.written}
        dealt = {
            id for it in content.values() if it.id not in setters for id in it.provenance.needs
        }
        for weapon in setters.values():
            fired = {getattr(verb, "shot", "") for _, verb in weapon.verbs}
            for id in sorted((fired & weapon.provenance.needs) - dealt):
                shot = content.get(id)
                own = isinstance(shot, Projectile) and not shot.provenance.parents
                if shot and own and "damage" in shot.provenance.written:
                    text = f"This is never dealt: {weapon.id} sets the damage of its shots."
                    check.warn("damage", f"{text} Change it there.", id)


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Item(Gear):
    """Gear that changes its holder."""

    pool: ClassVar[str] = "cards"

    slot: bool = True
    """Whether it takes a slot. One that takes none is used up as soon as it is taken."""


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Collectible(Body):
    """Something on the ground that the player takes by touch. Its verbs say what it gives."""

    pool: ClassVar[str] = "drops"

    role: Role = "pickup"
    radius: Pixels = 8
    value: float = 1
    """What it is worth, in whatever its verbs give."""
    turns: Literal["rotate", "flip", "never"] = "never"
    layer: Layer = -10


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Obstacle(Body):
    """A circle or rectangle that blocks fighters. Shots fly over it."""

    pool: ClassVar[str] = "obstacles"

    role: Role = "solid"
    radius: Pixels = 40
    turns: Literal["rotate", "flip", "never"] = "never"
    layer: Layer = -20
