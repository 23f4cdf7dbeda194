"""Entropy fights as each of his elementals in turn, in its colour, and last as all of them."""

from prismcade import Death, Entity, Steps, World, hookimpl
from prismcade.plugins.kit import Actor
from prismcade.plugins.neo.bosses.moves import glide
from prismcade.plugins.neo.campaign.absorbing import Absorb
from prismcade.plugins.neo.enemies.entropic_wraith import open_hole
from prismcade.plugins.neo.enemies.storm_whispling import throw_bolts
from prismcade.plugins.neo.rules.hues import hue_of, wear
from prismcade.plugins.neo.rules.lookup import rule
from prismcade.plugins.neo.rules.shackles import shackle

#: One for each degree, however he is tuned.
MOST_LASERS = 360


def script(self: Actor) -> Steps:
    if rule(self.world, Absorb):
        self.world.run(self, spite)
    tuning = self.tuning
    yield self.phases(
        fire,
        *(tuning.phase_2_at, ice),
        *(tuning.phase_3_at, storm),
        *(tuning.phase_4_at, void),
        *(tuning.phase_5_at, chaos),
    )


def spite(self: Actor) -> Steps:
    """Where Neo absorbs the colour that he wears to hurt him, Entropy fights in the others too."""
    tuning, phase, turn = self.tuning, 1.0, 0
    yield self.wait(tuning.spite_rest)
    while True:
        own = hue_of(self)
        others = [it for it in ("red", "yellow", "cyan", "purple") if own and f"neo:{it}" != own.id]
        if not others:
            return
        if self["phase"] > phase:
            phase = self["phase"]
            shackle(self, tuning.shackles, self.world.random.choice(others))
        turn += 1
        shots = round(tuning.spite_shots + tuning.spite_shots_per_phase * phase)
        self.ring(f"{others[turn // 2 % len(others)]}_shot", shots, turn * 37, tuning.spite_speed)
        yield self.wait(tuning.spite_every)


def fire(self: Actor) -> Steps:
    """Rings of flame, each in the gaps of the one before."""
    tuning = self.tuning
    yield become(self, "red")
    yield warn_of_rings(self)
    for ring in range(tuning.fire_rings):
        angle = self.aim() + ring % 2 * 180 / max(1, tuning.fire_bullets)
        self.ring("flame_bullet", tuning.fire_bullets, angle, tuning.fire_bullet_speed)
        yield self.wait(tuning.fire_ring_every)
    yield glide(self, tuning.glide_haste)


def ice(self: Actor) -> Steps:
    """One wide laser, and then a fan of them."""
    tuning = self.tuning
    yield become(self, "cyan")
    yield ice_laser(self, tuning.ice_first_width)
    aim, lasers = self.aim(), min(tuning.ice_lasers, MOST_LASERS)
    turns = ((place - (lasers - 1) / 2) * tuning.ice_laser_turn for place in range(lasers))
    yield self.together(*(ice_laser(self, tuning.ice_laser_width, aim + turn) for turn in turns))
    call(self, "cinder_imp")
    yield glide(self, tuning.glide_haste)


def storm(self: Actor) -> Steps:
    tuning = self.tuning
    yield become(self, "yellow")
    for _ in range(tuning.storm_barrages):
        yield barrage(self)
        yield glide(self, tuning.storm_haste)


def void(self: Actor) -> Steps:
    tuning = self.tuning
    yield become(self, "purple")
    for _ in range(tuning.void_holes):
        open_hole(self, tuning.void_most_holes, tuning.void_hole_nearest, tuning.void_hole_furthest)
        yield self.wait(tuning.void_hole_every)
    call(self, "storm_whispling")
    yield warn_of_rings(self)
    self.ring("flame_bullet", tuning.void_bullets)
    yield glide(self, tuning.glide_haste)
    yield self.wait(tuning.void_rest)


def chaos(self: Actor) -> Steps:
    """No colour lasts: each gets one round of its attacks."""
    for elemental in self.world.random.sample([fire, ice, storm], 3):
        yield elemental(self)
    yield void(self)


def warn_of_rings(self: Actor) -> Steps:
    yield self.warn(self.tuning.ring_warning, size=self.radius + self.tuning.ring_warning_margin)


def ice_laser(self: Actor, width: float, angle: float | None = None) -> Steps:
    tuning = self.tuning
    length, seconds = tuning.ice_laser_length, tuning.ice_laser_seconds
    yield self.beam(
        length, width, seconds, angle=angle, warn=tuning.ice_laser_warning, shot="ice_laser"
    )


def barrage(self: Actor) -> Steps:
    tuning = self.tuning
    reach, arc = tuning.storm_warning_reach, tuning.storm_warning_arc
    yield self.warn(tuning.storm_warning, "cone", reach, arc)
    for _ in range(tuning.storm_volleys):
        throw_bolts(self, tuning.storm_bolts, tuning.storm_bolt_turn, tuning.storm_scatter)
        yield self.wait(tuning.storm_volley_every)


def become(self: Actor, hue: str) -> Steps:
    """Take on a colour with a roar, which gives Neo time to turn the wheel."""
    world, before = self.world, self.tint
    wear(self, hue)
    if self.tint == before:
        return
    world.effect("ripple", self.x, self.y, 320, self.tint)
    if not before:
        yield glide(self, self.tuning.entrance_haste)
        return
    world.effect("shake", size=0.4)
    world.sound("prismcade:roar_sound")
    yield self.stand(self.tuning.roar_seconds)


def call(self: Actor, elemental: str) -> None:
    """Servants of another colour, so that holding one colour on him is not enough."""
    if [it.owner for it in self.world.find("enemy")].count(self) < self.tuning.servants_enough:
        self.summon(elemental, self.tuning.servants)


@hookimpl(trylast=True)
def death(world: World, event: Death, entity: Entity) -> None:
    """What he called up goes with him."""
    if event.entity is entity and not event.cancelled:
        for servant in world.find(team="enemy"):
            if servant.owner is entity:
                world.effect("burst", servant.x, servant.y, 16, servant.content.color)
                servant.remove()
        for ring, color in enumerate(("#ff4438", "#ffe23a", "#30e8ff", "#b050ff")):
            world.effect("ripple", entity.x, entity.y, 200 + ring * 110, color)
            world.effect("burst", entity.x, entity.y, 140, color)
