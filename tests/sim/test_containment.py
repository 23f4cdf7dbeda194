"""A plugin that fails is named with file and line and switched off, and the run goes on."""

import textwrap

import pytest

GOOD = "@hookimpl\ndef tick(world):\n    world.score += 1"

BROKEN = {
    "import": ("import no_such_module  # here", "no_such_module"),
    "syntax": ("def broken(:  # here", "SyntaxError"),
    "exit": ("raise SystemExit(3)  # here", "SystemExit"),
    "hook name": ("@hookimpl  # here\ndef atack(event): ...", "Did you mean 'attack'?"),
    "hook argument": ("@hookimpl  # here\ndef spawn(world, entiti): ...", "Did you mean 'entity'?"),
    "hook yields": ("@hookimpl  # here\ndef tick(world): yield 1", "cannot yield"),
    "register": ("@hookimpl\ndef register(registry):\n    registry.verb('x', 3)  # here", "attrs"),
    "repeated id": (
        """
        @hookimpl
        def register(registry):
            registry.define("enemy", "twin")
            registry.define("item", "twin")  # here
        """,
        "twin",
    ),
    "in play": ("@hookimpl\ndef tick(world):\n    1 / (5 - world.tick)  # here", "ZeroDivision"),
    "timer": (
        "@hookimpl\ndef start(world):\n    world.after(0.1, lambda: {}[1])  # here",
        "KeyError",
    ),
    "bad id": (
        "@hookimpl\ndef tick(world):\n    world.spawn('lab:pots', 0, 0)  # here",
        "lab:post",
    ),
    "nan": ("@hookimpl\ndef tick(world):\n    world.player.x = float('nan')  # here", "finite"),
    "attribute": ("@hookimpl\ndef tick(world):\n    world.player.helth = 1  # here", "'health'"),
    "wrapper": ("@hookimpl(wrapper=True)  # here\ndef tick(world): ...", "must yield once"),
    "async": ("@hookimpl  # here\nasync def tick(world): ...", "cannot yield or await"),
    "only": ("from prismcade import only\nonly(['enemy'])  # here", "one or more strings"),
    "define": (
        "@hookimpl\ndef register(registry):\n    registry.define('enemy', {})  # here",
        "a name",
    ),
    "called too soon": (
        "@hookimpl\ndef start(world):\n    world.after(1, print())  # here",
        "takes a function",
    ),
    "timer's arguments": (
        "def later(world): ...  # here\n@hookimpl\ndef start(world):\n    world.after(0.1, later)",
        "missing 1 required",
    ),
    "script's arguments": (
        "def act(): yield  # here\n@hookimpl\ndef start(world):\n    world.run(world.player, act)",
        "0 positional arguments",
    ),
    "timed verb in a hook": (
        "@hookimpl\ndef start(world):\n    world.player.hide(1)  # here",
        "world.run",
    ),
    "card": (
        """
        @hookimpl
        def start(world):
            assert world.level_up(world.player, ["lab:charm"]) == ["lab:charm"]
        @hookimpl  # here
        def level_up(event):
            event.cards.append("lab:chram")
        """,
        "lab:charm",
    ),
    "verb's method": (
        """
        import attrs, prismcade
        @attrs.frozen
        class Spin(prismcade.Verb):
            def updaet(self, world, group): ...  # here
        @hookimpl
        def register(registry):
            registry.verb("spin", Spin)
        """,
        "Did you mean 'update'?",
    ),
    "recursion": (
        """
        @hookimpl
        def start(world):
            world.hurt(world.player, 1, True)
        @hookimpl
        def attack(world, event): world.hurt(event.target, 1, True)  # here
        """,
        "without end",
    ),
}


def marked_line(text):
    return next(number for number, line in enumerate(text.splitlines(), 1) if "# here" in line)


@pytest.mark.parametrize("case", BROKEN)
def test_a_broken_plugin_is_named_once_and_the_others_go_on(lab, case):
    code, says = BROKEN[case]
    code = "from prismcade import hookimpl\n" + textwrap.dedent(code)
    arena = lab(python=GOOD, files={"bad.py": code}, allow_faults=True)
    arena.step(20)
    [fault] = arena.faults
    assert (fault.source, fault.line) == ("bad", marked_line(code))
    assert fault.file.endswith("bad.py") and says in fault.message
    assert arena.world.score == 20


def test_a_fault_fails_a_test_that_did_not_ask_for_one(lab):
    arena = lab(python="@hookimpl\ndef tick(world):\n    raise ValueError('oops')")
    with pytest.raises(pytest.fail.Exception, match=r"lab\.py:4: ValueError: oops"):
        arena.step()


def test_one_listener_failing_skips_no_other_and_the_hit_lands(lab):
    bad = "from prismcade import *\n@hookimpl(tryfirst=True)\ndef attack(event):\n    event.nope"
    good = "@hookimpl\ndef attack(event):\n    event.amount += 1"
    arena = lab(python=good, files={"bad.py": bad}, allow_faults=True)
    assert arena.world.hurt(arena.player, 5) == 6


