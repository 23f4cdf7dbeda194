import textwrap

import pytest


class Files:
    """A folder whose files a test writes and edits."""

    def __init__(self, root):
        self.root = root

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def edit(self, name, old, new):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))


@pytest.fixture
def make_pack(tmp_path):
    """Writes a pack: `content` is its TOML, and other keywords name Lua files."""

    def make(content="", id="demo", manifest="", **lua):
        pack = Files(tmp_path / id)
        pack.write("mod.toml", f'id = "{id}"\nversion = "1.0"\napi = 1\n{manifest}\n')
        pack.write("content/all.toml", content)
        for name, code in lua.items():
            pack.write(f"{name}.lua", code)
        return pack

    return make
