"""The pack with no code does what its page says."""

from pathlib import Path

import pytest

from prismcade.testing import Arena

PACK = Path(__file__).resolve().parents[2] / "docs" / "examples" / "no_code"
pytestmark = pytest.mark.filterwarnings("error")


def first_hit(arena):
    arena.spawn("geowar:zombie", 80, health=1000, speed=0)
    assert arena.step(seconds=3, until=lambda: arena.events("hit"))
    return arena.events("hit")[0].amount


def test_the_courier_throws_her_frisbee_and_gains_from_ranks_and_coffee():
    give = {"frisbee": 2, "coffee": 1}
    arena = Arena("geowar", mods=PACK, character="courier", give=give, without=["waves", "scatter"])
    assert (arena.player.speed, arena.player.armor) == pytest.approx((210, 0.02))
    assert first_hit(arena) == pytest.approx((12 + 4) * 1.1)


def test_the_rebalance_sharpens_the_sword_and_weakens_the_horde():
    stock, modded = (Arena(mods=mods, give={"geowar:sword": 1}) for mods in ([], [PACK]))
    assert first_hit(modded) == pytest.approx(1.5 * first_hit(stock))
    before, after = (arena.world.content("geowar:bat").health for arena in (stock, modded))
    assert after == pytest.approx(0.8 * before)
