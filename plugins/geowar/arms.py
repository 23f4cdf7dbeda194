"""What the scripts of weapons, items and traits share."""

from prismcade import Attack, Body, Canvas, Death, Entity, Pickup, Steps, World
from prismcade.plugins.kit import Actor

#: How soon a weapon that found nothing to aim at looks again.
_GLANCE = 0.1
_FIRED = "geowar:fired"


def foes_near(centre: Entity, radius: float) -> list[Entity]:
    """The enemies and bosses that can be aimed at, nearest first."""
    near = centre.world.within(centre.x, centre.y, radius, team="enemy")
    return [it for it in near if it.role == "fighter" and not (it.hidden or it.intangible)]


def reload(self: Actor) -> Steps:
    """Wait for the tuning's `every`, and then for a foe within its `range`. It comes loaded."""
    if self.state.get(_FIRED):
        yield self.wait(self.tuning.every)
    self.state[_FIRED] = True
    while not self.nearest_foe(self.tuning.range):
        yield _GLANCE


def shots(weapon: Entity) -> int:
    """The tuning's `count`, with `extra_shots`."""
    return int(weapon.tuning.count + weapon["extra_shots"] + 1e-3)


def explode(source: Entity, at: Entity, blast: str, damage: float) -> None:
    """Set off a blast that has the side, power and size of what caused it."""
    world, area = source.world, (source.weapon or source)["area"]
    if isinstance(body := world.content(blast), Body):
        world.spawn(blast, at.x, at.y, source, damage=damage, radius=body.radius * area)


def is_blow(event: Attack, player: Entity | None) -> bool:
    """Whether a hit is about to hurt a player, and is no damage over time."""
    return event.target is player and not (event.cancelled or event.steady) and event.amount > 0


def is_kill(event: Death, player: Entity | None) -> bool:
    """Whether a player has killed a foe."""
    mine = player is not None and event.killer is player
    return mine and not event.cancelled and event.entity.team == "enemy"


def is_gem(event: Pickup) -> bool:
    """Whether a player is taking experience."""
    return not event.cancelled and "give_experience" in dict(event.item.content.verbs)


def players_like(world: World, number: str) -> list[Entity]:
    """The standing players who have a trait, told by a number of its tuning."""
    return [it for it in world.players if number in it.content.provenance.tuning]


def gauge(canvas: Canvas, player: Entity, share: float) -> None:
    """How far a trait has built up, under the player's feet."""
    if share:
        x, y = canvas.position(player)
        canvas.above.bar(x - 14, y + player.radius + 20, 28, 4, share, "#8ff0ff")
