"""Loading grows in step with a pack. Calls are counted, so that no machine's speed matters."""

import cProfile

import pytest

from prismcade.core.content import allowance
from prismcade.core.errors import nearest
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.tools.check.survey import Survey

SHAPES = {
    "selectors": '[enemy.e{n}]\ntags = ["all", "t{n}"]\n[patch."tag:all tag:t{n}"]\nhealth = 2',
    "selectors that break": '[enemy.e{n}]\ntags = ["t{n}"]\n[patch."tag:t{n}"]\nhealth.add = -999',
    "selectors by source": '[enemy.e{n}]\n[patch."from:frost tag:t{n}"]\nlives.count = 2',
    "a chain": '[enemy.e{n}]\nextends = "e{half}"',
    "needs, and a warning each": '[weapon.w{n}]\ndamage = 2\nshoot.shot = "p{n}"\n'
    'appears.mode = "geowar"\n[projectile.p{n}]\ndamage = 3',
    "characters and items": '[character.c{n}]\nappears.mode = "geowar"\nstarts_with = "i{n}"\n'
    '[item.i{n}]\nappears.mode = "geowar"\nboost.percent.power = 1',
    "modes": '[mode.m{n}]\n[enemy.e{n}]\nappears.mode = "m{n}"',
}


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_each_further_piece_takes_no_more_work_than_those_before(pack, shape):
    def calls(count):
        pieces = (shape.format(n=n, half=n // 2) for n in range(1, count + 1))
        root = pack(content="\n".join(["[enemy.e0]", *pieces]))
        with cProfile.Profile() as profile:
            library = load_library(Selection(mods=(root,), no_mods=True))
            if "frost" in library.packs:
                survey = Survey(library, library.packs["frost"])
                survey.trials(1), list(survey.absentees((), ()))
        assert bool(library.faults) == ("-999" in shape)
        return sum(entry.callcount for entry in profile.getstats())

    # Only the first 100 errors are looked into.
    first = 101 if "-999" in shape else 1
    _, small, medium, large = map(calls, (1, first, first + 60, first + 120))
    assert large - medium < 1.05 * (medium - small)


@pytest.mark.parametrize(
    "more",
    [
        "".join(f'[patch."kind:enemy{" " * n}"]\nhealth.add = 1\n' for n in range(100)),
        f"[patch.e0]\ntags = {[f't{n}' for n in range(600)]}",
    ],
    ids=["selectors", "a parent"],
)
def test_a_pack_that_multiplies_past_the_limit_is_refused_alone(pack, together, monkeypatch, more):
    monkeypatch.setattr(allowance, "MOST_VALUES", 15_000)
    children = "".join(f'[enemy.e{n}]\nextends = "e0"\n' for n in range(1, 100))
    greedy = pack("greedy", f"[enemy.e0]\n{children}{more}")
    outcome, sources = together(greedy, pack("modest", f"[enemy.e0]\n{children}"))
    assert "over the limit of 15,000 values" in outcome.err
    assert "modest" in sources and "greedy" not in sources


@pytest.mark.parametrize("typo", ["frost:zobmie", "zombi", "sombie", "frost:ZOMBIE"])
def test_the_nearest_spelling_is_found_among_thousands(typo):
    assert (
        nearest(typo, ["frost:zombie", *(f"frost:zone_{n}" for n in range(3000))]) == "frost:zombie"
    )
