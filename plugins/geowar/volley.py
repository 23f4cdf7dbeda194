"""Shots that are announced along their lanes."""

from prismcade import Body, Steps
from prismcade.plugins.kit import Actor


def volley(
    self: Actor, shot: str, count: int, spread: float, angle: float | None = None, warn: float = 1
) -> Steps:
    """Show each shot's lane for `warn` seconds, then fire along them."""
    body = self.world.content(shot)
    if not isinstance(body, Body):
        return
    spread, middle = min(spread, 360 - 360 / count), self.aim() if angle is None else angle
    lanes = [middle + spread * (place / max(1, count - 1) - 0.5) for place in range(count)]
    reach = body.speed * body.lifetime
    yield self.together(*(self.warn(warn, "beam", reach, body.radius * 2, it) for it in lanes))
    self.fan(shot, count, spread, middle)
