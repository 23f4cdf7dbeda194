"""Attacks that cover an area. Each shows its exact shape for `warn` seconds first.

`damage` is by default the entity's own. `shot` names a projectile to use in place of the plain
one, for its look, its verbs and, unless a weapon sets that, its damage. The field `area` scales
the sizes.
"""

import math
from functools import partial
from itertools import islice

from prismcade import STEP, Body, Entity, Steps
from prismcade.plugins.kit.scripting.checks import not_negative
from prismcade.plugins.kit.scripting.shots import BULLET, arm, fan, heading, lanes
from prismcade.plugins.kit.scripting.status import steering
from prismcade.plugins.kit.scripting.warnings import ARC_WARNING, BEAM_WARNING, announce, lasting
from prismcade.plugins.kit.timing import INSTANT

_LONGEST_LANE = 900


def _hazard(
    self: Entity, plain: str, shot: str, damage: float | None, zone: dict[str, float], attach: bool
) -> Entity | None:
    fields = {"x": self.x, "y": self.y, **zone}
    if damage is not None or not shot:
        fields["damage"] = self.damage if damage is None else damage
    x, y = fields.pop("x"), fields.pop("y")
    hazard = self.world.spawn(shot or f"prismcade:{plain}", x, y, self, attach, **fields)
    if hazard is not None and not shot:
        hazard.tint = self.tint or self.content.color
    elif hazard is not None and damage is None:
        arm(self, hazard)
    return hazard


def _sustain(self: Entity, hazard: Entity | None, seconds: float, sweep: float) -> Steps:
    """Keep a hazard up while standing still, turning it through an angle."""

    def turn(share: float) -> None:
        if hazard is not None:
            self.angle = hazard.angle = hazard.angle + sweep * share

    with lasting([hazard]) as hazards, steering(self):
        for each in hazards:
            each.lifetime = math.inf
        left = seconds
        # The last wait takes the odd part of a tick with it, since no wait is shorter than one.
        while sweep and left > 2 * STEP - INSTANT:
            yield STEP
            left -= STEP
            turn(STEP / seconds)
        yield left
        if sweep:
            turn(left / seconds if seconds else 1)


def _spread(wave: Entity, radius: float) -> Steps:
    """End a growing wave at a radius, and not at the tick that is nearest to it."""
    while (left := radius - wave.radius) > 0.01:
        wave.speed = min(wave.speed, left / STEP)
        yield
    wave.remove()


def volley(
    self: Entity,
    shot: str = BULLET,
    count: int = 3,
    spread: float = 30,
    angle: float | None = None,
    warn: float | None = None,
) -> Steps:
    """Show each shot's lane, then fire a `fan` along them. A `spread` of 360 is a ring."""
    not_negative("volley", count=count, warn=warn)
    if (body := self.world.content(shot)) is not None:
        if not isinstance(body, Body):
            raise ValueError(f"'{body.id}' is a {body.kind}, which cannot be fired")
        self.angle = middle = heading(self, angle)
        length = min(body.speed * (body.lifetime or 5), _LONGEST_LANE)
        lane = {"length": length, "radius": body.radius * self["area"]}
        shown = islice(lanes(middle, count, spread), 360)
        yield announce(self, warn, BEAM_WARNING, [lane | {"angle": turn} for turn in shown])
        fan(self, shot, count, spread, middle)


def beam(
    self: Entity,
    length: float = 600,
    width: float = 24,
    seconds: float = 0.5,
    sweep: float = 0,
    angle: float | None = None,
    damage: float | None = None,
    warn: float | None = None,
    shot: str = "",
) -> Steps:
    """Warn, then hold a beam, by default at the nearest foe. It turns through `sweep` degrees."""
    not_negative("beam", length=length, width=width, seconds=seconds, damage=damage, warn=warn)
    self.angle = angle = heading(self, angle)
    zone = {"angle": angle, "length": length * self["area"], "radius": width / 2 * self["area"]}
    yield announce(self, warn, BEAM_WARNING, [zone])
    yield _sustain(self, _hazard(self, "beam", shot, damage, zone, True), seconds, sweep)


def cone(
    self: Entity,
    radius: float = 240,
    arc: float = 60,
    seconds: float = 0.6,
    sweep: float = 0,
    angle: float | None = None,
    damage: float | None = None,
    warn: float | None = None,
    shot: str = "",
) -> Steps:
    """Warn, then fill a wedge, by default at the nearest foe. It turns through `sweep` degrees."""
    not_negative("cone", radius=radius, arc=arc, seconds=seconds, damage=damage, warn=warn)
    self.angle = angle = heading(self, angle)
    zone = {"angle": angle, "radius": radius * self["area"], "arc": arc}
    swept = zone | {"angle": angle + sweep / 2, "arc": arc + abs(sweep)}
    yield announce(self, warn, ARC_WARNING, [swept])
    yield _sustain(self, _hazard(self, "cone", shot, damage, zone, True), seconds, sweep)


def blast(
    self: Entity,
    radius: float = 120,
    x: float | None = None,
    y: float | None = None,
    damage: float | None = None,
    warn: float | None = None,
    shot: str = "",
) -> Steps:
    """Warn, then strike a circle: round itself, or at `x` and `y`."""
    not_negative("blast", radius=radius, damage=damage, warn=warn)
    zone = {"radius": radius * self["area"]}
    zone |= {name: value for name, value in (("x", x), ("y", y)) if value is not None}
    yield announce(self, warn, ARC_WARNING, [zone], attach=x is None and y is None)
    if hazard := _hazard(self, "blast", shot, damage, zone, False):
        self.world.effect("ripple", hazard.x, hazard.y, hazard.radius, self.content.color)


def shockwave(
    self: Entity,
    radius: float = 420,
    speed: float = 200,
    gaps: int = 3,
    gap: float = 45,
    angle: float | None = None,
    damage: float | None = None,
    warn: float | None = None,
    shot: str = "",
) -> Steps:
    """Warn, then send out a ring with `gaps` openings of `gap` degrees, and go on at once.

    The first opening is at `angle`; by default, just to one side of the nearest foe. A `shot` of
    your own should extend `prismcade:shockwave`.
    """
    if speed <= 0:
        raise ValueError(f"a shockwave needs a speed above 0, not {speed}")
    not_negative("shockwave", radius=radius, gaps=gaps, gap=gap, damage=damage, warn=warn)
    if angle is None:
        angle = heading(self, None) + self.world.random.choice((-1, 1)) * gap * 0.6
    pieces, radius = min(max(1, gaps), 360), radius * self["area"]
    arc = max(0.0, 360 / pieces - gap) if gaps > 0 else 360
    bands = [{"angle": angle + 360 * (at + 0.5) / pieces, "arc": arc} for at in range(pieces)]
    yield announce(self, warn, ARC_WARNING, [band | {"radius": radius} for band in bands])
    for band in bands:
        start = band | {"radius": self.radius, "speed": speed, "vx": 0, "vy": 0}
        if wave := _hazard(self, "shockwave", shot, damage, start, False):
            wave.lifetime = max(0, radius - self.radius) / speed + STEP
            self.world.run(wave, partial(_spread, radius=radius))
