import textwrap

import pytest

from prismcade.plugins.neo.rules.motion import PEACEFUL
from prismcade.testing import Arena


class Field(Arena):
    """Neo's own mode, with no story and nothing that comes unasked."""

    def __init__(self, keep=(), mode="neo", **options):
        unasked = ("story", "levels", "drops") if mode == "neo" else ("story", "stages")
        left_out = [verb for verb in unasked if verb not in keep]
        super().__init__(mode, without=left_out, **options)

    def target(self, id, dx=0, dy=-200, **fields):
        """An enemy that holds still and holds its fire."""
        enemy = self.spawn(id, dx, dy, **{"speed": 0, "mass": 1e6, "max_health": 1000, **fields})
        enemy.state[PEACEFUL] = True
        return enemy

    def click(self, enemy, **actions):
        """Click once on an enemy, let the cloud land, and return the health that it lost."""
        before = enemy.health
        self.step(cast=True, aim=(enemy.x, enemy.y), **actions)
        self.step(32)
        return before - enemy.health

    def take(self, id, count=1):
        for _ in range(count):
            self.spawn(id)
            self.step()

    def hurts(self):
        return [event.amount for event in self.events("hurt")]


@pytest.fixture
def make_field():
    return Field


@pytest.fixture
def field():
    return Field()


@pytest.fixture
def yard():
    """The campaign's rules, with no stages."""
    return Field(mode="neo:campaign")


@pytest.fixture
def pack(tmp_path):
    """Writes a mod pack called `extra`."""

    def write(content):
        (tmp_path / "content").mkdir()
        (tmp_path / "mod.toml").write_text('id = "extra"\nversion = "1.0.0"\napi = 1\n')
        (tmp_path / "content" / "extra.toml").write_text(textwrap.dedent(content))
        return [tmp_path]

    return write
