"""The exact functions, against the C library's and against themselves."""

import hashlib
import math

import numpy as np
import pytest

from prismcade import exact

RNG = np.random.default_rng(0)
ANGLES = RNG.random(4000) * np.repeat([1e-5, 8, -500, 1e8], 1000)
SIZES = np.ldexp(RNG.random(4000) + 0.5, RNG.integers(-1070, 1020, 4000))
EITHER = RNG.random((2, 4000)) * 2 - 1
CASES = {
    "sin": (ANGLES,),
    "cos": (ANGLES,),
    "tan": (ANGLES,),
    "asin": (EITHER[0],),
    "acos": (EITHER[0],),
    "atan2": tuple(EITHER * RNG.choice([1e-9, 1, 1, 1e9], (2, 4000))),
    "exp": (EITHER[0] * RNG.choice([1e-3, 1, 700], 4000),),
    "log": (np.concatenate([SIZES, EITHER[0] / 2 + 1]),),
    "pow": (np.abs(EITHER[0]) * 30, EITHER[1] * 8),
    "hypot": tuple(EITHER * 1e6),
}
EXTREMES = [0.0, 1.0, -1.0, 2.0, -2.0, 0.5, -0.5, 3.0, math.inf, -math.inf, math.nan]


@pytest.mark.parametrize("name", CASES)
def test_it_agrees_with_math_to_a_few_bits_and_with_itself_to_the_last(name):
    ours, arguments = getattr(exact, name), CASES[name]
    rows = list(zip(*(it.tolist() for it in arguments), strict=True))
    singly = [ours(*row) for row in rows]
    assert singly == pytest.approx([getattr(math, name)(*row) for row in rows], rel=2e-15, abs=0)
    assert ours(*arguments).tolist() == singly


def test_the_bits_are_those_that_replays_were_recorded_with():
    results = b"".join(getattr(exact, name)(*it).tobytes() for name, it in CASES.items())
    assert hashlib.sha256(results).hexdigest()[:16] == "64e56b24ad5e8957"


@pytest.mark.parametrize("name", ["sin", "cos", "exp", "log", "asin", "atan2", "pow"])
def test_what_has_no_answer_gives_what_numpy_does(name):
    arguments = np.meshgrid(*[EXTREMES] * len(CASES[name]))
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(
            getattr(exact, name)(*arguments), getattr(np, name)(*arguments), rtol=1e-15
        )


def test_round_figures_come_out_round():
    assert [exact.pow(2, 10), exact.pow(10, -3), exact.pow(81, 0.5)] == [1024, 0.001, 9]
    assert [exact.exp(0), exact.log(1), exact.sin(0), exact.cos(0)] == [1, 0, 0, 1]
    assert [exact.atan2(1, 0), exact.atan2(-0.0, -1)] == [math.pi / 2, math.pi]
    assert all(abs(exact.sin(it)) <= 1 for it in (1e16, -1e300, 1.7976931348623157e308))


def test_it_takes_any_number_or_array_and_changes_none():
    angles = np.array([[0, 1], [2, 3]], np.float32).T
    assert exact.sin(angles)[1, 0] == exact.sin(1) == exact.sin(np.float32(1))
    assert angles.tolist() == [[0, 2], [1, 3]] and exact.cos(np.empty(0)).shape == (0,)
    assert exact.pow(2, np.arange(3)).tolist() == [1, 2, 4]
