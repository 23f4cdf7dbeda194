"""Hue Runner: an endless run through barriers that only the right colour can pass."""

from prismcade import Registry, hookimpl
from prismcade.plugins.runner.hues import Barrier, Field, Hue
from prismcade.plugins.runner.patterns import Pattern
from prismcade.plugins.runner.rules import HueRules
from prismcade.plugins.runner.scroll import Scroll
from prismcade.plugins.runner.steer import Steer
from prismcade.plugins.runner.view import View


@hookimpl
def register(registry: Registry) -> None:
    registry.kind("hue", Hue)
    registry.kind("field", Field)
    registry.kind("barrier", Barrier)
    registry.kind("pattern", Pattern)
    registry.verb("scroll", Scroll)
    registry.verb("steer", Steer)
    registry.verb("hues", HueRules)
    registry.verb("view", View)
    drift = "How far it slides to the right for each pixel that it comes down the track."
    registry.field("drift", low=-2, high=2, description=drift)
