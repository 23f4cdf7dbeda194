from pathlib import Path

from prismcade.testing import Arena


def test_the_golem_cracks_at_half_health():
    arena = Arena(plugins=[Path(__file__).with_name("golem.py")])
    golem = arena.spawn("golem:golem", dx=300)
    arena.step(seconds=1)
    assert arena.player.attack(golem, 1000) == 65  # No hit can skip a phase.
    arena.step(seconds=2)
    assert arena.events("spawn", "prismcade:shockwave")
    assert arena.player.attack(golem, 10) == 15
