"""The whole vocabulary in one place."""

from prismcade import Entity
from prismcade.plugins.kit.scripting import areas, flow, motion, shots, status, warnings


class Actor(Entity):
    """An entity as a script sees it. Annotate `self` with this, and an editor knows the verbs.

    Every entity has these methods, in Python and in Lua: the kit registers them from this list.
    """

    __slots__ = ()

    wait = flow.wait
    together = flow.together
    during = flow.during
    phases = flow.phases
    warn = warnings.warn
    stand = status.stand
    move = motion.move
    dash = motion.dash
    teleport = motion.teleport
    aim = shots.aim
    fire = shots.fire
    ring = shots.ring
    fan = shots.fan
    volley = areas.volley
    beam = areas.beam
    cone = areas.cone
    blast = areas.blast
    shockwave = areas.shockwave
    summon = status.summon
    slow = status.slow
    hide = status.hide
