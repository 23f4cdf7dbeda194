"""Adds probes to a mod's compiled code, before the instructions that no hook can see into.

One instruction can compare megabytes, round a power by the system's library, or store a key that
has no order or makes a ring of `__call`. A probe jumps to a detour past the function's end, which
calls one of `runtime/probes.lua` in spare registers and jumps back. The mod's own instructions stay
as they were, and so do its order of evaluation and the lines and names in its errors.

`lopcodes.h`, in Lua's source, describes the instructions.
"""

from collections.abc import Callable

from prismcade.core.modding.lua import bytecode
from prismcade.core.modding.lua.bytecode import Prototype

_MOVE, _LOADK, _GETUPVAL, _GETTABLE, _GETI, _SETTABUP, _SETTABLE = 0, 3, 9, 12, 13, 15, 16
_SETFIELD, _SELF, _ADDI, _POWK, _POW, _CONCAT, _JMP, _EQ, _LT = 18, 20, 21, 26, 38, 53, 56, 57, 58
_LE, _EQK, _TEST, _CALL, _TAILCALL, _FORLOOP, _FORPREP = 59, 60, 66, 68, 69, 73, 74
_TFORPREP, _TFORLOOP, _VARARG = 75, 77, 80
_LOOPS = {_FORPREP: 1, _TFORPREP: 1, _FORLOOP: -1, _TFORLOOP: -1}
"""The direction in which each jumps."""
_JUMP_ZERO, _LONGEST_LOOP, _MOST_SLOTS, _SPARE = 2**24 - 1, 2**17 - 1, 255, 4

#: Places in the table of `runtime/probes.lua`.
_LOOKUP, _STORE, _EQUAL, _ORDER, _JOIN, _POWER, _NUMERAL, _SPREAD, _LIBRARY = range(1, 10)
_ITERATE = 10
_GUARDED_KEYS = (b"__call", b"__mode")
#: Lua keeps one copy of each string up to this length, and so never compares their bytes.
_SHORT = 40

Load = Callable[[int], int]
"""The instruction that puts a value in the given register."""


class _TooLarge(Exception):
    pass


def with_probes(dump: bytes) -> bytes | None:
    """The same chunk, with the probes' table as its last upvalue. None if they do not fit."""
    main = bytecode.read(dump)
    try:
        _rewrite(main, 0)
    except _TooLarge:
        return None
    return bytecode.write(main)


def is_power(word: int, function: Prototype) -> bool:
    """Whether an instruction may call C's `pow`. Lua multiplies a square out."""
    return word & 127 == _POW or (word & 127 == _POWK and function.constants[word >> 24] != 2)


def _op(code: int, a: int, b: int = 0, c: int = 0) -> int:
    return code | a << 7 | b << 16 | c << 24


def _jump(at: int, target: int) -> int:
    return _JMP | (target - at - 1 + _JUMP_ZERO) << 7


def _register(number: int) -> Load:
    return lambda to: _op(_MOVE, to, number)


def _constant(number: int) -> Load:
    return lambda to: _op(_LOADK, to) | number << 15


