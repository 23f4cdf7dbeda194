import shutil
from pathlib import Path

import pytest

from prismcade.core import exported
from prismcade.core.tools.export import contents

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


@pytest.fixture
def wrecker(tmp_path):
    """A copy of the example game, which a test may change or delete."""
    return shutil.copytree(EXAMPLES / "wrecker", tmp_path / "source") / "wrecker.py"


@pytest.fixture
def dot():
    return '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle cx="4" cy="4" r="4" fill="#f00"/></svg>'  # noqa: E501


@pytest.fixture
def become(tmp_path, monkeypatch):
    """Makes this process an exported game, in all but being frozen. With nothing, Prismcade."""
    usual = exported.FOLDER

    def make(game=None, plugins=(), mods=()):
        folder = usual if game is None else tmp_path / "program" / "exported"
        if game is not None:
            folder.parent.mkdir()
            contents.gather(contents.choose(game, plugins, mods), folder, tmp_path / "out")
        monkeypatch.setattr(exported, "FOLDER", folder)
        return folder

    return make
