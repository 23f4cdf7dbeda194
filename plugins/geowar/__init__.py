"""Geo War: survive the horde for ten minutes, then beat every boss at once."""

from prismcade import Registry, hookimpl
from prismcade.plugins.geowar.bot import Autoplay
from prismcade.plugins.geowar.hud import Hud
from prismcade.plugins.kit import BossRotation


@hookimpl
def register(registry: Registry) -> None:
    registry.verb("boss_rotation", BossRotation)
    registry.verb("hud", Hud)
    registry.verb("bot", Autoplay)
