"""The lint refuses, in our own rules, whatever gives other bits on another machine."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
check = runpy.run_path(str(ROOT / "scripts" / "check_exact.py"))["main"]


def test_our_own_rules_pass(capsys):
    assert check([]) == 0, capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "line", "refused"),
    [
        *(
            ("rule.py", line, True)
            for line in (
                *("x ** 2", "x **= 0.5", "2 ** x", "2 ** -1", "pow(x, 2)"),
                *("a @ b", "a @= b", "a.dot(b)"),
                *("sum(xs)", "sum(it.health for it in foes)"),
                *("a.argsort()", "np.argsort(a, kind='quicksort')", "a.argpartition(3)"),
                *("x + 1j * y", "complex(x, y)"),
                *("world.random.gauss(0, 1)", "random.expovariate(2)", "world.rng.normal()"),
                "x ** 2  # exact:",
            )
        ),
        *(
            ("rule.py", line, False)
            for line in (
                *("2**31", "f(**named)", "exact.pow(x, 2)", "a.sum()", "math.fsum(xs)"),
                *("sum(it > 0 for it in xs)", "a.argsort(kind='stable')", "world.spawn(id, 0, 0)"),
                *("world.rng.uniform(-1, 1)", "x ** 2  # exact: it is only drawn"),
            )
        ),
        ("rule.py", "x = )", True),
        ("rule.py.in", "x ** 2", True),
        ("rule.lua", "local d = dx ^ 2", True),
        ("rule.lua", "local s, d = '--', 2 ^ 0.5", True),
        ("rule.lua", 'local s = s:match("^a") .. [[^]] .. 2 ^ 53 -- x^2', False),
    ],
)
def test_operators_and_methods(tmp_path, capsys, name, line, refused):
    (tmp_path / name).write_text(f"\n{line}\n")
    assert check([str(tmp_path)]) == refused
    assert (f"{name}:2: " in capsys.readouterr().out) == refused


def banned_lines(source, place):
    command = [sys.executable, "-m", "ruff", "check", "--output-format=json", "--stdin-filename"]
    done = subprocess.run([*command, place], input=source, capture_output=True, text=True, cwd=ROOT)
    return {it["location"]["row"] for it in json.loads(done.stdout) if it["code"] == "TID251"}


@pytest.mark.parametrize("folder", ["plugins/kit", "core/modding/lua", "docs/examples/plugins"])
def test_ruff_refuses_the_functions_by_name(folder):
    calls = [f"math.{it}" for it in ("sin", "cos", "tan", "atan2", "hypot", "dist", "exp", "pow")]
    calls += [f"np.{it}" for it in ("sin", "arctan2", "log", "dot", "einsum", "linalg.norm")]
    lines = ["import math, numpy as np", "math.sqrt(np.sqrt(2))", "import cmath"]
    lines += ["from math import log", *(f"{it}(1)" for it in calls)]
    assert banned_lines("\n".join(lines), f"{folder}/rule.py") == set(range(3, len(lines) + 1))
    assert not banned_lines("\n".join(lines), "core/shell/picture.py")


def test_the_templates_call_none_of_them():
    sources = [it.read_text() for it in ROOT.glob("core/tools/templates/*/*.py.in")]
    assert sources and banned_lines("\n".join(["import cmath", *sources]), "plugins/new.py") == {1}
