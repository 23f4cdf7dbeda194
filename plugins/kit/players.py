"""Which of several players a rule is about."""

from prismcade import Entity, World


def nearest_player(entity: Entity) -> Entity:
    """The closest player who still stands; `world.player` once none does."""
    world = entity.world
    return min(world.players, key=entity.distance_to, default=world.player)


def top_level(world: World) -> float:
    """The level that enemies are matched to: the highest among the players who still stand."""
    return max([player.level for player in world.players], default=world.player.level)
