"""The kinds of content that games share."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

import attrs

from prismcade import Amount, Body, Color, Content, Gear, Lint, Pixels, Range, Ref, Seconds
from prismcade.plugins.kit.broods import lint_broods
from prismcade.plugins.kit.patterns.following import lint_leaders

Role = Literal["fighter", "shot", "pickup", "solid", "trigger", "none"]
Team = Literal["neutral", "player", "enemy"]
Layer = Annotated[int, Range(-100, 100)]
Speed = Annotated[float, Range(0, 1e5)]
Positive = Annotated[float, Range(0.01)]
Rarity = Literal["common", "uncommon", "rare", "epic", "legendary"]

#: A name from the tuning, in a line of `details`.
FIGURE = re.compile(r"\{(\w+)(%?)\}")
#: Of a key that came after the first release: a plugin's own verb of that name wins.
_ADDED = {"added": True}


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
class _Card(Gear):
    pool: ClassVar[str] = "cards"

    rarity: Rarity = attrs.field(default="common", metadata=_ADDED)
    """The rarer it is, the less often it is first offered. Its card says so."""
    details: tuple[str, ...] = attrs.field(default=(), metadata=_ADDED)
    """Lines for its card. `{heal}` stands for that number of its `tuning` times the rank, and
    `{chance%}` for a share. A line that starts with `▼` is a penalty."""

    def lint(self, check: Lint) -> None:
        """Warn of a figure that its card cannot fill in."""
        for name, _ in FIGURE.findall(" ".join(stock_key(self, "details", ()))):
            if name not in self.provenance.tuning:
                check.warn("details", f"{self.id} has no '{name}' in its tuning.")


def stock_key(content: Content, key: str, otherwise: Any) -> Any:
    """A newer key of weapons or items, unless the kind lacks it or has its own of that name."""
    field = getattr(attrs.fields(type(content)), key, None) if isinstance(content, _Card) else None
    return getattr(content, key) if field and "added" in field.metadata else otherwise


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Weapon(_Card):
    """Gear that attacks. Its verbs and script run while it is held."""

    damage: Amount = 10
    """Dealt by each shot that it fires, and by its script's beams, cones, blasts and shockwaves.
    If it is left out, a projectile deals its own."""
    evolves: Mapping[Literal["with", "into"], Annotated[str, Ref(needed=False)]] = attrs.field(
        factory=dict, metadata=_ADDED | {"inherited": False}
    )
    """`{ with = "item", into = "weapon" }`: at its top rank, the next chest turns it into the
    other weapon if the item is held. Without `with`, it needs none. A child does not inherit it."""

    def lint(self, check: Lint) -> None:
        """Warn of an evolution that cannot happen, and of damage that is never dealt."""
        super().lint(check)
        if evolves := stock_key(self, "evolves", {}):
            item, into = (check.content.get(evolves.get(key, "")) for key in ("with", "into"))
            never = f"{self.id} never evolves"
            if "into" not in evolves:
                check.warn("evolves", f'{never}: say what it becomes, with into = "weapon".')
            elif into and (into is self or not isinstance(into, Weapon)):
                check.warn("evolves.into", f"{never}: {into.id} is not another weapon.")
            if item and (used_up(item) or not isinstance(item, Gear)):
                check.warn("evolves.with", f"{never}: {item.id} cannot be held.")
        self._lint_shots(check)

    def _lint_shots(self, check: Lint) -> None:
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
                if shot and own and "damage" in shot.provenance.written and not _lent(shot, weapon):
                    text = f"This is never dealt: {weapon.id} sets the damage of its shots."
                    check.warn("damage", f"{text} Change it there.", id)


def _lent(shot: Content, weapon: Content) -> bool:
    """Whether the shot's damage is as another author left it, for whoever may use the shot."""
    home = shot.provenance.source
    return shot.provenance.packs.get("damage", home) == home != weapon.provenance.source


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Item(_Card):
    """Gear that changes its holder."""

    slot: bool = True
    """Whether it takes a slot. One that takes none is used up as soon as it is taken."""


def used_up(content: Content) -> bool:
    """Whether it is an item that is gone as soon as it is taken."""
    return isinstance(content, Item) and not content.slot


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
