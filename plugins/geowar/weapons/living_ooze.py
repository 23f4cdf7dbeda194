"""It is thrown as the Acid Flask is."""

from prismcade import Steps
from prismcade.plugins.geowar.weapons.acid_flask import lob
from prismcade.plugins.kit import Actor


def script(self: Actor) -> Steps:
    yield lob(self, "ooze_flask")
