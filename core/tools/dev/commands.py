"""What a line of the console does, and how it may go on."""

import re
from collections.abc import Callable, Iterable

from prismcade.core.errors import UserError, did_you_mean
from prismcade.core.modding.lua.console import Interpreter
from prismcade.core.modding.lua.mod import running
from prismcade.core.shell import theme
from prismcade.core.shell.play import PlayScene
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.clock import RATE, STEP
from prismcade.core.sim.model.definitions import Body, Content, Gear, Mode
from prismcade.core.sim.run import Run
from prismcade.core.sim.start import find_id
from prismcade.core.tools.dev import inspector
from prismcade.core.tools.dev.reloader import scatter
from prismcade.core.tools.dev.transcript import Transcript

MARK = "console"
_MOST_SPAWNED, _MOST_RANKS, _MOST_TICKS = 10_000, 1_000, 10 * RATE
_HELP = {
    "spawn ID [N]": "Puts content at the pointer, or beside the player.",
    "give ID [RANKS]": "Hands the player a weapon or an item.",
    "step [TICKS]": "Runs one tick, or several, with no input. So does F6.",
    "show [NUMBER]": "Prints the entity under the pointer, or the one with a number.",
    "in [PACK]": "Runs later lines in a pack's sandbox, with its globals. Alone, it leaves.",
    "clear": "Empties this window.",
    "anything else": "Lua, such as game.player.health = 500. The entity on the card is 'it'.",
    "keys": "Tab completes, Up recalls, Page Up scrolls, a click keeps an entity, Esc closes.",
}
#: A word, and then nothing that would make Lua of it: `step = 2` and `show(x)` are no commands.
_COMMAND = re.compile(r"(\w+)(?:\s+([\w#-].*))?")
_PATH = re.compile(r"((?:[A-Za-z_]\w*[.:])*)(\w*)$")


