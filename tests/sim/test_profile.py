import pytest

from prismcade.core.sim.runtime.profile import Profile

SPENDERS = """
    def spend(world, seconds):
        world.state["clock"] = world.state.get("clock", 0) + seconds

    def dawdle(self):
        while True:
            spend(self.world, 0.002)
            self.attack(self.world.player, 1, steady=True)
            yield

    @hookimpl
    def register(registry):
        registry.define("enemy", "sloth", {"speed": 0}, script=dawdle)

    @hookimpl
    def attack(world):
        spend(world, 0.005)
"""


def test_time_goes_to_the_innermost_code_that_spent_it(lab):
    arena = lab(python=SPENDERS)
    arena.spawn("lab:sloth", 500, 0)
    profile = Profile(arena._run.guard, arena._run.clock, lambda: arena.world.state.get("clock", 0))
    step = profile.timed(arena._run.step)
    for _ in range(10):
        step({})
    costliest, *others = profile.take()
    assert (costliest.name, costliest.milliseconds) == ("lab", pytest.approx(7))
    assert costliest.parts == [("lab:sloth", pytest.approx(2), [])]
    assert not any(cost.milliseconds for cost in others)


def test_sim_profile_names_plugins_and_mods_and_changes_nothing(cli, request):
    hive = request.config.rootpath / "mods" / "the_hive"
    call = ("sim", "geowar", "--seconds", 2, "--mod", hive, "--spawn", "the_hive:hive_queen")
    profiled = cli(*call, "--profile", "--json").json
    costs = profiled.pop("profile")
    assert profiled == cli(*call, "--json").json
    assert "the_hive:hive_queen" in costs["the_hive"]["parts"]
    assert {"(engine)", "geowar"} <= set(costs)
    assert "the_hive:hive_queen" in cli(*call, "--profile").out.partition("Milliseconds")[2]
