"""One mod's Lua runtime, and the guarded calls into it and out of it.

The memory limit is off whenever Python hands Lua anything but numbers and booleans: lupa pushes
arguments and results outside any protected call, where a failed allocation aborts the process.
"""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from types import GeneratorType
from typing import TYPE_CHECKING, Any, NoReturn, Protocol

from lupa import lua54  # Plain `lupa` is Lua 5.5, which rejects common code.

from prismcade import exact
from prismcade.core.content.files import LUA_LIMIT, FileError
from prismcade.core.errors import Fault, FaultError, UserError
from prismcade.core.modding.lua import crossing, limits
from prismcade.core.modding.lua.crossing import Function, Overrun
from prismcade.core.modding.lua.faults import REASONS, Failure, fault_of
from prismcade.core.modding.lua.files import ModFiles, runtime_file
from prismcade.core.modding.lua.probes import with_probes
from prismcade.core.modding.lua.watchdog import Watchdog
from prismcade.core.sim.physics import library as kernel
from prismcade.core.sim.runtime.vocabulary import Steps

if TYPE_CHECKING:
    from prismcade.core.modding.lua.handles import Handles
    from prismcade.core.sim.run import Run

_FAILED, _WAIT = -1, 0
_OUT_OF_MEMORY = (_FAILED, b"memory", None, None, b"", b"")
_BATCH, _ALLOWANCE = 1000, limits.ALLOWANCE
#: In the order that `runtime/boot.lua` names them.
_KERNEL = (kernel.sin, kernel.cos, kernel.atan2, kernel.exp, kernel.log, kernel.pow)
_MATHS = (*_KERNEL, exact.asin, exact.acos)
#: What the game raises when it is asked for something that makes no sense.
_MISTAKES = (UserError, ValueError, TypeError, KeyError, OverflowError)


class Host(Protocol):
    """What a sandbox is for."""

    @property
    def handles(self) -> Handles: ...

    @property
    def run(self) -> Run: ...

    @property
    def calls(self) -> Sequence[str]:
        """The game's functions, as a script writes them."""

    def next_tick(self) -> None:
        """Called before the first entry of a tick. It may raise Overrun."""


class _Frame:
    """What a mod's `draw` listeners share, until one of them is called again. So for `autoplay`."""

    def __init__(self) -> None:
        self.called: set[object] = set()
        self.left = limits.FRAME
        self.watchdog = Watchdog()


def _deny(*_: object) -> NoReturn:
    raise AttributeError("A mod has no access to Python objects.")


