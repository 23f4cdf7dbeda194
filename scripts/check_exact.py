"""Finds operators and methods that give other bits on another machine.

python scripts/check_exact.py [PATH...]    by default, all of Prismcade's own rules

Ruff refuses the inexact functions, which inexact.toml lists. This finds what it cannot see.
A line whose result cannot reach a run, or is exact all the same, says why in `# exact: ...`.
"""

import ast
import random
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
RULES = ("plugins", "mods", "core/sim", "core/modding/lua")
EXAMPLES = ("docs/examples", "core/tools/templates")


_UNIFORM = {"random", "uniform", "integers", "choice", "shuffle", "permutation", "permuted"}
_DRAWS = {"gauss", "binomialvariate", *(it for it in dir(random.Random) if it.endswith("variate"))}
_DRAWS |= {it for it in dir(np.random.Generator) if it[0] != "_"} - _UNIFORM
# Python's `triangular` takes only a square root, and the others are no draws.
_DRAWS -= {"triangular", "bytes", "spawn", "bit_generator"}
_BUILT_IN = {
    "sum": "sum() of floats depends on the version of Python: use math.fsum, or count with len",
    "pow": "pow() is inexact: use exact.pow",
    "complex": "complex numbers are inexact: keep x and y apart",
}
_LUA_TEXT = re.compile(
    r"""(?:--)?\[(=*)\[.*?\]\1\]|--[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
    r"|(?<![\w.])2 ?\^ ?-?\d+(?![\w.])",  # a power of two is exact
    re.DOTALL,
)


def _whole(node: ast.expr) -> bool:
    """Whether an expression is plainly a whole number."""
    match node:
        case ast.Constant(value=int()) | ast.Compare() | ast.Call(func=ast.Name(id="len")):
            return True
    return False


def _stable(call: ast.Call) -> bool:
    given = {it.arg: ast.unparse(it.value) for it in call.keywords}
    return given.get("kind") == "'stable'" or given.get("stable") == "True"


def _problem(node: ast.AST) -> str:
    match node:
        case ast.BinOp(left=left, op=ast.Pow(), right=right) if _whole(left) and _whole(right):
            pass
        case ast.BinOp(op=ast.Pow()) | ast.AugAssign(op=ast.Pow()):
            return "** is inexact, even for a square: multiply, or use exact.pow"
        case (
            ast.BinOp(op=ast.MatMult())
            | ast.AugAssign(op=ast.MatMult())
            | ast.Call(func=ast.Attribute(attr="dot"))
        ):
            return "a matrix product is inexact: write (a * b).sum()"
        case ast.Constant(value=complex()):
            return _BUILT_IN["complex"]
        case ast.Call(func=ast.Name(id="sum"), args=[ast.GeneratorExp(elt=term)]) if _whole(term):
            pass
        case ast.Call(func=ast.Name(id=name)) if name in _BUILT_IN:
            return _BUILT_IN[name]
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)) if (
            name == "argpartition" or (name == "argsort" and not _stable(node))
        ):
            return 'the order of equal values depends on the processor: use argsort(kind="stable")'
        case ast.Call(func=ast.Attribute(attr=name)) if name in _DRAWS:
            return f"{name}() is an inexact draw: make it from uniform ones"
    return ""


def _in_python(text: str) -> Iterator[tuple[int, str]]:
    try:
        tree = ast.parse(text)
    except SyntaxError as error:
        yield error.lineno or 1, f"this is not Python: {error.msg}"
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.expr | ast.stmt) and (problem := _problem(node)):
            yield node.lineno, problem


def _in_lua(text: str) -> Iterator[tuple[int, str]]:
    code = _LUA_TEXT.sub(lambda found: "\n" * found[0].count("\n"), text)
    for number, line in enumerate(code.split("\n"), 1):
        if "^" in line:
            yield number, "^ is inexact, even for a square: multiply"


def problems(files: Iterable[Path]) -> Iterator[str]:
    """A line for each inexact operation in the Python and Lua among some files."""
    for file in files:
        if search := {".py": _in_python, ".lua": _in_lua}.get(
            Path(file.name.removesuffix(".in")).suffix
        ):
            text = file.read_text(encoding="utf-8")
            lines = text.split("\n")
            for number, problem in sorted(search(text)):
                if not re.search(r"(#|--) exact: \w", lines[number - 1]):
                    yield f"{file}:{number}: {problem}"


def main(arguments: list[str]) -> int:
    own = [ROOT / name for name in (*RULES, *EXAMPLES)]
    paths = [Path(name) for name in arguments] or own
    if missing := [str(path) for path in paths if not path.exists()]:
        sys.exit(f"There is nothing at {', '.join(missing)}.")
    found = list(problems(it for path in paths for it in (path, *sorted(path.rglob("*.*")))))
    print(*found, sep="\n", end="\n" * bool(found))
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
