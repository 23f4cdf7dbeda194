"""The resolver, against trying every set on the loader."""

import itertools
import random

import pytest

from prismcade.core.modding.index import resolver
from prismcade.core.modding.index.resolver import Candidate, Impossible, Need, resolve
from prismcade.core.modding.packs.manifest import Manifest
from prismcade.core.modding.packs.order import arrange

IDS = "abcd"


def candidate(id, version, **relations):
    return Candidate(id, version, Manifest(id=id, version=version, api=1, **relations))


def invent(chance):
    def version(id, number):
        relations = {"requires": {}, "optional": {}, "conflicts": {}}
        for other in IDS.replace(id, ""):
            # A pack requires only later ones, so there is no loop.
            kinds = ["optional", "conflicts", "", *["requires"] * 3 * (other > id)]
            if kind := chance.choice(kinds):
                relations[kind][other] = chance.choice(["*", ">=2", "<2", "==3", "!=3"])
        return candidate(id, number, **relations)

    return {id: [version(id, it) for it in "321"] for id in IDS}


def loads(candidates):
    return not arrange([it.manifest for it in candidates if it], {}, str)[1]


@pytest.mark.parametrize("seed", range(40))
def test_a_set_is_found_if_there_is_one(seed):
    packs = invent(random.Random(seed))
    try:
        roots = [Need("a", "*", "asked"), Need("c", "*", "enabled")]
        chosen = resolve(roots, packs.get, str, lambda: None)
    except Impossible as error:
        assert "The pack" in str(error)
        sets = itertools.product(packs["a"], [None, *packs["b"]], packs["c"], [None, *packs["d"]])
        assert not any(map(loads, sets))
    else:
        assert loads(chosen.values())
        required = {id for it in chosen.values() for id in it.manifest.requires}
        assert chosen.keys() == required | {"a", "c"}


def test_a_hopeless_search_is_given_up(monkeypatch):
    """Twelve packs that each need one of eleven places to themselves."""
    ids, places = [f"p{it}" for it in range(12)], [str(it) for it in range(1, 12)]

    def versions(id):
        others = [it for it in ids if it != id]
        return [candidate(id, at, conflicts=dict.fromkeys(others, f"=={at}")) for at in places]

    monkeypatch.setattr(resolver, "MOST_COMPARISONS", 50_000)
    with pytest.raises(Impossible, match="too many versions"):
        resolve([Need(id, "*", "asked") for id in ids], versions, str, lambda: None)
