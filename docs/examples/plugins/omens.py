import attrs

from prismcade import Content, Registry, Share, World, hookimpl


@attrs.frozen(kw_only=True)
class Omen(Content):
    """A twist that is drawn at the start of a run."""

    pool = "omens"

    haste: Share = 0.1
    """How much faster the player is."""


@hookimpl
def register(registry: Registry) -> None:
    registry.kind("omen", Omen)
    registry.define("omen", "tailwind", {"appears": {"mode": "geowar"}, "haste": 0.25})


@hookimpl
def start(world: World) -> None:
    if drawn := world.pool("omens"):
        omens, weights = zip(*drawn, strict=True)
        [omen] = world.random.choices(omens, weights)
        world.player.modify("speed", multiply=1 + omen.haste)
        world.notice(omen.name)
