"""Reads and writes what Lua 5.4's `string.dump` gives. It never sees a mod's own bytes: only what
the compiler made of a mod's text."""

from __future__ import annotations

import struct

import attrs

#: The signature, version 5.4, a check for mangling, and the sizes of instructions and numbers.
_HEADER = b"\x1bLua\x54\x00\x19\x93\r\n\x1a\n\x04\x08\x08" + struct.pack("=qd", 0x5678, 370.5)
_NUMBERS = {3: struct.Struct("=q"), 19: struct.Struct("=d")}
_STRINGS = (4, 20)
#: In place of a step from line to line: the line is given in full. Lua expects one this often.
_IN_FULL = 128


@attrs.define
class Prototype:
    """One compiled function. What nobody edits is kept as it was written."""

    head: bytes
    """Its file, first and last line, and parameters."""
    first_line: int
    registers: int
    code: list[int]
    constants: list[bytes | float | None]
    written_constants: bytes
    upvalues: list[bytes]
    children: list[Prototype]
    lines: list[int]
    """The line of each instruction."""
    locals: list[tuple[bytes, int, int]]
    """The name of each, and the instructions between which it exists."""
    upvalue_names: list[bytes]


def read(dump: bytes) -> Prototype:
    if not dump.startswith(_HEADER):
        raise ValueError("This is not the bytecode of Lua 5.4.")
    return _Reader(dump, len(_HEADER) + 1).prototype()


def write(main: Prototype) -> bytes:
    return b"".join([_HEADER, bytes([len(main.upvalues)]), *_pieces(main)])


class _Reader:
    def __init__(self, data: bytes, at: int) -> None:
        self._data = data
        self._at = at

    def _take(self, size: int) -> bytes:
        self._at += size
        return self._data[self._at - size : self._at]

    def _count(self) -> int:
        value = 0
        while (byte := self._take(1)[0]) < 128:
            value = (value | byte) << 7
        return value | byte - 128

    def _string(self) -> bytes:
        return self._take(max(self._count() - 1, 0))

    def _constant(self) -> bytes | float | None:
        tag = self._take(1)[0]
        if tag in _NUMBERS:
            number: float = _NUMBERS[tag].unpack(self._take(8))[0]
            return number
        return self._string() if tag in _STRINGS else None

    def _lines(self, line: int) -> list[int]:
        steps = memoryview(self._take(self._count())).cast("b")
        in_full = {self._count(): self._count() for _ in range(self._count())}
        return [line := in_full.get(at, line + step) for at, step in enumerate(steps)]

    def prototype(self) -> Prototype:
        start = self._at
        _, first_line, _, _ = self._string(), self._count(), self._count(), self._take(2)
        head, registers = self._data[start : self._at], self._take(1)[0]
        code = list(memoryview(self._take(4 * self._count())).cast("I"))
        start = self._at
        constants = [self._constant() for _ in range(self._count())]
        return Prototype(
            head,
            first_line,
            registers,
            code,
            constants,
            written_constants=self._data[start : self._at],
            upvalues=[self._take(3) for _ in range(self._count())],
            children=[self.prototype() for _ in range(self._count())],
            lines=self._lines(first_line),
            locals=[(self._string(), self._count(), self._count()) for _ in range(self._count())],
            upvalue_names=[self._string() for _ in range(self._count())],
        )


def _count(value: int) -> bytes:
    """Seven bits to a byte, the highest first. The last byte is marked."""
    digits = [value & 127 | 128]
    while value := value >> 7:
        digits.append(value & 127)
    return bytes(reversed(digits))


def _string(text: bytes) -> bytes:
    return _count(len(text) + 1) + text


def _list(items: list[bytes]) -> bytes:
    return _count(len(items)) + b"".join(items)


def _lines(lines: list[int], previous: int) -> bytes:
    steps, in_full = bytearray(), []
    for at, line in enumerate(lines):
        step, previous = line - previous, line
        if at % _IN_FULL and -_IN_FULL < step < _IN_FULL:
            steps.append(step & 255)
        else:
            steps.append(_IN_FULL)
            in_full.append(_count(at) + _count(line))
    return _count(len(steps)) + steps + _list(in_full)


def _pieces(it: Prototype) -> list[bytes]:
    return [
        it.head,
        bytes([it.registers]),
        _count(len(it.code)),
        struct.pack(f"={len(it.code)}I", *it.code),
        it.written_constants,
        _list(it.upvalues),
        _count(len(it.children)),
        *(piece for child in it.children for piece in _pieces(child)),
        _lines(it.lines, it.first_line),
        _list([_string(name) + _count(start) + _count(end) for name, start, end in it.locals]),
        _list([_string(name) for name in it.upvalue_names]),
    ]
