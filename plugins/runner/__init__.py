"""Hue Runner: an endless run through barriers that only the right colour can pass."""

from prismcade import Registry, hookimpl
from prismcade.plugins.runner.combo import Combo
from prismcade.plugins.runner.figure import Expressions, Face
from prismcade.plugins.runner.ghost import Ghost
from prismcade.plugins.runner.hues import Barrier, Field, Hue, Prize
from prismcade.plugins.runner.lessons import Lesson, Lessons
from prismcade.plugins.runner.patterns import Pattern
from prismcade.plugins.runner.powers import Powers
from prismcade.plugins.runner.rules import HueRules
from prismcade.plugins.runner.scroll import Scroll
from prismcade.plugins.runner.steer import Steer
from prismcade.plugins.runner.view import View
from prismcade.plugins.runner.zones import Zone, Zones

#: A runner's fields, each with its most.
_FIELDS = {  # untranslated
    "combo": (1e9, "How many gates, near misses and prisms it has had in a row."),
    "shields": (100, "How many wrong touches it will live through."),
    "rainbow": (100, "Above 0, it passes every colour."),
    "magnet": (2000, "From how far away prizes fly to it."),
    "brake": (0.6, "The share by which the track slows down."),
    "dark": (0.9, "Every zone is at least this dark."),
    "wind": (1000, "Every zone has at least this much wind."),
    "slip": (1, "Every zone is at least this slippery."),
}


@hookimpl
def register(registry: Registry) -> None:  # untranslated
    registry.kind("hue", Hue)
    registry.kind("field", Field)
    registry.kind("barrier", Barrier)
    registry.kind("pattern", Pattern)
    registry.kind("prize", Prize)
    registry.kind("zone", Zone)
    registry.kind("lesson", Lesson)
    registry.kind("face", Face)
    registry.verb("scroll", Scroll)
    registry.verb("steer", Steer)
    registry.verb("hues", HueRules)
    registry.verb("view", View)
    registry.verb("zones", Zones)
    registry.verb("combo", Combo)
    registry.verb("powers", Powers)
    registry.verb("ghost", Ghost)
    registry.verb("lessons", Lessons)
    registry.verb("expressions", Expressions)
    drift = "How far it slides to the right for each pixel that it comes down the track."
    registry.field("drift", low=-2, high=2, description=drift)
    for name, (most, description) in _FIELDS.items():
        registry.field(name, low=0, high=most, description=description)
