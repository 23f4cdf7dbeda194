"""Prismcade's public API. With `prismcade.plugins.kit` and `prismcade.testing`, it is all of it."""

from prismcade.core.hooks import hookimpl, only
from prismcade.core.modding.registry import Registry
from prismcade.core.sim.canvas import Canvas, Pen
from prismcade.core.sim.columns import STEP
from prismcade.core.sim.definitions import VIEW, Body, Character, Content, Gear, Level, Mode, Verb
from prismcade.core.sim.entity import Entity
from prismcade.core.sim.events import Attack, Collision, Death, LevelUp, Pickup
from prismcade.core.sim.group import Group
from prismcade.core.sim.inputs import Bot, Option
from prismcade.core.sim.scripts import Steps, Task
from prismcade.core.sim.stats import Modifier
from prismcade.core.sim.values import (
    Amount,
    Color,
    Count,
    Degrees,
    FieldName,
    Pixels,
    Range,
    Ref,
    Seconds,
    Share,
    SoundId,
    Sprite,
)
from prismcade.core.sim.world import World

__all__ = [
    "STEP",
    "VIEW",
    "Amount",
    "Attack",
    "Body",
    "Bot",
    "Canvas",
    "Character",
    "Collision",
    "Color",
    "Content",
    "Count",
    "Death",
    "Degrees",
    "Entity",
    "FieldName",
    "Gear",
    "Group",
    "Level",
    "LevelUp",
    "Mode",
    "Modifier",
    "Option",
    "Pen",
    "Pickup",
    "Pixels",
    "Range",
    "Ref",
    "Registry",
    "Seconds",
    "Share",
    "SoundId",
    "Sprite",
    "Steps",
    "Task",
    "Verb",
    "World",
    "hookimpl",
    "only",
]
