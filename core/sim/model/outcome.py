"""How a run stands."""

import attrs

from prismcade.core.sim.model.events import Effect, Effects


@attrs.define
class Outcome:
    """Whether a run is won or lost, why, and whether it goes on."""

    _effects: Effects
    result: str = ""
    cause: str = ""
    over: bool = False

    def decide(self, result: str, cause: str, over: bool = True) -> None:
        """A victory stands, whatever follows it."""
        if self.over:
            return
        if not self.result and result != "timeout":
            self._effects.emit(Effect("win" if result == "won" else "lose"))
        self.result = self.result or result
        self.cause, self.over = str(cause), over