def test_what_a_failed_plugin_made_goes_with_it_and_so_does_what_needs_it(lab):
    bad = """
        from prismcade import *
        @hookimpl
        def register(registry):
            registry.define("enemy", "imp", {"speed": 0})
        @hookimpl
        def start(world):
            world.spawn("lab:post", 100, 100)
            world.player.modify("speed", multiply=3)
        @hookimpl
        def tick(world):
            assert world.tick < 5
    """
    arena = lab("[enemy.keeper]\nneeds = ['bad:imp']", files={"bad.py": bad}, allow_faults=True)
    for id in ("bad:imp", "lab:keeper", "lab:biter"):
        arena.spawn(id, 500, 0)
    assert arena.player.speed == 450 and arena.world.count("enemy") == 4
    arena.step(6)
    assert [enemy.content.id for enemy in arena.world.find("enemy")] == ["lab:biter"]
    assert arena.player.speed == 150 and arena.world.spawn("bad:imp", 0, 0) is None


SCRIPTS = {
    "raises": ("yield self.wait(0.1)\n    self.nope  # here", "no 'nope'"),
    "typo": ("yield self.dahs()  # here", "Did you mean 'dash'?"),
    "bad argument": ("yield self.dash(speed=0)  # here", "speed above 0"),
    "bad shot": ("yield self.beam(shot='lab:drat', warn=0.1)  # here", "lab:dart"),
    "forgot to yield": ("self.dash()  # here\n    yield self.wait(1)", "yield self.dash"),
    "never yields": ("while True:\n        self.wait(1)  # here", "yield self.wait"),
    "never waits": ("while True:\n        yield self.move(self.x, self.y)  # here", "never waits"),
    "not called": ("yield self.wait  # here", "call it"),
    "two at once": ("yield self.wait(1), self.dash()  # here", "together"),
    "negative time": ("yield self.wait(-1)  # here", "0 seconds or more"),
}


@pytest.mark.parametrize("case", SCRIPTS)
def test_a_broken_script_takes_its_content_out_of_play(lab, case):
    code = f"def script(self):\n    {SCRIPTS[case][0]}"
    arena = lab(files={"imp.py": code, "imp.toml": "[boss.imp]"}, allow_faults=True)
    imp, post = arena.spawn("imp:imp", 300, 0), arena.spawn("lab:post", 0, 300)
    arena.step(30)
    [fault] = arena.faults
    assert (fault.source, fault.line) == ("imp:imp", marked_line(code))
    assert fault.file.endswith("imp.py") and SCRIPTS[case][1] in fault.message
    assert not imp.alive and post.alive and not arena.world.count("warning")


def test_a_broken_verb_takes_only_the_content_that_uses_it(lab):
    verb = """
        import attrs
        @attrs.frozen
        class Wobble(Verb):
            def update(self, world, group):
                group["x"] = group["x"] * float("inf")
        @hookimpl
        def register(registry):
            registry.verb("wobble", Wobble)
    """
    arena = lab("[enemy.jelly]\nwobble = true", verb, allow_faults=True)
    jelly, post = arena.spawn("lab:jelly", 300, 0), arena.spawn("lab:post", 0, 300)
    arena.step(2)
    assert [fault.source for fault in arena.faults] == ["lab:jelly"]
    assert not jelly.alive and post.alive


def test_a_plugin_that_spawns_without_end_cannot_stall_a_tick(lab):
    arena = lab(python="@hookimpl\ndef spawn(world):\n    world.spawn('coin', 9, 9)")
    arena.step(5)
    assert arena.world.tick == 5 and 0 < arena.world.count("lab:coin") < 500


def test_a_plugin_may_not_take_a_stock_name(lab):
    arena = lab(files={"geowar.py": "", "prismcade_extra.py": ""}, allow_faults=True)
    assert [fault.source for fault in arena.faults] == ["geowar", "prismcade_extra"]
    assert arena.world.content("geowar:zombie")


def test_what_a_failed_plugins_script_began_is_undone_at_once(lab):
    code = """
        @hookimpl
        def spawn(world, entity):
            world.run(entity, lambda self: self.hide(600, intangible=True))
        @hookimpl
        def tick(world):
            assert world.tick < 5
    """
    arena = lab(python=code, allow_faults=True)
    zombie = arena.spawn("geowar:zombie", 300, 0)
    arena.step(3)
    assert zombie.hidden
    arena.step(3)
    assert zombie.alive and not zombie.hidden and not zombie.intangible


@pytest.mark.parametrize("actions", ["move=(float('nan'), 0)", "move=90", "mvoe=(1, 0)"])
def test_a_bot_that_moves_wrongly_is_muted(lab, actions):
    code = f"@hookimpl\ndef autoplay(bot):\n    bot.actions.update({actions})"
    arena = lab(python=code, allow_faults=True)
    arena.step(5, bot=True)
    [fault] = arena.faults
    assert (fault.source, fault.line, arena.world.tick, arena.player.x) == ("lab", 2, 5, 2000)


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("def tick(world): ...", "put @hookimpl above it"),
        (
            "class Rules:\n    @hookimpl\n    def tick(self, world): ...",
            "Rules.tick is never called",
        ),
        ("@hookimpl\n@only('geowar:zombei')\ndef death(event): ...", "geowar:zombie"),
    ],
)
def test_a_hook_that_would_never_fire_gets_a_warning(cli, tmp_path, code, says):
    (tmp_path / "quiet.py").write_text(f"from prismcade import *\n{code}")
    outcome = cli("list", "--plugin", tmp_path / "quiet.py")
    assert outcome.status == 0 and "quiet.py:" in outcome.err and says in outcome.err
