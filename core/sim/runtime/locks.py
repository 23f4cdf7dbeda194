"""What a run earns, and what it has to do without."""

from prismcade.core.saved.merging import HIGHEST
from prismcade.core.sim.model.blueprint import STOCK, Options
from prismcade.core.sim.model.definitions import Content
from prismcade.core.sim.model.events import Effect, Effects
from prismcade.core.sim.model.locks import EARNED, earned_in, locked
from prismcade.core.sim.runtime.guard import Guard
from prismcade.core.sim.runtime.saved import SavedData


class Locks:
    """They go by what was earned before the run began, so that a replay has the same."""

    def __init__(self, guard: Guard, saved: SavedData, effects: Effects, options: Options) -> None:
        self._guard, self._saved, self._effects = guard, saved, effects
        self._all_open = options.unlocked or bool(options.daily)
        self._lifted: set[str] = set()
        self.before = earned_in(saved.at_start(STOCK))
        self.fresh: list[str] = []
        """What this run has earned."""
        self.cheated = options.cheats or options.unlocked
        """Tools that reach into the run set it too."""

    def load(self) -> None:
        """Go by the blueprint as it is now."""
        found = {} if self._all_open else locked(self._guard.blueprint.content, self.before)
        self.locked = {id: key for id, key in found.items() if id not in self._lifted}

    def lift(self, id: str) -> None:
        """Let a piece into this run, with all that it needs."""
        content, waiting = self._guard.blueprint.content, [id]
        while waiting:
            if (id := waiting.pop()) in content and id not in self._lifted:
                self._lifted.add(id)
                self.locked.pop(id, None)
                origin = content[id].provenance
                waiting += origin.needs.difference(origin.parents)

    def has(self, id: str) -> bool:
        return id in self.before or id in self.fresh

    def earn(self, key: Content) -> None:
        if self.cheated or self.has(key.id):
            return
        table = self._saved.table(STOCK)
        for name in (HIGHEST, EARNED):
            if not isinstance(table.get(name), dict):
                table[name] = {}
            table = table[name]
        table[key.id] = True
        self.fresh.append(key.id)
        self._effects.emit(Effect("achieve", id=key.id, text=key.name))
