"""One mod's Lua runtime, and the guarded calls into it and out of it. It knows nothing of games.

The memory limit is on only while Lua code runs. lupa pushes arguments and results outside any
protected call, where a failed allocation would abort the process.
"""

from __future__ import annotations

import contextlib
import hashlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

from lupa import lua54  # Plain `lupa` is Lua 5.5, which rejects common code.

from prismcade.core.content.files import LUA_LIMIT, FileError, size_text
from prismcade.core.modding.lua import crossing, limits
from prismcade.core.modding.lua.backstop import Backstop
from prismcade.core.modding.lua.files import ModFiles, runtime_file
from prismcade.core.sim.faults import Fault, FaultError, UserError, fault_from

_WAITING, _FAILED = 1, 2
_PLACE = re.compile(r"([^:\n]+):(\d+): ")
_REASONS = {
    b"instructions": "It used up its budget of instructions. Is there a loop that never waits?",
    b"memory": f"It used up its {size_text(limits.MEMORY)} of memory.",
    b"clock": "It held up the game for too long.",
    b"depth": "Its calls are nested too deeply. Does a function call itself without end?",
}


class Overrun(Exception):
    """Raised by an operation to stop the mod, in a way that `pcall` cannot catch."""


class Function:
    """Stands for a function that stays in Lua."""

    def __init__(self, number: int, released: list[int]) -> None:
        self.number = number
        self._released = released

    def __del__(self) -> None:
        self._released.append(self.number)


def _deny(*_: object) -> NoReturn:
    raise AttributeError("A mod has no access to Python objects.")


