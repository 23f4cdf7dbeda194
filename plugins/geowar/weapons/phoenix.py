"""It hunts as the Falcon does."""

from prismcade import Steps
from prismcade.plugins.geowar.weapons.falcon import hunt
from prismcade.plugins.kit import Actor


def script(self: Actor) -> Steps:
    yield hunt(self, "phoenix_bird")
