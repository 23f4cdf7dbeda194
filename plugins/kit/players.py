"""Which of several players a rule is about."""

from prismcade import Entity, World


def nearest_player(entity: Entity) -> Entity:
    """The closest player who still stands; `world.player` once none does."""
    players = entity.world.players or [entity.world.player]
    return min(players, key=entity.distance_to) if len(players) > 1 else players[0]


def top_level(world: World) -> float:
    """The level that enemies are matched to: the highest among the players who still stand."""
    return max([player.level for player in world.players or [world.player]])
