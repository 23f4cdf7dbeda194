"""A verb's or a kind's `lint` warns of content that is valid, but cannot be what was meant."""

import warnings

import pytest

PLUGIN = """
import attrs

@attrs.frozen(kw_only=True)
class Own({base}):
    reach: int = 1

    {member}

@hookimpl
def register(registry):
    registry.{what}("own", Own)
"""


@pytest.fixture(params=["verb", "kind"])
def load(request, lab):
    """Loads a plugin whose verb or kind has a member, and gives the warnings."""
    what = request.param
    toml = "[enemy.it]\nown.reach = 0" if what == "verb" else "[own.it]\nreach = 0"

    def load(member):
        python = PLUGIN.format(base="Verb" if what == "verb" else "Body", member=member, what=what)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            assert lab(toml, python).world.content("lab:it")
        return [str(it.message) for it in caught]

    return load


@pytest.mark.parametrize("argument", ["check", "it: Lint"])
def test_a_warning_is_placed_at_the_key(load, tmp_path, argument):
    name = argument.partition(":")[0]
    (warning,) = load(f"def lint(self, {argument}): {name}.warn('reach', {name}.piece.name + '!')")
    line = len((tmp_path / "lab.toml").read_text().splitlines())
    assert f"lab.toml:{line}" in warning and warning.endswith("It!")


@pytest.mark.parametrize(
    ("body", "said"),
    [("1 / 0", "division by zero"), ("yield", "cannot yield"), ("check.warn('', '', 'x')", "'x'")],
)
def test_a_broken_lint_costs_only_a_warning(load, body, said):
    (warning,) = load(f"def lint(self, check): {body}")
    assert said in warning


@pytest.mark.parametrize(
    "member",
    [
        "lint: int = 3",
        "def lint(self): 1 / 0",
        "def lint(self, world): yield 1 / 0",
        "def glint(self, check): 1 / 0",
        "def lints(self): 1 / 0",
    ],
)
def test_a_member_that_is_only_named_like_it_is_left_alone(load, member):
    assert not load(member)