class _Detours:
    """Chooses the probes of one function. In a detour, a negative number is a jump back: -1 to
    the instruction that it guards, and -3 to the second after that."""

    def __init__(self, function: Prototype) -> None:
        self._function = function
        self._spare = function.registers
        self._upvalue = len(function.upvalues)

    def _fetch(self, probe: int) -> list[int]:
        spare = self._spare
        return [_op(_GETUPVAL, spare, self._upvalue), _op(_GETI, spare, spare, probe)]

    def _call(self, probe: int, *loads: Load) -> list[int]:
        """Leaves the probe's result in the first spare register."""
        arguments = [load(to) for to, load in enumerate(loads, self._spare + 1)]
        return [*self._fetch(probe), *arguments, _op(_CALL, self._spare, len(loads) + 1, 2)]

    def _is_long(self, constant: int) -> bool:
        value = self._function.constants[constant]
        return type(value) is bytes and len(value) > _SHORT

    def before(self, at: int) -> list[tuple[int | None, list[int]]]:
        """Each probe of an instruction: a register that skips it by holding a number, if there is
        one, and its detour."""
        word, spare, constants = self._function.code[at], self._spare, self._function.constants
        op, a, k, b, c = word & 127, word >> 7 & 255, word >> 15 & 1, word >> 16 & 255, word >> 24
        last = _constant(c) if k else _register(c)
        if op == _GETTABLE or (op == _SELF and (not k or self._is_long(c))):
            return [(None if k else c, [*self._call(_LOOKUP, last), -1])]
        if op == _SETTABLE:
            return [(b, [*self._call(_STORE, _register(b), last, _register(a)), -1])]
        if op in (_SETFIELD, _SETTABUP) and constants[b] in _GUARDED_KEYS:
            table = _register(a) if op == _SETFIELD else lambda to: _op(_GETUPVAL, to, a)
            return [(None, [*self._call(_STORE, _constant(b), last, table), -1])]
        if op in (_EQ, _LT, _LE) or (op == _EQK and self._is_long(b)):
            other = _constant(b) if op == _EQK else _register(b)
            probe = _ORDER if op in (_LT, _LE) else _EQUAL
            return [(a, [*self._call(probe, _register(a), other), -1])]
        if op == _CONCAT:
            detour = []
            for piece in range(a, a + b):
                detour += [*self._call(_JOIN, _register(piece)), _op(_MOVE, piece, spare)]
            return [(None, [*detour, -1])]
        if is_power(word, self._function):
            call = self._call(_POWER, _register(b), _constant(c) if op == _POWK else last)
            return [(None, [*call, _op(_TEST, spare), -1, _op(_MOVE, a, spare), -3])]
        if op == _FORPREP:
            return [(it, [*self._call(_NUMERAL, _register(it)), -1]) for it in range(a, a + 3)]
        if op == _TFORPREP:
            call = self._call(_ITERATE, _register(a), _register(a + 2))
            return [(None, [*call, _op(_MOVE, a, spare), -1])]
        if op == _VARARG and c == 0:
            call = [*self._fetch(_SPREAD), _op(_VARARG, spare + 1), _op(_CALL, spare, 0, 1)]
            return [(None, [*call, -1])]
        if op == _TAILCALL and b:
            # Much of the library is in Lua. A tail call to it would lose the line to blame.
            test = [*self._fetch(_LIBRARY), _op(_GETTABLE, spare, spare, a), _op(_TEST, spare)]
            return [(None, [*test, -1, _op(_CALL, a, b), self._function.code[at + 1]])]
        return []


_PROBED = {_GETTABLE, _SELF, _SETTABLE, _SETFIELD, _SETTABUP, _EQ, _LT, _LE, _EQK, _CONCAT}
_PROBED |= {_POW, _POWK, _FORPREP, _TFORPREP, _VARARG, _TAILCALL}


def _rewrite(function: Prototype, parents_upvalue: int) -> None:
    if function.registers + _SPARE > _MOST_SLOTS or len(function.upvalues) == _MOST_SLOTS:
        raise _TooLarge
    for child in function.children:
        _rewrite(child, len(function.upvalues))
    detours = _Detours(function)
    code: list[int] = []
    lines: list[int] = []
    starts = []  # where each instruction now begins, with its probes
    exits = []
    for at, (word, line) in enumerate(zip(function.code, function.lines, strict=True)):
        starts.append(len(code))
        for register, detour in detours.before(at) if word & 127 in _PROBED else ():
            if register is not None:
                # Arithmetic on a number skips the next instruction, which is the jump.
                code.append(_op(_ADDI, function.registers, register))
            exits.append((len(code), detour, line))
            code.append(_JMP)
        code.append(word)
        lines += [line] * (len(code) - len(lines))
    starts.append(len(code))
    _mend_jumps(function.code, code, starts)
    for at, detour, line in exits:
        code[at] = _jump(at, len(code))
        code += [it if it >= 0 else _jump(to, at - it) for to, it in enumerate(detour, len(code))]
        lines += [line] * len(detour)

    function.code, function.lines = code, lines
    function.locals = [(name, starts[start], starts[end]) for name, start, end in function.locals]
    function.registers += _SPARE
    function.upvalues.append(bytes([0, parents_upvalue, 0]))
    function.upvalue_names.append(b"(probes)")


def _mend_jumps(old: list[int], code: list[int], starts: list[int]) -> None:
    for at, word in enumerate(old):
        op, now = word & 127, starts[at + 1] - 1
        if op == _JMP:
            code[now] = _jump(now, starts[at + 1 + (word >> 7) - _JUMP_ZERO])
        elif op in _LOOPS:
            distance = abs(starts[at + 1 + _LOOPS[op] * (word >> 15)] - now - 1)
            if distance > _LONGEST_LOOP:
                raise _TooLarge
            code[now] = word & 0x7FFF | distance << 15
