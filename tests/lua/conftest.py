import textwrap

import pytest

from prismcade.testing import Arena


@pytest.fixture
def pack(tmp_path):
    """Writes a mod pack, and gives its folder. `script` drives its enemy `imp`."""

    def write(main=None, *, name="demo", script=None, toml="", manifest="", files=None):
        root = tmp_path / name
        files = dict(files or {})
        files["mod.toml"] = (
            f'id = "{name}"\nname = "{name}"\nversion = "1.0.0"\napi = 1\n'
            + textwrap.dedent(manifest)
        )
        imp = '[enemy.imp]\nhealth = 100\ndamage = 0\nexperience = 0\ntags = ["small"]\n'
        if script is not None:
            imp += 'script = "scripts/imp.lua"\n'
            files["scripts/imp.lua"] = script
        files["content/all.toml"] = imp + textwrap.dedent(toml)
        if main is not None:
            files["main.lua"] = main
        for path, text in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            data = text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
            (root / path).write_bytes(data)
        return root

    return write


@pytest.fixture
def play(pack):
    """An arena with one pack. Line 1 of a file is its first line that is not empty."""

    def start(main=None, *, mode="", faults=False, plugins=(), **contents):
        return Arena(mode, mods=[pack(main, **contents)], plugins=plugins, allow_faults=faults)

    return start