class Commands:
    """Its pack and its transcript outlast reloads and restarts."""

    def __init__(self, scene: PlayScene, transcript: Transcript) -> None:
        self.pack = ""
        """Whose sandbox Lua runs in; empty for the console's own."""
        self.pointer: Point | None = None
        """Its place in the world, while it is over the field."""
        self.kept: Entity | None = None
        """The entity that was clicked or asked for."""
        self._scene, self._transcript = scene, transcript
        self._lua: tuple[Run, Interpreter] | None = None
        self._commands: dict[str, tuple[Callable[..., None], range]] = {
            "help": (self._help, range(1)),
            "spawn": (self._spawn, range(1, 3)),
            "give": (self._give, range(1, 3)),
            "step": (self._step, range(2)),
            "show": (self._show, range(2)),
            "in": (self._enter, range(2)),
            "clear": (transcript.entries.clear, range(1)),
        }

    @property
    def run(self) -> Run:
        return self._scene.session.run

    @property
    def it(self) -> Entity | None:
        if self.kept and self.kept.alive and self.kept.world is self.run.world:
            return self.kept
        return self.pointed_at()

    def pointed_at(self) -> Entity | None:
        return inspector.entity_at(self.run, *self.pointer) if self.pointer else None

    def execute(self, line: str) -> None:
        line = line.strip()
        self._transcript.follow(self.run)
        self._transcript.add(f"{self.pack}> {line}", theme.MUTED)
        try:
            if (found := _COMMAND.fullmatch(line)) and found[1] in self._commands:
                self._command(found[1], (found[2] or "").replace("=", " ").split())
            elif self._interpreter().execute(line.removeprefix("="), self.pack, self.it):
                self._changed()
        except UserError as error:
            self._complain(str(error))
        self.take_faults()
        self._transcript.catch_up()

    def take_faults(self) -> None:
        if self._lua:
            self._lua[1].take_faults()

    def completions(self, before: str) -> tuple[str, list[str]]:
        """The word that some text ends with, and all that it may be the start of."""
        content, words = self.run.blueprint.content, before.lstrip().split(" ")
        if len(words) == 2 and words[0] in ("spawn", "give", "in"):
            wanted = Gear if words[0] == "give" else Body
            ids = [id for id, it in content.items() if _is(it, wanted)]
            return words[1], _starting(words[1], self._packs() if words[0] == "in" else ids)
        unclosed = re.sub(r"\"[^\"]*\"|'[^']*'", "", before)
        if quoted := re.search(r"[\"']([\w:-]*)$", unclosed):
            return quoted[1], _starting(quoted[1], content)
        found = _PATH.search(before)
        assert found is not None
        path, word = re.findall(r"\w+", found[1]), found[2]
        try:
            names = self._interpreter().names(path, self.pack, self.it)
        except UserError:
            names = []
        names += self._commands if word == before.lstrip() else ()
        return word, sorted({name for name in names if name.startswith(word)})

    def _command(self, name: str, words: list[str]) -> None:
        function, counts = self._commands[name]
        if len(words) not in counts:
            usage = next((it for it in _HELP if it.startswith(name)), name)
            raise UserError(f"Write: {usage}")
        function(*words)

    def _interpreter(self) -> Interpreter:
        if self._lua is None or self._lua[0] is not self.run:
            self._lua = self.run, Interpreter(self.run, self._answer, self._complain)
        return self._lua[1]

    def _answer(self, text: str) -> None:
        self._transcript.add(text, theme.ACCENT)

    def _complain(self, text: str) -> None:
        self._transcript.add(text, theme.BAD)

    def _mark(self) -> None:
        self._scene.session.marks.add(MARK)
        self.run.locks.cheated = True

    def _changed(self) -> None:
        self._mark()
        if self.run.player:
            self.run.settle()

    def _player(self) -> Entity:
        if self.run.over:
            raise UserError("The run is over. F9 starts it again.")
        if self.run.player is None:
            raise UserError("Close the console and choose a character first.")
        return self.run.player

    def _help(self) -> None:
        self._answer("\n".join(f"{usage:<15}\t{text}" for usage, text in _HELP.items()))

    def _spawn(self, name: str, count: str = "1") -> None:
        self._player()
        id = self._switched_on(find_id(self.run, name, Body, "something to spawn"))
        made = scatter(self.run, [id] * _number(count, _MOST_SPAWNED), self.pointer)
        self._changed()
        made = [it for it in made if it.alive]
        if not made:
            raise UserError(f"No {id} entered play: a listener removed it, or the world is full.")
        self._answer(inspector.title(made[0]) if len(made) == 1 else f"{len(made):,} of {id}")

    def _give(self, name: str, ranks: str = "1") -> None:
        player = self._player()
        id = self._switched_on(find_id(self.run, name, Gear, "a weapon or item"))
        gear = player.give(id, _number(ranks, _MOST_RANKS))
        self._changed()
        self._answer(f"{id} at rank {gear.rank}" if gear and gear.alive else f"{id} is not held.")

    def _switched_on(self, id: str) -> str:
        if id in self.run.guard.off:
            raise UserError(f"'{id}' is switched off until the next save.")
        return id

    def _step(self, ticks: str = "1") -> None:
        count, session = _number(ticks, _MOST_TICKS), self._scene.session
        self._player()
        for _ in range(count):
            if session.run.prompts or session.done:
                break
            self._mark()
            session.apply({})
            session.stage.advance(STEP)
            self._transcript.catch_up()
        asks = " The game has a question: close the console to answer." if self.run.prompts else ""
        self._answer(f"Tick {self.run.tick}.{' The run is over.' if self.run.over else asks}")

    def _show(self, number: str = "") -> None:
        if number:
            everyone = {str(it.id): it for it in self.run.world.find()}
            if (found := everyone.get(number.removeprefix("#"))) is None:
                raise UserError(f"No entity in play has the number {number}.")
            self.kept = found
        if (entity := self.it) is None:
            raise UserError("Point at an entity first, or give its number.")
        lines = (f"{label:<8}\t{value}" for label, value in inspector.facts(self.run, entity))
        self._answer("\n".join((inspector.title(entity), *lines)))

    def _packs(self) -> list[str]:
        return [name for name, _ in self.run.blueprint.extensions if running(self.run, name)]

    def _enter(self, pack: str = "") -> None:
        packs = self._packs()
        if pack and pack not in packs:
            raise UserError(f"No pack called '{pack}' has Lua here.{did_you_mean(pack, packs)}")
        self.pack = pack
        others = f" Packs with Lua: {', '.join(packs) or 'none'}."
        self._answer(f"Lua runs in {pack}." if pack else f"Lua runs in the console's own.{others}")


def _is(content: Content, wanted: type[Content]) -> bool:
    return isinstance(content, wanted) and not isinstance(content, Mode)


def _starting(word: str, ids: Iterable[str]) -> list[str]:
    """An id may be begun without its namespace."""
    return sorted(id for id in ids if id.startswith(word) or id.partition(":")[2].startswith(word))


def _number(text: str, most: int) -> int:
    if not (re.fullmatch(r"[0-9]{1,9}", text) and 0 < int(text) <= most):
        raise UserError(f"Expected a whole number from 1 to {most:,}, but got '{text}'.")
    return int(text)
