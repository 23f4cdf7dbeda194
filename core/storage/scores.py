"""The best scores of every mode that was ever played, installed or not."""

from collections.abc import Callable, Mapping
from pathlib import Path

import attrs

from prismcade.core.disk.store import Store, Table
from prismcade.core.storage.lenient import Lenient
from prismcade.core.storage.records import structure

FORMAT = 1
#: How many scores are kept for one mode with the same marks and mods.
KEPT = 10


@attrs.frozen(kw_only=True)
class Score:
    run: str = ""
    """Tells one run from another; its replay has the same."""
    mode: str
    score: int
    ticks: int = 0
    outcome: str = ""
    character: str = ""
    danger: int = 0
    """The number of the level of danger; 0 in a mode that has none."""
    level: int = 0
    seed: int = 0
    date: str = ""
    marks: tuple[str, ...] = ()
    """What sets the run apart from a plain one: `mods`, `cheats`, `eased`."""
    mods: tuple[str, ...] = ()


class Scores:
    """`renamed` gives today's id for an old one. The file keeps the ids that were played."""

    def __init__(self, path: Path, warn: Callable[[str], object]) -> None:
        self._store = Lenient(Store(path, FORMAT, _is_sound, only_grows=True), warn)

    def modes(self, renamed: Mapping[str, str] = {}) -> list[str]:
        stored = {entry["mode"] for entry in self._store.data.get("scores", [])}
        return sorted({renamed.get(mode, mode) for mode in stored})

    def of(self, mode: str, renamed: Mapping[str, str] = {}) -> list[Score]:
        """A mode's scores, best first. Of two that are equal, the earlier leads."""
        stored = self._store.data.get("scores", [])
        entries = [it for it in stored if renamed.get(it["mode"], it["mode"]) == mode]
        scores = [
            attrs.evolve(it, mode=mode, character=renamed.get(it.character, it.character))
            for entry in entries
            if (it := structure(entry, Score))
        ]
        return sorted(scores, key=lambda it: -it.score)

    def best(
        self, mode: str, marks: tuple[str, ...] = (), renamed: Mapping[str, str] = {}, but: str = ""
    ) -> int:
        """The best score among runs with just these marks, `but` for one; 0 if there is none."""
        rivals = (it for it in self.of(mode, renamed) if not but or it.run != but)
        return next((it.score for it in rivals if it.marks == marks), 0)

    def add(self, score: Score) -> None:
        """Enter a score, in place of an earlier one of the same run."""
        if score.score > 0:
            self._store.change(lambda data: _enter(data, score))

    def retry(self) -> None:
        """Save the scores that could not be saved when they were entered."""
        self._store.retry()


def _is_sound(data: Table) -> bool:
    entries = data.get("scores", [])
    return isinstance(entries, list) and all(
        isinstance(entry, dict) and isinstance(entry.get("mode"), str) for entry in entries
    )


def _enter(data: Table, score: Score) -> None:
    entries: list[Table] = data.setdefault("scores", [])
    new = {
        key: list(it) if isinstance(it, tuple) else it for key, it in attrs.asdict(score).items()
    }
    if old := next((it for it in entries if score.run and it.get("run") == score.run), None):
        old.update(new)
    else:
        entries.append(new)
    rivals = [
        (-other.score, index)
        for index, entry in enumerate(entries)
        if entry["mode"] == score.mode and (other := structure(entry, Score))
        if (other.marks, other.mods) == (score.marks, score.mods)
    ]
    beaten = {index for _, index in sorted(rivals)[KEPT:]}
    entries[:] = [entry for index, entry in enumerate(entries) if index not in beaten]
