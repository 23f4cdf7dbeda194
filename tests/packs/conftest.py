import textwrap
import zipfile

import pytest

from prismcade.core.modding.library import open_mods
from prismcade.core.modding.packs.manager import Mods


@pytest.fixture
def files():
    def files(id="frost", content="[enemy.yeti]\nhealth = 80", more="", version='"1.0.0"'):
        """A pack's files by name. `more` goes at the end of its manifest."""
        return {
            "mod.toml": f'id = "{id}"\nversion = {version}\napi = 1\n{textwrap.dedent(more)}\n',
            "content/main.toml": textwrap.dedent(content),
        }

    return files


@pytest.fixture
def folder(tmp_path_factory):
    def folder(files):
        root = tmp_path_factory.mktemp("pack")
        for name, data in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return root

    return folder


@pytest.fixture
def zipped(tmp_path_factory):
    def zipped(files, compression=zipfile.ZIP_DEFLATED):
        path = tmp_path_factory.mktemp("zip") / "pack.zip"
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in files.items():
                entry = name
                if isinstance(name, str):
                    entry = zipfile.ZipInfo()
                    entry.filename = name
                archive.writestr(entry, data, compression, 1)
        return path

    return zipped


@pytest.fixture
def pack(files, folder):
    return lambda *arguments, **keywords: folder(files(*arguments, **keywords))


@pytest.fixture
def ok(cli):
    """Runs a command that must succeed."""

    def ok(*arguments):
        outcome = cli(*arguments)
        assert outcome.status == 0, outcome.err
        return outcome

    return ok


@pytest.fixture
def data(ok):
    return lambda id, *flags: ok("show", id, "--json", *flags).json["data"]


@pytest.fixture
def listed(ok):
    return lambda: {each.pop("id"): each for each in ok("mod", "list", "--json").json}


@pytest.fixture
def together(cli):
    def together(*packs):
        """The outcome of loading packs, and the sources whose content is there."""
        outcome = cli("list", "--json", *(word for path in packs for word in ("--mod", path)))
        return outcome, {each["source"] for each in outcome.json}

    return together


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PRISMCADE_HOME", str(tmp_path_factory.mktemp("nobody")))
        return open_mods().base


@pytest.fixture
def player(base, tmp_path_factory):
    """The packs of some player, by default one with a home of their own."""
    return lambda home=None: Mods(home or tmp_path_factory.mktemp("player"), base)
