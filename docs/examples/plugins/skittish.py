import attrs
import numpy as np

from prismcade import Group, Lint, Registry, Share, Verb, World, hookimpl


@attrs.frozen(kw_only=True)
class Flee(Verb):
    """Run from the nearest foe when badly hurt."""

    below: Share = 0.5
    """The share of its health at which it turns tail."""

    def update(self, world: World, group: Group) -> None:
        hurt = group.where(group["health"] < self.below * group["max_health"])
        x, y, distance = hurt.toward_foes()
        speed = np.where(distance < 400, hurt["speed"], 0)
        hurt.steer(-x * speed, -y * speed)

    def lint(self, check: Lint) -> None:
        if self.below == 0:
            check.warn("below", f"{check.piece.name} would be dead before it fled.")


@hookimpl
def register(registry: Registry) -> None:
    registry.verb("flee", Flee)
    registry.define("enemy", "coward", {"extends": "geowar:skeleton", "flee": {"below": 0.8}})
