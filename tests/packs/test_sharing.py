import gzip
import io
import json
import shutil
import sys
import zipfile

import pytest

from prismcade.core.errors import UserError
from prismcade.core.modding.index.sources import Sources, scratch_folder
from prismcade.core.modding.library import load_library, open_mods
from prismcade.core.modding.packs import install
from prismcade.core.modding.packs.manager import Arrival, Mods
from prismcade.core.modding.packs.pack import read_pack
from prismcade.core.modding.packs.state import State
from prismcade.core.modding.profiles import bundle, importing
from prismcade.core.modding.profiles.bundle import Shared, is_profile
from prismcade.core.modding.profiles.exporting import export
from prismcade.core.modding.profiles.lock import Lock, Pin, read_lock, write_lock
from prismcade.core.modding.profiles.manager import Profiles
from prismcade.core.storage.setup import describe

SIZE = "[settings.size]\ndefault = 1\nmin = 1\nmax = 5"
EASY = '[patch."geowar:zombie"]\nhealth = { setting = "size" }'
HARD = '[patch."geowar:zombie"]\nhealth = 500'


@pytest.fixture
def host(site, zipped, files):
    shutil.copy(zipped(files("easy", EASY, SIZE)), site.folder / "easy.zip")
    shutil.copy(zipped(files("hard", HARD)), site.folder / "hard.zip")
    site.publish()
    return site


@pytest.fixture
def author(player, host):
    mods = player()
    mods.install_all([Arrival(host.folder / f"{id}.zip", host.url) for id in ("easy", "hard")])
    state = State(mods.home)
    state.packs["easy"]["settings"] = {"size": 3}
    state.packs["glass_cannon"] = {"enabled": True}
    state.winners["geowar:zombie health"] = "easy"
    state.off.append("geowar:bat")
    state.save()
    return mods


@pytest.fixture
def exported(author, tmp_path):
    def exported(name):
        export(author, tmp_path / name, name.endswith(".zip"))
        return tmp_path / name

    return exported


def bring(mods, path, **options):
    with scratch_folder() as scratch:
        shared = Shared(path)
        importer = importing.Importer(mods, shared.lock, scratch, shared.title)
        importer.unpack(shared)
        importer.fetch(Sources(mods.home))
        return importer.finish(**options)


def refusal(mods, path):
    with pytest.raises(UserError) as error:
        bring(mods, path)
    assert list(State(mods.home).profiles()) == ["default"] and not list(mods.home.glob("mods/*/"))
    return str(error.value)


def rezipped(path, changes):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()} | changes
    with zipfile.ZipFile(copy := path.with_name("changed.zip"), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return copy


def test_a_bundle_gives_a_friend_the_same_set(ok, data, exported, pack, host, tmp_path, home):
    ok("mod", "install", pack("easy", version='"2.0.0"'))
    for _ in range(2):
        assert "play with the profile friday" in ok("profile", "import", exported("friday.zip")).out
    assert data("geowar:zombie")["health"] == 3 and not host.requests
    mine, friday = ok("profile", "list", "--json").json
    assert mine["packs"] == {"easy": "2.0.0"} and friday["packs"]["easy"] == "1.0.0"
    ok("profile", "export", again := tmp_path / "again.lock")
    assert again.read_text() == exported("a.lock").read_text().replace('"default"', '"friday"')
    assert len(list(home.glob("mods/*@*"))) == 3


def test_a_suggested_source_is_used_only_once_it_is_added(ok, cli, data, exported, host, home):
    lock = exported("friday.lock")
    lock.write_bytes(lock.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    failed = cli("profile", "import", lock, "--yes")
    assert failed.status == 1 and not host.requests and not list(home.iterdir())
    for words in ("easy 1.0.0 is missing", "hard 1.0.0 is missing", f"source add {host.url}"):
        assert words in failed.err
    Sources(home).add(host.url)
    ok("profile", "import", lock)
    assert data("geowar:zombie")["health"] == 3 and State(home).off == ["geowar:bat"]


@pytest.mark.parametrize(("answer", "status"), [("", 1), ("y", 0)])
def test_a_terminal_is_asked_about_a_source(cli, exported, host, monkeypatch, answer, status):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"\n{answer}\n"))
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    outcome = cli("profile", "import", exported("friday.lock"))
    assert (outcome.status, bool(host.requests)) == (status, not status) and "[y/N]" in outcome.err


