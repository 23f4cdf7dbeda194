"""Zips from older systems, and one pack in several places."""

import shutil
import zipfile

import pytest

SVG = '<svg viewBox="0 0 2 2"><rect width="2" height="2"/></svg>'


@pytest.fixture
def old_zip(zipped, files):
    def make(name, encoding, sprite):
        raw = name.encode(encoding)
        stand_in = "Z" * len(raw)
        content = f'[enemy.yeti]\nsprite = "{sprite}"'
        path = zipped(files(content=content) | {stand_in: SVG}, zipfile.ZIP_STORED)
        path.write_bytes(path.read_bytes().replace(stand_in.encode(), raw))
        return path

    return make


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("怪物.svg", "gbk"),
        ("волк.svg", "cp866"),
        ("ソ表.svg", "shift_jis"),
        ("ポ.svg", "shift_jis"),
    ],
)
def test_names_in_an_old_code_page_are_given_as_the_cause(cli, old_zip, name, encoding):
    path = old_zip(name, encoding, name)
    for command in ("install", "check"):
        outcome = cli("mod", command, path)
        assert outcome.status == 1 and "old code page" in outcome.out + outcome.err


def test_such_a_zip_still_installs_if_nothing_is_missed(ok, old_zip):
    for path in old_zip("yéti.svg", "cp437", "yéti.svg"), old_zip("说明.txt", "gbk", "star"):
        assert "old code page" in ok("mod", "install", path).err


def test_a_plain_misspelling_is_not_blamed_on_the_encoding(cli, old_zip):
    error = cli("mod", "install", old_zip("yéti.svg", "utf-8", "yétti.svg")).err
    assert "Did you mean 'yéti.svg'" in error and "code page" not in error


def test_of_two_copies_the_one_in_use_is_named_with_the_reason(ok, listed, home, pack):
    def copy(version):
        shutil.copytree(pack(version=f'"{version}"'), home / "mods" / f"frost-{version}")

    copy("2.9")
    copy("2.10")
    assert listed()["frost"]["version"] == "2.10"
    ok("mod", "enable", "frost")
    for command in ("mod", "list"), ("show", "frost:yeti"):
        (warning,) = ok(*command).err.splitlines()
        assert "This copy (2.9) is ignored" in warning and "(2.10) is used: it is newer" in warning

    ok("mod", "install", home / "mods" / "frost-2.9")
    (warning,) = ok("mod", "list").err.splitlines()
    assert "This copy (2.10) is ignored" in warning
    assert "(2.9) is used: an installed pack comes first" in warning
