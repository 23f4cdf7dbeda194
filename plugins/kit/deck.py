"""Drawing lots, and what a player will have no more of."""

from prismcade import Content, Entity, Gear, World
from prismcade.plugins.kit.evolution import outgrown

LUCK = "prismcade:luck"
BANISHED = "prismcade:banished"


def draw_lots(world: World, pool: list[tuple[Content, float]], count: int = 1) -> list[Content]:
    """Up to `count` different entries of a pool, drawn by weight."""
    left = dict(pool)
    drawn: list[Content] = []
    while left and len(drawn) < count:
        drawn.append(world.random.choices(list(left), list(left.values()))[0])
        del left[drawn[-1]]
    return drawn


def ruled_out(player: Entity, content: Content) -> bool:
    """Whether a player has banished some gear, or holds what it evolves into."""
    return content.id in player.state.get(BANISHED, ()) or outgrown(player, content)


def wanted(world: World, content: Content) -> bool:
    """Whether something is worth dropping: not if every player has ruled it out."""
    if not (isinstance(content, Gear) and world.players):
        return True
    return not all(ruled_out(player, content) for player in world.players)


def draw_drop(world: World, pool: str) -> list[Content]:
    """One entry of a pool, or none, to leave on the ground."""
    return draw_lots(world, [it for it in world.pool(pool) if wanted(world, it[0])])
