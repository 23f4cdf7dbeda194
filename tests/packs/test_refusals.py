import contextlib
import struct
import zipfile

import pytest

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"/>'


@pytest.fixture
def refused(cli, home):
    def refused(path):
        """Why a pack is not installed. Nothing of it may be left."""
        outcome = cli("mod", "install", path)
        assert outcome.status == 1
        left = {path.name for path in home.rglob("*")}
        assert left <= {"mods", ".lock", "mods.toml", "mods.toml.bak"}
        return outcome.err

    return refused


def png(width, height):
    return b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", width, height)


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o120777 << 16
    return entry


def symlink(path, target):
    with contextlib.suppress(OSError):
        path.symlink_to(target)
    if not path.is_symlink():
        pytest.skip("this user cannot make links")


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        ({"../x": ""}, "leaves the pack"),
        ({"a\\..\\..\\x": ""}, "leaves the pack"),
        ({"/x": ""}, "leaves the pack"),
        ({"C:\\x": ""}, "leaves the pack"),
        ({".git/../../x": ""}, "leaves the pack"),
        ({link("a"): "../x"}, "leaves the pack"),
        ({link("a"): "/x", "a/b": ""}, "leaves the pack"),
        ({link("a"): "a"}, "does not lead to a file"),
        ({"a.svg": SVG, "A.svg": SVG}, "differ only in case"),
        ({"a": "", "a/b": ""}, "twice"),
        ({"aux.lua": ""}, "not every system allows"),
        ({"a/" * 40 + "b": ""}, "32 folders deep"),
        ({"a.lua": " " * (256 * 1024 + 1)}, "256 KB"),
        ({"content/a.toml": " " * (4 * 2**20 + 1)}, "4 MB"),
        ({"content/a.toml": "a = " + "[" * 33 + "]" * 33}, "32 levels"),
        ({"content/a.toml": "\n\nname = 'é'".encode("cp1252")}, "a.toml:3: The text is neither"),
        ({"a.png": png(4097, 1)}, "4096 x 4096"),
        ({f"{n}.png": png(4096, 4096) for n in range(9)}, "512 MB"),
        ({str(n): "" for n in range(10_000)}, "10,000 files"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_zip_that_breaks_a_rule_is_refused_by_name(refused, zipped, files, extra, words):
    assert words in refused(zipped(files() | extra))


def test_a_zip_is_judged_by_the_size_it_declares_and_held_to_it(refused, zipped, files):
    path = zipped(files() | {"big": bytes(5000)})
    whole = path.read_bytes()
    at = whole.rindex(b"PK\1\2") + 24
    for size, words in ((256 * 2**20, "256 MB"), (10, "damaged")):
        path.write_bytes(whole[:at] + struct.pack("<I", size) + whole[at + 4 :])
        assert words in refused(path)


def test_a_folder_has_the_same_limits(refused, pack):
    with ((root := pack()) / "big").open("wb") as file:
        file.truncate(256 * 2**20)
    assert "256 MB" in refused(root)


def test_a_link_may_not_leave_a_folder(refused, pack, tmp_path):
    symlink((root := pack()) / "assets", tmp_path)
    assert "The link 'assets' leaves" in refused(root)


def test_a_key_may_not_name_a_file_outside_the_pack(refused, pack, tmp_path):
    (tmp_path / "x.svg").write_text(SVG)
    (tmp_path / "x.lua").write_text("")
    ways = [f"../../{tmp_path.name}/x", f"..\\{tmp_path.name}\\x", f"{tmp_path}/x", "C:/x"]
    content = "".join(
        f"[enemy.e{n}]\nsprite = '{w}.svg'\nscript = '{w}.lua'\n" for n, w in enumerate(ways)
    )
    content += "[enemy.borrowed]\nsprite = 'geowar:../x.svg'"
    assert refused(pack(content=content)).count("leaves the") == 2 * len(ways) + 1


def test_a_file_must_be_what_its_name_says(refused, folder, files):
    assets = {"a.png": b"\xff\xd8\xff", "b.png": png(8, 8), "c.svg": "<svg", "d.ogg": "ID3"}
    content = "".join(f'[enemy.{name[0]}]\nsprite = "{name}"\n' for name in list(assets)[:3])
    errors = refused(folder(files(content=content + '[sound.d]\nfile = "d.ogg"') | assets))
    for words in ("not a PNG", "cut short", "not valid SVG", "not an OGG"):
        assert words in errors


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda whole: whole[:-30], "damaged"),
        (lambda whole: whole.replace(b"health", b"wealth"), "damaged"),
        (lambda whole: b"", "not a zip"),
        (lambda whole: b"Rar!" + whole, "RAR"),
        (lambda whole: whole.replace(b"\x14\0\0\0\0\0", b"\x14\0\1\0\0\0"), "password"),
    ],
)
def test_a_spoilt_zip_is_refused(refused, zipped, files, spoil, words):
    path = zipped(files(), zipfile.ZIP_STORED)
    path.write_bytes(spoil(path.read_bytes()))
    assert words in refused(path)


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        ({"mod.toml.txt": ""}, "Rename mod.toml.txt"),
        ({"inner.zip": ""}, "another zip"),
        ({"a/mod.toml": "", "b/mod.toml": ""}, "several packs"),
        ({"mod.toml": 'id = "x"\nversion = 1\napi = 2\nnovelty = 1'}, "needs a newer Prismcade"),
        ({"mod.toml": 'id = "x"\napi = 1'}, "'version' is missing"),
    ],
)
def test_what_is_no_pack_of_this_version_is_explained(refused, zipped, contents, words):
    assert words in refused(zipped(contents))


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        ({"id": "geowar"}, "namespace of a game"),
        ({"id": "prismcade"}, "reserved"),
        ({"id": "prismcade_extra"}, "reserved"),
        ({"id": "../up"}, "lower-case letters"),
        ({"version": '"new"'}, "Expected a version"),
        ({"more": "require = {}"}, "Did you mean 'requires'?"),
        ({"more": 'requires = { a = "^1" }'}, "Expected a range"),
        ({"more": "settings.a = { default = 9, max = 3 }"}, "mod.toml:4: settings.a"),
    ],
)
def test_a_bad_manifest_is_refused(refused, pack, manifest, words):
    assert words in refused(pack(**manifest))


def test_a_pack_with_a_games_name_does_not_take_the_game_down(together, pack):
    outcome, loaded = together(pack("geowar", more="nmae = 1"), pack("neo"))
    assert outcome.status == 1 and {"geowar", "neo"} <= loaded
