"""Prismcade's public API. The rest of it is in `exact`, `plugins.kit` and `testing`."""

from prismcade.core.hooks import hookimpl, only
from prismcade.core.modding.registry import Registry
from prismcade.core.sim.emits import Event
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.entities.group import Group
from prismcade.core.sim.entities.stats import Modifier
from prismcade.core.sim.model.canvas import Canvas, Pen
from prismcade.core.sim.model.clock import STEP
from prismcade.core.sim.model.definitions import (
    VIEW,
    Body,
    Character,
    Content,
    Gear,
    Key,
    Level,
    Lint,
    Mode,
    Verb,
)
from prismcade.core.sim.model.events import Attack, Collision, Death, LevelUp, Offer, Pickup
from prismcade.core.sim.model.inputs import Bot, Option
from prismcade.core.sim.model.progress import Progress
from prismcade.core.sim.model.summary import Summary
from prismcade.core.sim.model.values import (
    Amount,
    Color,
    Count,
    Degrees,
    FieldName,
    File,
    Label,
    Pixels,
    Range,
    Ref,
    Seconds,
    Share,
    SoundId,
    Sprite,
)
from prismcade.core.sim.runtime.vocabulary import Steps
from prismcade.core.sim.world import Task, World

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
    "Event",
    "FieldName",
    "File",
    "Gear",
    "Group",
    "Key",
    "Label",
    "Level",
    "LevelUp",
    "Lint",
    "Mode",
    "Modifier",
    "Offer",
    "Option",
    "Pen",
    "Pickup",
    "Pixels",
    "Progress",
    "Range",
    "Ref",
    "Registry",
    "Seconds",
    "Share",
    "SoundId",
    "Sprite",
    "Steps",
    "Summary",
    "Task",
    "Verb",
    "World",
    "hookimpl",
    "only",
]
