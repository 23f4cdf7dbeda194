"""The Death Knight is a duel: sidestep the charge, strike while he is winded, and get out."""

from prismcade import Body, Steps
from prismcade.plugins.kit import Actor, nearest_player


def script(self: Actor) -> Steps:
    yield self.phases(duel, 0.5, rampage)


def duel(self: Actor) -> Steps:
    yield self.wait(1.5)
    yield charge(self)
    yield self.stand(1)
    yield whirlwind(self)


def rampage(self: Actor) -> Steps:
    """Three charges with no breath between them."""
    self.world.sound("prismcade:roar_sound")
    for _ in range(3):
        yield charge(self)
    yield whirlwind(self)
    yield self.stand(1.5)


def charge(self: Actor) -> Steps:
    past_the_player = self.distance_to(nearest_player(self)) + 130
    yield self.dash(min(past_the_player, 700), speed=760, warn=1.2)
    self.world.sound("prismcade:dash_sound")
    self.world.effect("shake", size=0.25)


def whirlwind(self: Actor) -> Steps:
    """He walks on behind his blades, slowly enough to be outwalked."""
    data = self.world.content("whirlwind")
    if not isinstance(data, Body):
        return
    yield self.warn(1.6, size=data.radius)
    self.world.sound("prismcade:swing_sound")
    blades = self.fire("whirlwind", attach=True)
    if blades is not None:
        self.modify("speed", multiply=0.75, by=blades)
        try:
            yield blades.lifetime
        finally:
            blades.remove()
