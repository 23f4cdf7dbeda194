"""What `Entity` and `Group` pass their calls on to."""

from collections.abc import Callable

import attrs

from prismcade.core.sim.entities.columns import Table
from prismcade.core.sim.entities.equipment import Equipment
from prismcade.core.sim.entities.looks import Looks
from prismcade.core.sim.entities.prefabs import Prefabs
from prismcade.core.sim.entities.queries import Queries
from prismcade.core.sim.entities.records import Record, Records
from prismcade.core.sim.entities.stats import Stats
from prismcade.core.sim.model.clock import Clock
from prismcade.core.sim.model.events import Effects
from prismcade.core.sim.runtime.guard import Guard
from prismcade.core.sim.runtime.timers import Timers
from prismcade.core.sim.runtime.vocabulary import Vocabulary


@attrs.frozen(kw_only=True)
class Services:
    """The parts behind the handles' methods. No part is given this."""

    clock: Clock
    effects: Effects
    guard: Guard
    vocabulary: Vocabulary
    timers: Timers
    table: Table
    prefabs: Prefabs
    records: Records
    stats: Stats
    looks: Looks
    queries: Queries
    equipment: Equipment
    attack: Callable[[Record | None, Record, float, bool], float]