class Sandbox:
    """Runs a mod's Lua. Every way in raises FaultError once the mod has erred or overrun.

    An operation is what Lua calls by name. It returns a value, a tuple for several, or a generator
    for the calling script to wait on.
    """

    def __init__(
        self,
        files: ModFiles,
        seed: int,
        operations: Mapping[bytes, Callable[..., object]],
        host: Host,
    ) -> None:
        self.name = files.source.name
        self.files = files
        self.fault: Fault | None = None
        self.surcharge = 0
        """An operation adds to this the instructions that its work is worth."""
        self.inside = 0
        """How many entries into Lua are under way."""
        self._host = host
        self._run, self._tick = host.run, host.run.tick
        self._operations = {b"module": self._module, **operations}
        self._makers = {**host.handles.makers, ord("f"): self._function}
        self._namer = host.handles.name
        self._released: list[int] = []
        self._aside = False
        self._functions = 0
        self._allowances = limits.MOST_ALLOWANCE
        self._raised: BaseException | None = None
        self._awaited: Steps | None = None
        self._watchdog = Watchdog()
        self._frames = {side: _Frame() for side in range(3)}

        self._runtime = lua54.LuaRuntime(
            encoding=None,
            register_eval=False,
            register_builtins=False,
            attribute_handlers=(_deny, _deny),
            unpack_returned_tuples=True,
            max_memory=0,
        )
        self._limit_memory = self._runtime.set_max_memory
        digest = hashlib.sha256(f"{seed} {self.name}".encode()).digest()
        self._enter, self._step, self._wake, self._controls = self._runtime.execute(
            runtime_file(b"boot"),
            runtime_file,
            self._dispatch,
            self._limit_memory,
            self._with_probes,
            self._look,
            limits.MEMORY,
            limits.COPYING,
            limits.SORTING,
            limits.PROBING,
            LUA_LIMIT,
            int.from_bytes(digest[:8], signed=True),
            *_MATHS,
        )

    @contextlib.contextmanager
    def unlimited(self, control: bytes) -> Iterator[Any]:
        """Lua's own objects, from a control. They may be used in this block only."""
        self._limit_memory(0)
        try:
            yield self._controls(control)
        finally:
            self._limit_memory(limits.MEMORY)

    def _control(self, name: bytes, *arguments: object) -> Any:
        self._limit_memory(0)
        try:
            return self._controls(name, *arguments)
        finally:
            self._limit_memory(limits.MEMORY)

    def refill(self, instructions: int) -> None:
        """Begin a new budget, as each tick does."""
        self._allowances, self._watchdog.awake = limits.MOST_ALLOWANCE, False
        self.let_go()
        self._control(b"refill", instructions)

    def let_go(self) -> None:
        """Have Lua forget the functions and coroutines that the game has finished with."""
        while self._released:
            batch = [self._released.pop() for _ in range(min(len(self._released), _BATCH))]
            self._functions -= sum(number > 0 for number in batch)
            self._control(b"release", *batch)

    def unheld(self, numbers: Sequence[int], thorough: bool) -> list[int]:
        """Of these handles on finished things, the ones that Lua has let go of."""
        batches = [numbers[at : at + _BATCH] for at in range(0, len(numbers), _BATCH)]
        for batch in batches:
            self._control(b"unpin", *batch)
        if thorough:
            self._runtime.gccollect()
        marks = b"".join(self._control(b"held", *batch) for batch in batches)
        return [number for number, mark in zip(numbers, marks, strict=True) if mark == ord("0")]

    @contextlib.contextmanager
    def aside(self, side: int, listener: object) -> Iterator[None]:
        """Run with a budget and a generator apart. Only a lack of memory outlasts this.

        Side 1 is for drawing and 2 for the bot. Side 0 keeps the generator of the rules.
        """
        allowances, self._allowances = self._allowances, 0
        self._aside = True
        if listener in self._frames[side].called:
            self._frames[side] = _Frame()
        fault, watchdog, frame = self.fault, self._watchdog, self._frames[side]
        self._control(b"step_aside", side, min(limits.DRAWING, frame.left), bool(frame.called))
        frame.called.add(listener)
        self._watchdog = frame.watchdog
        try:
            yield
        finally:
            frame.left -= self._control(b"step_back")
            self._allowances, self._aside, self._watchdog = allowances, False, watchdog
            if self.fault and self.fault.message != REASONS[b"memory"]:
                self.fault = fault

    def open(self, path: Path) -> Function:
        """Compile one of the mod's files."""
        chunk: Function = self.task(b"open", *self._read(path))[0]
        return chunk

    def run(self, path: Path) -> Function | None:
        """Run one of the mod's files, and give the function that it returns, if it does."""
        result: Function | None = self.task(b"run", *self._read(path))[0]
        return result

    def _read(self, path: Path) -> tuple[str, str]:
        try:
            return self.files.read(path)
        except FileError as error:
            self._stop(Fault(self.name, self.files.name(path), error.line, error.reason))

    def task(self, name: bytes, *arguments: object) -> Sequence[Any]:
        """Run one of the tasks of `runtime/entry.lua`."""
        shape, values = crossing.encode(arguments, self._namer)
        _, shape, *results = self._cross(self._enter, name, shape, *values)
        return crossing.decode(shape, results, self._makers)

    def begin(self, script: int, function: Function, arguments: Sequence[object]) -> bool | None:
        """Start a coroutine under a number. `coroutines.py` says what these three return."""
        self._prepare()
        shape, values = crossing.encode(arguments, self._namer)
        state: bool | None = self._cross(self._step, script, function.number, shape, *values)
        return state

    def go_on(self, script: int, result: object) -> bool | None:
        """Resume a coroutine with the result of what it waited for, or with its error."""
        self._prepare()
        reply = self._refusal(result) if isinstance(result, Exception) else self._answer(result)
        state: bool | None = self._cross(self._step, script, None, *reply)
        return state

    def wake(self, scripts: Sequence[int], watched: Sequence[float]) -> Sequence[Any]:
        """Resume coroutines in turn, with no result. Gives how many ran, and how the last stopped.

        Only numbers are handed in, so the memory limit stays on.
        """
        if self._tick != self._run.tick:
            self._prepare()
        if self.fault:
            raise FaultError(self.fault)
        grant = _ALLOWANCE if self._allowances > 0 else 0
        self.inside = 1
        if (watchdog := self._watchdog).awake:
            watchdog.resume()
        try:
            reply = self._wake(grant, len(scripts), *scripts, *watched)
        except (lua54.LuaError, MemoryError):  # There was no room on its stack.
            reply = _OUT_OF_MEMORY
        finally:
            self.inside = 0
            if watchdog.awake:
                watchdog.pause()
        if reply[0] == _FAILED:
            self._fail(reply[1:])
        self._allowances -= grant * reply[0]
        if len(reply) > 4:
            self._operations[b"write"](*reply[4:])
        pause: Sequence[Any] = reply[:4]
        return pause

    def awaited(self, operation: bytes | bool, *arguments: object) -> object:
        """What a coroutine has stopped to wait for."""
        if isinstance(operation, bytes):
            return self._operations[operation](*arguments)
        steps, self._awaited = self._awaited, None
        return steps

    def release(self, script: int) -> None:
        self._released.append(-script)

    def _prepare(self) -> None:
        """A tick's budget begins when it is first needed."""
        if self.inside or self._tick == self._run.tick or self._aside:
            return
        self._tick = self._run.tick
        self.refill(limits.INSTRUCTIONS)
        try:
            self._host.next_tick()
        except Overrun as overrun:
            self._stop(Fault(self.name, "", 0, str(overrun)))

    def _cross(self, door: Callable[..., Any], first: object, *rest: object) -> Any:
        if self.fault:
            raise FaultError(self.fault)
        grant, depth = 0, self.inside
        if depth >= limits.NESTING:
            self._raised = Overrun("Its hooks set each other off without end.")
            return None
        self._limit_memory(0)
        if self._allowances > 0:
            self._allowances -= (grant := limits.ALLOWANCE)
        self.inside = depth + 1
        if (watchdog := self._watchdog).awake:
            watchdog.resume()
        try:
            result = door(first, grant, *rest)
        except lua54.LuaMemoryError:
            result = _OUT_OF_MEMORY
        finally:
            self.inside = depth
            if watchdog.awake:
                watchdog.pause()
            self._limit_memory(limits.MEMORY)
        if type(result) is tuple and result[0] == _FAILED:
            self._fail(result[1:])
        return result

    def _fail(self, failure: Failure) -> NoReturn:
        raised, self._raised = self._raised, None
        fault = self.fault or fault_of(self.files, failure, raised, self._host.calls)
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
        comes a shape and its values; or a letter's code and a handle's number; or False and a
        message; or 0, to wait, and how many functions the verb was given; or None, to stop.
        """
        try:
            try:
                if self._watchdog.awake:
                    self._watchdog.pause()
                if shape is not True:
                    values = crossing.decode(shape, values, self._makers)  # type: ignore[assignment]
                result = self._operations[name](*values)
                if self.fault or self._raised:
                    return 0, None
                if not self.surcharge and (result is None or type(result) is float):
                    return limits.CALL, True, result
                if type(result) is GeneratorType:
                    self._awaited = result
                    return limits.CALL, _WAIT, 0 if shape is True else shape.count(b"f")
                return self._answer(result)
            except Exception as error:
                return self._refusal(error)
            finally:
                if self._watchdog.awake:
                    self._watchdog.resume()
        except BaseException as error:
            self._raised = error
            return 0, None

    def _answer(self, result: object) -> tuple[Any, ...]:
        cost, self.surcharge = limits.CALL + self.surcharge, 0
        if named := self._namer(result):
            return cost, named[0][0], named[1]
        shape, values = crossing.encode(result if type(result) is tuple else (result,), self._namer)
        if shape is True:
            return cost, True, *values
        self._limit_memory(0)
        return -cost, shape, *values

    def _refusal(self, error: Exception) -> tuple[Any, ...]:
        """A mistake of the mod's becomes a string. Anything else is raised again in Python."""
        if self.fault or not isinstance(error, _MISTAKES):
            self._raised = error
            return 0, None
        message = str(error.args[0] if isinstance(error, KeyError) and error.args else error)
        self._limit_memory(0)
        return -20 * limits.CALL, False, message[: limits.TEXT].encode("utf-8", "replace")

    def _function(self, number: int) -> Function:
        self._functions += 1
        function = Function(number, self._released)
        if self._functions > limits.KEPT:
            raise Overrun(f"The game holds more than {limits.KEPT:,} of its functions at once.")
        return function

    def _with_probes(self, dump: bytes) -> bytes | None:
        self._limit_memory(0)
        self._watchdog.pause()
        probed = with_probes(dump)
        self._watchdog.resume()
        return probed

    def _look(self, counted: float) -> bool:
        """Like `_dispatch`, it must not raise."""
        try:
            return self._watchdog.look(counted)
        except BaseException as error:
            self._raised = error
            return True

    def _module(self, name: str, home: str) -> tuple[str, str, str, str]:
        self.surcharge += 100 * limits.CALL
        return self.files.module(name, home)
