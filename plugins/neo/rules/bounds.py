"""The part of the arena that the players keep to."""

import attrs

from prismcade import STEP, Group, Pixels, Verb, World


@attrs.frozen(kw_only=True)
class Bounds(Verb):
    """For a mode: players keep away from the arena's edges, so that all of their picture shows
    and the HUD never covers it. Write it after the verbs that move them."""

    top: Pixels = 140
    """How near their middle comes to the top edge."""
    bottom: Pixels = 96
    """The same for the bottom edge."""
    sides: Pixels = 44
    """The same for the left and the right."""

    def box(self, world: World) -> tuple[tuple[float, float], tuple[float, float]]:
        """The least and the most of x, and of y. A small arena keeps a third of itself."""
        width, height = world.mode.width, world.mode.height
        side = min(self.sides, width / 3)
        top, bottom = min(self.top, height / 3), min(self.bottom, height / 3)
        return (side, width - side), (top, height - bottom)

    def update(self, world: World, group: Group) -> None:
        (left, right), (top, bottom) = self.box(world)
        for player in world.players:
            x, y = player.x, player.y
            # Something else, such as a black hole or a blow, may have taken them over the line.
            if not (left <= x <= right and top <= y <= bottom):
                player.x, player.y = x, y = min(max(x, left), right), min(max(y, top), bottom)
            vx = min(max(player.vx, (left - x) / STEP), (right - x) / STEP)
            vy = min(max(player.vy, (top - y) / STEP), (bottom - y) / STEP)
            if (vx, vy) != (player.vx, player.vy):
                player.vx, player.vy = vx, vy