def test_a_delisted_pack_and_a_stale_index_are_both_named(player, exported, host, zipped, files):
    Sources((friend := player()).home).add(host.url)
    lock, easy = exported("friday.lock"), (host.folder / "easy.zip").read_bytes()
    (host.folder / "hard.zip").unlink()
    host.publish()
    zipped(files("easy")).replace(host.folder / "easy.zip")
    stale, delisted = refusal(friend, lock).split("\n")
    assert "easy 1.0.0" in stale and "hash" in stale and "hard 1.0.0 is missing" in delisted
    host.publish()
    assert f"The copy at {host.url} has other files" in refusal(friend, lock)
    (host.folder / "easy.zip").write_bytes(easy)
    host.publish()
    assert "hard 1.0.0 is left out" in bring(friend, lock, skip_missing=True).warnings[0].message
    assert State(friend.home).enabled() == ["easy", "glass_cannon"]


def test_line_ends_and_unpacking_spoil_no_bundle(player, exported, zipped, files, tmp_path):
    windows = {name: it.replace("\n", "\r\n") for name, it in files("hard", HARD).items()}
    changed = rezipped(exported("a.zip"), {"packs/hard.zip": zipped(windows).read_bytes()})
    shutil.unpack_archive(changed, folder := tmp_path / "outer" / "friday")
    wrapped = tmp_path / shutil.make_archive(tmp_path / "wrapped", "zip", folder.parent)
    for path in (folder, wrapped):
        assert is_profile(path) and "Installed hard 1.0.0." in bring(player(), path).done
    assert not is_profile(zipped(files() | {"profile.lock": ""}))


def test_a_bad_bundle_changes_nothing(player, exported, zipped, files, monkeypatch):
    good, friend = exported("good.zip"), player()
    escape = zipped(files("hard", HARD) | {"../out": ""})
    for changes, cause in (
        ({"packs/hard.zip": zipped(files("hard")).read_bytes()}, "bundled copy has other files"),
        ({"packs/hard.zip": escape.read_bytes()}, "'../out' leaves"),
        ({"../out": ""}, "'../out' leaves"),
        ({"profile.lock": " " * 2**21}, "limit of 1 MB"),
    ):
        assert cause in refusal(friend, rezipped(good, changes))
    (cut := good.with_name("cut.zip")).write_bytes(good.read_bytes()[:-30])
    assert is_profile(cut) and "cut short" in refusal(friend, cut)
    assert "not a bundle" in refusal(friend, zipped(files()))
    with monkeypatch.context() as patch:
        patch.setattr(importing, "TOTAL_LIMIT", 100)
        assert "together are over the limit" in refusal(friend, good)

    def full_disk(path, to):
        if to.name.startswith("hard"):
            raise OSError(28, "No space left on device")
        path.replace(to)

    monkeypatch.setattr(install, "move", full_disk)
    assert "No space left" in refusal(friend, good)


def test_python_is_neither_bundled_nor_switched_back_on(player, folder, files, tmp_path):
    (author := player()).install(folder(files() | {"tool.py": ""}))
    with pytest.raises(UserError, match="holds Python"):
        export(author, file := tmp_path / "a.zip", True)
    export(author, lock := tmp_path / "a.lock", False)
    found = next(it for it in author.overview().packs if it.id == "frost")
    bundle.write_bundle(file := tmp_path / "a.zip", lock.read_bytes(), [read_pack(found.path)])
    friend = player()
    assert "holds Python" in refusal(friend, file)
    plugins = [tmp_path / f"{name}.py" for name in ("banned", "extra", "shared")]
    for path in plugins:
        path.write_text("")
    (friend := Mods(friend.home, open_mods(plugins).base)).disable("banned")
    theirs = {"banned": "", "shared": "", "other": "1.0"}
    lock.write_bytes(write_lock(Lock("x", [], {}, ["glass_cannon", "neo"], theirs)))
    assert [it.source for it in bring(friend, lock).warnings] == ["banned", "other"]
    assert State(friend.home).off == ["banned", "extra", "neo"]


def test_no_import_makes_the_list_of_packs_too_large_to_read(player, tmp_path, monkeypatch):
    monkeypatch.setattr("prismcade.core.modding.packs.state.TOML_LIMIT", 1024)
    off = [f"gone:piece_{number}" for number in range(100)]
    (lock := tmp_path / "a.lock").write_bytes(write_lock(Lock("x", [], {}, off, {})))
    assert "mods.toml would be over the limit" in refusal(player(), lock)