class Sandbox:
    """Runs a mod's Lua. Every way in raises FaultError once the mod has erred or overrun.

    An operation is what Lua calls by name. It returns a value, or a tuple for several, and raises
    UserError for a mistake that the mod may catch.
    """

    def __init__(
        self,
        name: str,
        root: Path,
        seed: int,
        operations: Mapping[bytes, Callable[..., object]],
        makers: crossing.Makers,
        namer: crossing.Namer,
    ) -> None:
        self.name = name
        self.files = ModFiles(root)
        self.fault: Fault | None = None
        self.struck_at: int | None = None
        """The count of instructions at which the clock stopped the mod, if it did."""
        self.surcharge = 0
        """An operation adds to this the instructions that its work is worth."""
        self._operations = {b"module": self._module, **operations}
        self._released: list[int] = []
        self._makers = {**makers, ord("f"): lambda number: Function(number, self._released)}
        self._namer = namer
        self._opened: set[str] = set()
        self._backstop = Backstop()
        self._depth = self._last_script = 0
        self._allowances = limits.MOST_ALLOWANCE
        self._raised: BaseException | None = None

        self._runtime = lua54.LuaRuntime(
            encoding=None,
            register_eval=False,
            register_builtins=False,
            attribute_handlers=(_deny, _deny),
            unpack_returned_tuples=True,
            max_memory=0,
        )
        self._limit_memory = self._runtime.set_max_memory
        digest = hashlib.sha256(f"{seed} {name}".encode()).digest()
        self._enter, self._step, self._control = self._runtime.execute(
            runtime_file(b"boot"),
            runtime_file,
            self._dispatch,
            self._limit_memory,
            self._late,
            limits.MEMORY,
            LUA_LIMIT,
            int.from_bytes(digest[:8], signed=True),
        )

    def refill(self, instructions: int) -> None:
        """Begin a new budget, as each tick does."""
        self._backstop.next_tick()
        self._allowances = limits.MOST_ALLOWANCE
        while self._released:
            batch = [self._released.pop() for _ in range(min(len(self._released), 1000))]
            self._control(b"release", *batch)
        self._control(b"refill", instructions)

    def strike_at(self, count: int) -> None:
        """Repeat a recorded strike of the clock, and give a slower machine time to get there."""
        self._backstop.patience *= 10
        self._control(b"strike_at", count)

    @contextlib.contextmanager
    def drawing(self) -> Iterator[None]:
        """Run with a budget and a generator of its own. Only a lack of memory outlasts this."""
        allowances, self._allowances = self._allowances, 0
        self._control(b"begin_drawing", limits.DRAWING)
        try:
            yield
        finally:
            self._control(b"end_drawing")
            self._allowances, self.struck_at = allowances, None
            if self.fault and self.fault.message != _REASONS[b"memory"]:
                self.fault = None

    def run_file(self, path: Path) -> Function | None:
        """Run one of the mod's files, and give the function that it returns, if it does."""
        try:
            name, code = self.files.read(path)
        except FileError as error:
            self._stop(Fault(self.name, self.files.name(path), error.line, error.reason))
        self._opened.add(name)
        result: Function | None = self.task(b"run", name, code)[0]
        return result

    def call(self, function: Function, *arguments: object) -> None:
        """Run a function to its end."""
        self.task(b"call", function.number, *arguments)

    def task(self, name: bytes, *arguments: object) -> Sequence[Any]:
        """Run one of the tasks of `runtime/entry.lua`."""
        shape, values = crossing.encode(arguments, self._namer)
        _, shape, *results = self._cross(self._enter, name, shape, *values)
        return crossing.decode(shape, results, self._makers)

    def script(self, function: Function, *arguments: object) -> Iterator[None]:
        """Run a function as a coroutine. This yields whenever that does."""
        self._last_script = script = self._last_script + 1
        shape, values = crossing.encode(arguments, self._namer)
        try:
            state = self._cross(self._step, script, function.number, shape, *values)
            while state == _WAITING:
                yield
                state = self._cross(self._step, script, function.number)
        finally:
            self._released.append(-script)

    def _cross(self, door: Callable[..., Any], first: object, *rest: object) -> Any:
        if self.fault:
            raise FaultError(self.fault)
        grant = 0
        if self._depth >= limits.NESTING:
            raise Overrun("Its hooks set each other off without end.")
        if self._depth:
            self._limit_memory(0)
        else:
            self._backstop.enter()
            if self._allowances > 0:
                self._allowances -= (grant := limits.ALLOWANCE)
        self._depth += 1
        try:
            result = door(first, grant, *rest)
        except lua54.LuaMemoryError:
            result = (_FAILED, b"memory", None, None, b"", None)
        finally:
            self._depth -= 1
            self._limit_memory(limits.MEMORY if self._depth else 0)
            if not self._depth:
                self._backstop.leave()
        if type(result) is tuple and result[0] == _FAILED:
            self._fail(*result[1:])
        return result

    def _fail(
        self, reason: bytes, path: bytes | None, line: int | None, problem: bytes, count: Any
    ) -> NoReturn:
        raised, self._raised = self._raised, None
        file, line = crossing.text(path or b""), max(line or 0, 0)
        message = _REASONS.get(reason) or crossing.text(problem)
        if isinstance(raised, Overrun):
            message = str(raised)
        elif raised:
            message = fault_from(self.name, raised).message
        while (place := _PLACE.match(message)) and not raised:
            # Lua puts the place first, and shortens a long one from the left.
            named = [n for n in sorted(self._opened) if _shortened(n, place[1])]
            if named:
                file, line = named[0], int(place[2][:9])
            elif place[1] != "prismcade":
                break
            message = message[place.end() :]
        if count is not None and not raised:
            self.struck_at = int(count)
        fault = self.fault or Fault(self.name, file, line, message)
        if raised and not isinstance(raised, Exception):
            self.fault = fault
            raise raised
        self._stop(fault, raised)

    def _stop(self, fault: Fault, cause: BaseException | None = None) -> NoReturn:
        self.fault = fault
        raise FaultError(fault) from cause

    def _dispatch(self, name: bytes, shape: crossing.Shape, *values: Any) -> tuple[Any, ...]:
        """The one way from Lua to Python. It must not raise: lupa would hand Lua the exception.

        The answer starts with its cost, made negative where Lua has to put the limit back on. Then
        comes a shape and its values; or False and a message; or None, to stop the mod.
        """
        try:
            try:
                result = self._operations[name](*crossing.decode(shape, values, self._makers))
                if self.fault:
                    return 0, None
                cost, self.surcharge = limits.CALL + self.surcharge, 0
                if result is None or type(result) is float or type(result) is bool:
                    return cost, True, result
                results = result if type(result) is tuple else (result,)
                shape, answer = crossing.encode(results, self._namer)
                if shape is True:
                    return cost, True, *answer
                self._limit_memory(0)
                return -cost, shape, *answer
            except UserError as mistake:
                self._limit_memory(0)
                return -10 * limits.CALL, False, str(mistake).encode("utf-8", "replace")
        except BaseException as error:
            self._raised = error
            return 0, None

    def _late(self) -> bool:
        try:
            return self._backstop.late()
        except BaseException as error:
            self._raised = error
            return True

    def _module(self, name: str) -> tuple[str, str]:
        self.surcharge += 100 * limits.CALL
        try:
            file, code = self.files.module(name)
        except FileError as error:
            place = self.files.name(Path(error.file)), max(error.line, 1)
            raise UserError(f"{place[0]}:{place[1]}: {error.reason}") from None
        self._opened.add(file)
        return file, code


def _shortened(name: str, shown: str) -> bool:
    return name == shown or (shown.startswith("...") and name.endswith(shown[4:]))
