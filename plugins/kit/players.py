"""Which of several players a rule is about."""

from prismcade import STEP, Entity, World

#: How near the edge of the view a player may walk, across and down. The HUD needs the room.
_MARGINS = 60, 110


def nearest_player(entity: Entity) -> Entity:
    """The closest player who still stands; `world.player` once none does."""
    players = entity.world.players or [entity.world.player]
    return min(players, key=entity.distance_to) if len(players) > 1 else players[0]


def top_level(world: World) -> float:
    """The level that enemies are matched to: the highest among the players who still stand."""
    return max([player.level for player in world.players or [world.player]])


def for_party(world: World, share: float) -> float:
    """A factor that grows by a share for each standing player after the first."""
    return 1 + share * max(0, len(world.players) - 1)


def middle(world: World) -> tuple[float, float]:
    """The place that the view follows: the middle of the box round the players who still stand."""
    xs, ys = zip(*((it.x, it.y) for it in world.players or [world.player]), strict=True)
    return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2


def keep_together(world: World, walkers: list[Entity]) -> None:
    """Slow those who would walk out of the one view. Nobody is ever moved, or a wall might be in
    the way: one who has been thrown too far can only walk back."""
    players, mode = world.players, world.mode
    arena, views = (mode.width, mode.height), (mode.view_width, mode.view_height)
    for axis, size, view, margin in zip("xy", arena, views, _MARGINS, strict=True):
        if size <= view:
            continue
        # Each sees where the earlier ones are going, so two cannot both take the last of the room.
        places, span = {it: it[axis] for it in players}, max(view / 2, view - 2 * margin)
        for player in walkers:
            others = [at for it, at in places.items() if it is not player]
            low = min(0, max(others) - span - places[player]) / STEP
            high = max(0, min(others) + span - places[player]) / STEP
            player[f"v{axis}"] = speed = min(max(player[f"v{axis}"], low), high)
            places[player] += speed * STEP