@pytest.mark.parametrize(
    "source", ["/home/me/packs", "https://me:pw@a.example", "http://a.example?k"]
)
def test_no_folder_or_password_is_passed_on(player, zipped, files, tmp_path, home, source):
    (mods := player(home)).install_all([Arrival(zipped(files()), source)])
    export(mods, lock := tmp_path / "a.lock", False)
    assert "source" not in lock.read_text() and str(home) not in lock.read_text()
    assert describe(load_library()).sources["frost"].source == ""
    theirs = write_lock(Lock("x", [Pin("frost", "1", "0" * 64, source)], {}, [], {}))
    assert read_lock(theirs, "x").packs[0].source == ""


def test_a_pack_from_a_file_gets_the_source_that_lists_it(player, host, tmp_path):
    (mods := player()).install(host.folder / "easy.zip")
    Sources(mods.home).add(host.url)
    export(mods, lock := tmp_path / "a.lock", False)
    assert Shared(lock).lock.packs[0].source == host.url and len(host.requests) == 1


def test_a_bad_lock_file_gives_its_cause(exported, author, tmp_path):
    text = exported("a.lock").read_text()
    for old, new, cause in (
        ("format = 1", "format = 2", "needs a newer Prismcade"),
        ("[packs.hard]", '[packs."../x"]', "'packs.../x' is missing or wrong"),
        ('hash = "', 'hash = "0', r"a\.lock:11: The key 'packs.easy.hash'"),
        ("size = 3", "size = [3]", "packs.easy.settings"),
        ("size = 3", "size = 9", "from 1 to 5"),
        ("[winners]", "<<<<<<< HEAD", "merge conflict"),
        (text, "<html>", "neither a lock file nor a bundle"),
    ):
        (tmp_path / "a.lock").write_text(text.replace(old, new))
        with pytest.raises(UserError, match=cause):
            bring(author, tmp_path / "a.lock")
    for end in range(len(text.rstrip())):
        with pytest.raises(UserError):
            read_lock(text[:end].encode(), "cut")
    with pytest.raises(UserError, match="not overwritten"):
        export(author, author.home / "mods.toml", False)
    assert [it.name for it in Profiles(author).summaries()] == ["default"]


def test_a_stock_pack_of_another_release_gives_way_to_ours(player, tmp_path):
    pin = Pin("glass_cannon", "0.1", "0" * 64, stock=True, settings={"gone": 1})
    (lock := tmp_path / "a.lock").write_bytes(write_lock(Lock("../old\u200d", [pin], {}, [], {})))
    assert "differs" in bring(friend := player(), lock).warnings[0].message
    assert State(friend.home).packs == {"glass_cannon": {"enabled": True}}
    assert State(friend.home).name == "old"


def test_a_synced_replay_verifies(ok, cli, author, host, home, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PRISMCADE_HOME", str(author.home))
        ok("sim", "geowar", "--seconds=1", "--spawn=zombie=3", "--record", bug := tmp_path / "bug")
    assert f"source add {host.url}" in cli("mod", "sync", bug).err and not host.requests
    # As replays were before they named sources.
    header, _, track = gzip.decompress(bug.read_bytes()).partition(b"\n")
    header = json.loads(header)
    for part in header["setup"]["sources"].values():
        del part["source"]
    bug.write_bytes(gzip.compress(json.dumps(header).encode() + b"\n" + track))
    Sources(home).add(host.url)
    ok("mod", "sync", bug)
    assert "Differs" not in ok("replay", bug, "--verify").out
    theirs, mine = State(author.home), State(home)
    assert (mine.name, mine.winners, mine.off) == ("replay-bug", theirs.winners, theirs.off)
    assert mine.settings("easy") == {"size": 3}


def test_a_profile_is_known_again_whichever_copy_of_a_pack_it_has(player, pack, tmp_path):
    (mods := player()).install(pack())
    Profiles(mods).new("twin", use=True)
    mods.install(pack())
    export(mods, lock := tmp_path / "twin.lock", False)
    assert bring(mods, lock).id == "twin"


def test_a_file_given_to_the_wrong_command_is_pointed_to_the_right_one(cli, tmp_path):
    (lock := tmp_path / "a.lock").write_bytes(write_lock(Lock("a", [], {}, [], {})))
    (replay := tmp_path / "a.replay").write_bytes(gzip.compress(b"{}"))
    for command, file, advice in (
        ("mod install", lock, "profile import"),
        ("mod sync", lock, "profile import"),
        ("mod install", replay, "mod sync"),
        ("profile import", replay, "mod sync"),
        ("mod install", "http://127.0.0.1/a.zip", "Download the file"),
        ("profile import", "http://127.0.0.1/a.lock", "Download the file"),
    ):
        outcome = cli(*command.split(), file)
        assert outcome.status == 1 and advice in outcome.err
