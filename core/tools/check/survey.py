"""Works out where each piece of a pack can turn up, and so which trials it needs."""

from collections.abc import Collection, Iterator

from prismcade.core.errors import Fault
from prismcade.core.exported import program
from prismcade.core.modding.library import Library
from prismcade.core.modding.lua import runs_in
from prismcade.core.modding.packs.pack import Pack
from prismcade.core.sim.model.cast import appearances
from prismcade.core.sim.model.definitions import Body, Character, Content, Font, Level, Mode
from prismcade.core.sim.start import find_mode
from prismcade.core.tools.check.findings import about
from prismcade.core.tools.check.mentions import quoted, strings
from prismcade.core.tools.check.trial import Trial


class Survey:
    def __init__(self, library: Library, pack: Pack) -> None:
        self._library, self._pack = library, pack
        content = self._content = library.blueprint.content
        self._modes = [it for it in content.values() if isinstance(it, Mode)]
        self._called: dict[str, dict[Mode, None]] = {}
        """The modes that each name in `appears` stands for."""
        for mode in self._modes:
            for id in (mode.id, *mode.provenance.parents):
                for name in (id, id.partition(":")[0]):
                    self._called.setdefault(name, {})[mode] = None
        self._others_pools: dict[Mode, set[str]] = {}
        sources = dict.fromkeys(mode.provenance.source for mode in self._modes)
        games = sorted(sources, key=lambda it: it in program().hidden)
        self._defaults = [find_mode(library.blueprint, game) for game in games]
        self._source = source = next(it for it in library.catalog.sources if it.name == pack.id)
        self._has_main = source.main is not None
        self._with_lua = self._defaults
        """A mode for each game in which its Lua runs."""
        if source.games:
            named = (self._best(f"{pack.id}:{it}") or self._best(it) for it in source.games)
            self._with_lua = list(dict.fromkeys(filter(None, named)))
        self.own = [it for it in content.values() if it.provenance.source == pack.id]
        self._others = [it for it in content.values() if it.provenance.source != pack.id]
        self._patched = {
            id: fields
            for id, it in content.items()
            if it.provenance.source != pack.id
            if (fields := {c.field for c in library.catalog.history(id) if c.source == pack.id})
        }
        self._in_lua: dict[str, set[str]] = {}
        for mention in quoted(pack, "lua"):
            for id in {mention.text, f"{pack.id}:{mention.text}"} & content.keys():
                self._in_lua.setdefault(mention.file, set()).add(id)
        self._where = {id: self._declared_modes(it) for id, it in content.items()}
        self._brought_by: dict[str, str] = {}
        self._follow_references()

    def _declared_modes(self, content: Content) -> dict[Mode, None]:
        """One mode for each game or mode that `appears` names."""
        if isinstance(content, Mode):
            return {content: None}
        if not content.appears:
            return {it: None for it in self._defaults[:1] if appearances(content, it)}
        found: dict[Mode, None] = {}
        for entry in content.appears:
            if entry.weight > 0 and entry.after < entry.until and (mode := self._best(entry.mode)):
                found[mode] = None
        return found

    def _best(self, name: str) -> Mode | None:
        """The mode to try for a game's name or a mode's id."""
        fitting, named = self._called.get(name, {}), self._content.get(name)
        games = [it for it in self._defaults if it.provenance.source == name]
        modes = (it for it in (named, *games, *fitting) if isinstance(it, Mode) and it in fitting)
        return next(modes, None)

    def _follow_references(self) -> None:
        """What does not appear by itself turns up wherever something that names it does."""
        scripts = {file for it in self._content.values() for _, _, file in it.provenance.lua}
        # Any of its scripts may `require` any other file.
        shared = {id for file, ids in self._in_lua.items() if file not in scripts for id in ids}
        waiting = [id for id, modes in self._where.items() if modes]
        for id in waiting:
            content, data = self._content[id], self._library.catalog.data(id)
            named = set(strings({k: v for k, v in data.items() if k not in ("appears", "extends")}))
            for file in self._scripts_of(content):
                named |= self._in_lua.get(file, set()) | shared
            for other in sorted(named & self._content.keys()):
                if not self._where[other]:
                    self._where[other], self._brought_by[other] = self._where[id], id
                    waiting.append(other)
            if id == waiting[-1] and self._has_main:
                unplaced = [other for other in sorted(shared) if not self._where[other]]
                self._where |= dict.fromkeys(unplaced, self._home()) if unplaced else {}
                waiting += unplaced

    def _scripts_of(self, content: Content) -> list[str]:
        """The pack's own Lua files that drive a piece."""
        return [file for _, source, file in content.provenance.lua if source == self._pack.id]

    def _home(self) -> dict[Mode, None]:
        """The modes to try what names none in: the pack's usual ones, or else the first game."""
        ids = [*(it.id for it in self.own), *self._patched]
        modes = [mode for id in ids for mode in self._where[id]]
        modes = [it for it in modes if runs_in(self._source, it)]
        return dict.fromkeys([*modes, *self._with_lua, *self._defaults][:1])

    def trials(self, seconds: float) -> list[Trial]:
        trials, home = [], self._home()
        for content in (*self.own, *(self._content[id] for id in self._patched)):
            own = content.provenance.source == self._pack.id
            keys = {field.partition(".")[0] for field in self._patched.get(content.id, ())}
            brief = not own and keys.isdisjoint(("script", "extra_scripts", "tuning"))
            modes = self._where[content.id] or home
            if self._scripts_of(content) and not isinstance(content, Mode):
                # A script is tried where it runs, even if only a spawn could bring it there.
                modes = modes if any(runs_in(self._source, it) for it in modes) else modes | home
            for mode in modes:
                if self._can_try(content):
                    by = self._brought_by.get(content.id, "")
                    trials.append(Trial(mode.id, content.id, seconds, brief, by))
        if self._has_main:
            tried = {trial.subject for trial in trials}
            trials += [Trial(it.id, it.id, seconds) for it in self._with_lua if it.id not in tried]
        return trials

    def _can_try(self, content: Content) -> bool:
        """A shot means nothing without what fires it, and a sound is not met."""
        if content.everywhere is True:
            return isinstance(content, Body)
        if not isinstance(content, Body):
            return bool(content.appears) or (isinstance(content, Level) and bool(content.played_in))
        by_itself = bool(content.appears) or content.role not in ("shot", "none")
        return by_itself or isinstance(content, Mode | Character)

    def absentees(
        self, met: Collection[str], drawn_on: Collection[tuple[str, str]]
    ) -> Iterator[Fault]:
        """Warn of content that no player will see, given what spawned and which pools were used."""
        parents = {id for it in self._content.values() for id in it.provenance.parents}
        accounted = {*met, *parents}
        # Any font may be asked for a letter.
        for it in (it for it in self.own if not isinstance(it, Font)):
            if not self._where[it.id] and it.id not in accounted:
                why = "no `appears` entry can apply" if it.appears else "it has no `appears`"
                message = f"{it.id} never appears: {why}, and nothing that appears names it."
                yield about(self._pack, it, message)
            elif isinstance(it, Body) and not self._can_try(it) and it.id not in accounted:
                yield about(self._pack, it, f"{it.id} never appeared while the bots played.")
            for mode in self._declared_modes(it):
                pools = {entry.pool or it.pool for entry in appearances(it, mode)}
                # What is earned or bought is read as the run starts, or on the day of a twist.
                pools -= {it.pool} if it.everywhere is True else set()
                for pool in sorted(
                    pools - self._pools_of_others(mode) - {Character.pool, Level.pool}
                ):
                    if (mode.id, pool) not in drawn_on:
                        message = f"{it.id} never appears in {mode.id}: nothing there drew on"
                        yield about(self._pack, it, f"{message} the pool '{pool}'.", "appears")

    def _pools_of_others(self, mode: Mode) -> set[str]:
        """A pool that a game fills itself is in use, also if no short trial gets as far."""
        if mode not in self._others_pools:
            entries = ((it, entry) for it in self._others for entry in appearances(it, mode))
            self._others_pools[mode] = {entry.pool or it.pool for it, entry in entries}
        return self._others_pools[mode]
