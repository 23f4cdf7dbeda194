"""Entities as rows in columns, by name."""

from __future__ import annotations

import math
from collections.abc import Mapping

from prismcade.core.sim.model.fields import FIELDS, Field
from prismcade.core.sim.physics.kernel import Kernel
from prismcade.core.sim.physics.layout import FLOATS, INTS, LIVE, Floats, Mask

INT_AT = {name: index for index, name in enumerate(INTS)}
FLOAT_AT = {name: index for index, name in enumerate(dict.fromkeys((*FLOATS, *FIELDS)))}


class Table:
    """Every column of a run. An entity keeps its row for life, and only rows below `top` are in
    use. Besides the fields there are the kernel's own, which c/kernel.h lists."""

    def __init__(self, extra: Mapping[str, Field]) -> None:
        self.fields = {**FIELDS, **extra}
        self.at = {name: index for index, name in enumerate((*FLOAT_AT, *extra))}
        boundless = Field(0, -math.inf, math.inf)
        specs = [self.fields.get(name, boundless) for name in self.at]
        self.kernel = Kernel([(it.low, it.high) for it in specs])
        self.f: dict[str, Floats] = dict(zip(self.at, self.kernel.floats, strict=True))
        self.i = dict(zip(INTS, self.kernel.ints, strict=True))

    @property
    def top(self) -> int:
        top: int = self.kernel.sim.top
        return top

    def live(self) -> Mask:
        """Which of the rows below `top` are in play."""
        mask: Mask = self.i["state"][: self.top] == LIVE
        return mask
