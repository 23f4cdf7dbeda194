import pytest

from prismcade.core.modding.packs import discovery


@pytest.fixture(autouse=True)
def no_games(home, monkeypatch):
    """Each command loads all content, and stock games and packs would be most of its time."""
    monkeypatch.setattr(discovery, "STOCK", home / "no stock packs")
    (home / "mods.toml").write_text('format = 1\noff = ["geowar", "neo", "runner"]')


@pytest.fixture
def ok(cli):
    def ok(*arguments):
        outcome = cli("mod", *arguments)
        assert outcome.status == 0, outcome.err
        return outcome

    return ok


@pytest.fixture
def refused(cli, home):
    """Runs a command that must fail and leave the player's packs alone. Gives its message."""

    def files():
        paths = (home / "mods.toml", home / "sources.toml", *home.glob("mods/*@*/**/*"))
        return {it: it.read_bytes() for it in paths if it.is_file()}

    def refused(*arguments):
        before = files()
        outcome = cli("mod", *arguments)
        assert outcome.status != 0 and files() == before, outcome
        return outcome.err

    return refused
