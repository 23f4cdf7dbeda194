"""The Death Knight is a duel: sidestep the charge, strike while he is winded, and get out."""

from prismcade import Body, Steps
from prismcade.plugins.kit import Actor, nearest_player


def script(self: Actor) -> Steps:
    yield self.phases(duel, self.tuning.phase_2_at, rampage)


def duel(self: Actor) -> Steps:
    yield self.wait(self.tuning.duel_rest)
    yield charge(self)
    yield self.stand(self.tuning.duel_winded)
    yield whirlwind(self)


def rampage(self: Actor) -> Steps:
    """Charge after charge, with no breath between them."""
    self.world.sound("prismcade:roar_sound")
    for _ in range(self.tuning.rampage_charges):
        yield charge(self)
    yield whirlwind(self)
    yield self.stand(self.tuning.rampage_winded)


def charge(self: Actor) -> Steps:
    tuning = self.tuning
    past_the_player = self.distance_to(nearest_player(self)) + tuning.charge_overshoot
    distance = max(0, min(past_the_player, tuning.charge_reach))
    yield self.dash(distance, tuning.charge_speed, warn=tuning.charge_warning)
    self.world.sound("prismcade:dash_sound")
    self.world.effect("shake", size=0.25)


def whirlwind(self: Actor) -> Steps:
    """He walks on behind his blades, slowly enough to be outwalked."""
    data = self.world.content("whirlwind")
    if not isinstance(data, Body):
        return
    yield self.warn(self.tuning.whirlwind_warning, size=data.radius)
    self.world.sound("prismcade:swing_sound")
    blades = self.fire("whirlwind", attach=True)
    if blades is not None:
        self.modify("speed", multiply=self.tuning.whirlwind_pace, by=blades)
        try:
            yield blades.lifetime
        finally:
            blades.remove()
