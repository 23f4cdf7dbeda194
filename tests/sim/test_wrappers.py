"""Listeners marked `wrapper=True` run round the others, as they do under pluggy itself."""

from random import Random
from types import SimpleNamespace

import pluggy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prismcade import hookimpl
from prismcade.core.sim.model.inputs import Bot
from prismcade.testing import Arena

HOOKS = "register start tick spawn collide attack pickup level_up death end draw autoplay rang"
ROUND_EACH = f"""
    HEARD = {{}}

    def listeners(hook):
        heard = HEARD[hook] = []

        @hookimpl(specname=hook, tryfirst=True)
        def inner():
            heard.append("inner")
            return 7

        @hookimpl(specname=hook, wrapper=True, trylast=True)
        def outer():
            heard.append("before")
            heard.append((yield))

        return inner, outer

    for hook in {HOOKS.split()}:
        globals()[f"inner_{{hook}}"], globals()[f"outer_{{hook}}"] = listeners(hook)

    @hookimpl(specname="start")
    def share(world):
        world.state["heard"] = HEARD
"""


def test_every_hook_can_be_wrapped(lab, tmp_path):
    arena = lab("[hook.rang]", ROUND_EACH)
    arena.spawn("lab:coin")
    arena.world.hurt(arena.spawn("lab:post", 300, 0), 1000)
    arena.world.level_up(arena.player)
    arena.world.emit("lab:rang")
    arena.step(2, bot=True)
    arena.screenshot(tmp_path / "frame.png")
    arena.world.hurt(arena.player, 1e6)
    arena.step()
    heard = {hook: it[:3] for hook, it in arena.world.state["heard"].items()}
    assert heard == dict.fromkeys(HOOKS.split(), ["before", "inner", [7]])  # noqa: RUF024


def listener(trace, name, style, place):
    def plain():
        trace.append(name)
        return name or None

    def wrapper():
        trace.append(name)
        trace.append(results := (yield))
        return [name, results]

    def hookwrapper():
        outcome = yield
        trace.append(outcome.get_result())
        outcome.force_result([name, outcome.get_result()])

    options = {option: True for option in (style, place) if option}
    function = {"": plain, "wrapper": wrapper, "hookwrapper": hookwrapper}[style]
    return SimpleNamespace(tick=hookimpl(**options)(function))


def test_order_and_results_are_pluggys():
    styles, places = ("", "wrapper", "hookwrapper"), ("", "tryfirst", "trylast")

    # One for each place, since pluggy starts from the last to load and we from the first.
    @settings(max_examples=30)
    @given(st.lists(st.tuples(*map(st.sampled_from, (styles, places))), unique_by=_slot))
    def check(plan):
        ours, theirs, arena, manager = [], [], Arena(), pluggy.PluginManager("prismcade")
        for name, (style, place) in enumerate(plan):
            arena.listen(listener(ours, name, style, place))
            manager.register(listener(theirs, name, style, place), f"plugin {name}")
        arena.step()
        if plan:
            manager.hook.tick()
        assert ours == theirs

    check()


def _slot(entry):
    return bool(entry[0]), entry[1]


def test_a_wrapper_has_the_last_word_on_an_event_however_hooks_nest(lab):
    arena = lab(
        python="""
        @hookimpl(wrapper=True)
        def attack(event):
            before = event.amount
            yield
            event.amount = min(event.amount, 2 * before)

        @hookimpl(specname="attack", trylast=True)
        def greedy(world, event):
            if event.target is not world.player:
                world.hurt(world.player, 1)
            event.amount *= 100
        """
    )
    post = arena.spawn("lab:post", 300, 0)
    assert arena.world.hurt(post, 5) == 10 and arena.player.health == 998


FAILING = {
    "before": ("1 / 0; yield", "ZeroDivisionError"),
    "after": ("yield; 1 / 0", "ZeroDivisionError"),
    "never": ("return; yield", "this one did not"),
    "twice": ("yield; yield", "yields again"),
    "cards": ("yield; event.cards = 5", "must be a list of ids"),
}


@pytest.mark.parametrize(("body", "says"), FAILING.values(), ids=FAILING)
def test_a_failing_wrapper_goes_off_alone(lab, body, says):
    good = """
        @hookimpl(specname="level_up", wrapper=True, tryfirst=True)
        def outer(world):
            world.log((yield))

        @hookimpl
        def level_up():
            return "heard"
        """
    bad = f"from prismcade import *\n@hookimpl(wrapper=True)\ndef level_up(event): {body}"
    arena = lab(python=good, files={"bad.py": bad}, allow_faults=True)
    assert arena.world.level_up(arena.player) == []
    (fault,) = arena.faults
    assert fault.source == "bad" and fault.file.endswith("bad.py") and says in fault.message
    assert arena.result()["log"] == ["['heard']"]


def test_a_fault_inside_is_not_the_wrappers_and_one_that_is_off_is_closed(lab):
    good = """
        @hookimpl(wrapper=True)
        def tick(world):
            world.log((yield))
        """
    bad = """
        from prismcade import *

        @hookimpl
        def tick():
            raise ValueError("inner")

        @hookimpl(specname="tick", wrapper=True)
        def own(world):
            try:
                yield
                world.log("went on")
            finally:
                world.log("closed")
                raise ValueError("again")
        """
    arena = lab(python=good, files={"bad.py": bad}, allow_faults=True)
    arena.step()
    assert [(it.source, it.message) for it in arena.faults] == [("bad", "ValueError: inner")]
    assert arena.result()["log"] == ["closed", "[]"]


def test_a_wrapper_that_spoils_a_bots_move_is_only_muted(lab):
    code = """
        @hookimpl(wrapper=True)
        def autoplay(bot):
            yield
            bot.actions["fly"] = True

        @hookimpl(specname="autoplay")
        def walk(bot):
            bot.actions["move"] = (1, 0)
        """
    arena = lab(python=code, allow_faults=True)
    moves = [arena._run.autoplay(Bot(Random(1))) for _ in range(2)]
    assert moves[0] == moves[1] and list(moves[0]) == ["move"]
    assert len(arena.faults) == 1 and arena.world.content("lab:post")


def test_a_wrapper_of_register_that_fails_fails_its_plugin(lab):
    bad = "from prismcade import *\n@hookimpl(wrapper=True)\ndef register():\n    yield\n    1 / 0"
    (fault,) = lab(files={"bad.py": bad}, allow_faults=True).faults
    assert (fault.source, fault.line) == ("bad", 5)
