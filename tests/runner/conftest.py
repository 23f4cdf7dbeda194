import functools
import re
from pathlib import Path

import pytest

from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.run import Run
from prismcade.testing import Arena


def set_off(arena):
    """Sit through the loading graphic, and answer the start screen."""
    arena.step(seconds=5)
    arena.choose()
    return arena


@functools.cache
def every_pattern():
    library = Arena("runner")._run.blueprint.content
    return tuple(id for id, content in library.items() if content.kind == "runner:pattern")


@pytest.fixture(scope="session")
def perfect(tmp_path_factory):
    """Makes a run of the journey with no shields, whose bot cannot err. The pack loads once."""
    folder = tmp_path_factory.mktemp("perfect")
    (folder / "content").mkdir()
    (folder / "mod.toml").write_text('id = "ace"\nname = "Ace"\nversion = "1.0.0"\napi = 1\n')
    (folder / "content" / "all.toml").write_text(
        '[patch."runner:journey"]\n"runner:steer".bot.perfect = true\n"runner:powers".shields = 0\n'
        '[patch."kind:runner:prize"]\nappears = []\n'
    )
    blueprint = Arena("runner:journey", mods=[folder])._run.blueprint
    return lambda **options: Run(blueprint, Options(mode="runner:journey", **options))


@pytest.fixture
def running():
    """Makes a run that is under way."""
    return lambda mode="runner:mix", **options: set_off(Arena(mode, **options))


@pytest.fixture
def open_track(running):
    """Makes a run with no course, for a test to put its own pieces on."""
    return lambda mode="runner:mix", **options: running(mode, disable=every_pattern(), **options)


@pytest.fixture
def run_into():
    """Puts pieces just ahead of the runner, one after the other, and lets each come by."""

    def run_into(arena, *names):
        for name in names:
            piece = arena.spawn(f"runner:{name}", 0, -56)
            arena.step(seconds=1, until=lambda piece=piece: not piece.alive)

    return run_into


@pytest.fixture
def pack(tmp_path):
    """Makes a mod pack of one content file."""

    def pack(content):
        (tmp_path / "content").mkdir()
        (tmp_path / "content" / "all.toml").write_text(content)
        (tmp_path / "mod.toml").write_text('id = "mod"\nname = "Mod"\nversion = "1.0.0"\napi = 1\n')
        return tmp_path

    return pack


@pytest.fixture
def manual():
    """Gives the examples in the manual that have some words in them."""
    text = (Path(__file__).parents[2] / "docs" / "runner.md").read_text("utf-8")
    blocks = re.findall(r"```toml\n(.*?)```", text, re.DOTALL)
    return lambda words: "".join(it for it in blocks if words in it)
