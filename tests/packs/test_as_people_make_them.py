import codecs
import unicodedata
import zipfile
from pathlib import Path

import pytest

from prismcade.core.modding.packs.pack import read_pack

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle r="3"/></svg>'
JUNK = {
    "__MACOSX/frost/._mod.toml": b"\0\5\26\7",
    "__MACOSX/mod.toml": b"\0",
    "frost/content/._main.toml": b"\0\5\26\7",
    "frost/.DS_Store": b"\0",
    "frost/.git/content/mod.toml": "=",
    "frost/assets/Thumbs.db": b"\0",
    "Read me.txt": "Hello",
}


def under(top, files):
    return {top + name: data for name, data in files.items()}


LAYOUTS = {
    "no top folder": lambda files: files,
    "one": lambda files: {"frost/": "", **under("frost/", files)},
    "two": lambda files: under("Frost 1.0/frost/", files),
    "dot": lambda files: under("./", files),
    "junk": lambda files: under("frost/", files) | JUNK,
    "backslashes": lambda files: {
        n.replace("/", "\\"): d for n, d in under("frost/", files).items()
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_however_it_was_zipped_it_is_the_same_pack(ok, zipped, folder, files, home, layout):
    assert ok("mod", "install", zipped(LAYOUTS[layout](files()))).err == ""
    assert read_pack(home / "mods" / "frost@1").hash == read_pack(folder(files())).hash


def test_an_unzipped_pack_may_be_wrapped_in_folders_and_junk(data, folder, files):
    root = folder(under("download/", under("frost/", files()) | JUNK))
    assert data("frost:yeti", "--mod", root)["health"] == 80


def test_text_reads_the_same_however_it_was_saved(ok, folder, files):
    ways = [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.encode("utf-16-le"),
    ]
    flags = []
    for n, save in enumerate(ways):
        texts = files(f"p{n}", '[enemy.yeti]\nname = """Yéti\n雪男"""\nsprite = "a.svg"') | {
            "a.svg": SVG
        }
        flags += ["--mod", folder({name: save(text) for name, text in texts.items()})]
    assert ok("list", "--kind", "enemy", *flags).out.count("Yéti 雪男") == len(ways)


def test_names_match_whatever_their_case_accents_and_slashes(data, zipped, files):
    texts = files(content="[enemy.yeti]\nsprite = 'assets\\Chauve-Sourís.svg'")
    path = zipped(
        {
            "MOD.toml": texts["mod.toml"],
            "Content/Main.TOML": texts["content/main.toml"],
            unicodedata.normalize("NFD", "Assets/chauve-sourís.SVG"): SVG,
        }
    )
    assert Path(data("frost:yeti", "--mod", path)["sprite"]).read_text() == SVG


def test_utf8_names_are_read_from_a_zip_that_does_not_mark_them(data, zipped, files):
    path = zipped(files(content='[enemy.yeti]\nsprite = "雪.svg"') | {"XYZ.svg": SVG})
    path.write_bytes(path.read_bytes().replace(b"XYZ.svg", "雪.svg".encode()))
    assert data("frost:yeti", "--mod", path)["sprite"].endswith("雪.svg")


def test_a_link_inside_a_zip_becomes_a_copy(data, zipped, files):
    link = zipfile.ZipInfo("assets/link.svg")
    link.external_attr = 0o120777 << 16
    path = zipped(
        files(content='[enemy.yeti]\nsprite = "link.svg"') | {"a.svg": SVG, link: "../a.svg"}
    )
    assert Path(data("frost:yeti", "--mod", path)["sprite"]).read_text() == SVG


def test_other_scripts_work_everywhere_under_the_c_locale(cli_process, zipped, files, tmp_path):
    content = '[enemy."йети"]\nname = "Yéti"\nsprite = "Снег.svg"'
    path = zipped(
        under("Zoë/", files(content=content, more='name = "雪"') | {"assets/снег.svg": SVG})
    )
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    locale["PRISMCADE_HOME"] = str(tmp_path / "Zoë 家")
    assert cli_process("mod", "install", path.rename(tmp_path / "é.zip"), **locale).status == 0
    listing = cli_process("list", **locale)
    assert listing.status == 0 and "frost:" in listing.out


def test_files_that_will_not_work_as_hoped_are_pointed_out(ok, folder, files, tmp_path):
    python = f"open({str(tmp_path / 'ran')!r}, 'w')"
    extras = {
        "content/main.py": python,
        "__init__.py": python,
        "enemies.toml": "",
        "a.svg": SVG.replace("circle", "text"),
    }
    outcome = ok("mod", "install", folder(files(content='[enemy.main]\nsprite = "a.svg"') | extras))
    for words in ("Python in a pack is never run", "belongs in the folder", "<text>"):
        assert words in outcome.err
    ok("sim", "geowar", "--spawn", "frost:main", "--seconds", "0.1")
    assert not (tmp_path / "ran").exists()
