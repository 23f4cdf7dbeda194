"""Fonts: the stock one, those that packs and games bring, and the system's for what they lack."""

# ruff: noqa: RUF001

import itertools
import random
import re
import struct
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pygame
import pytest

import prismcade
from prismcade.core import language
from prismcade.core.content import opentype
from prismcade.core.content.files import FileError
from prismcade.core.content.media import check_media
from prismcade.core.shell.paint import Sprites, faces, fonts, lettering, system_fonts
from prismcade.core.shell.paint import text as typeset
from prismcade.core.shell.paint.text import measure, printable, render, wrap
from prismcade.core.tools.check import sheet

WHITE = (255,) * 4
BLACK = faces.stock_file().with_name("SourceSansPro-Black.ttf")
LIGHT = faces.stock_file().with_name("SourceSansPro-ExtraLight.otf")
NOTO = sorted(Path("/usr/share/fonts").glob("*/noto/NotoSansCJK-Regular.ttc"))
needs_noto = pytest.mark.skipif(not NOTO, reason="Noto Sans CJK is not installed")
QUEEN = '[boss.a]\nname = "雪の女王 冰雪女王"'


def forget():
    fonts.use({}, "", print)
    for cached in (system_fonts.system, fonts.runs, typeset._unit_width, typeset._wrap):
        cached.cache_clear()


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    """The system's font files, of which there are none unless a test adds them."""
    files = []
    monkeypatch.setattr(system_fonts, "installed", lambda: files)
    forget()
    yield files
    forget()


def entry(data, tag):
    """Where a font lists one of its tables."""
    return data.index(tag, 12)


def with_snow(path=BLACK):
    """A font whose only letter is 雪, which looks like its A."""
    data = bytearray(path.read_bytes())
    cmap = struct.pack(">4HI2H6I", 0, 1, 3, 10, 12, 12, 0, 28, 0, 1, ord("雪"), ord("雪"), 2)
    struct.pack_into(">2I", data, entry(data, b"cmap") + 8, len(data), len(cmap))
    return bytes(data + cmap)


def headless():
    """Its letters are listed, but FreeType refuses it."""
    return BLACK.read_bytes().replace(b"head", b"hexd", 1)


def ink(text, size=40):
    return pygame.surfarray.array_alpha(render(text, size, (60, 60, 60, 255)))


def families(text, code=""):
    parts = fonts.runs(fonts.current()._replace(language=code), text)
    return [face and face.header.family for face, _ in parts]


def font_pack(make_pack, data, toml=""):
    pack = make_pack(f'[font.own]\nfile = "fonts/Own.ttf"\n{toml}')
    (pack.root / "fonts").mkdir()
    (pack.root / "fonts/own.ttf").write_bytes(data)
    return pack


def shoot(cli, pack, *more):
    picture = pack.root.parent / "frame.png"
    return cli(
        "sim", "geowar", "--seconds", 0.1, "--mod", pack.root, "--screenshot", picture, *more
    )


def test_stock_text_needs_no_font_of_the_system(monkeypatch):
    monkeypatch.setattr(system_fonts, "installed", None)
    root = Path(prismcade.__file__).parent
    files = [it for end in ("py", "toml") for it in root.glob(f"plugins/**/*.{end}")]
    signs = {it for file in files for it in file.read_text("utf-8") if it.isprintable()}
    for letter in signs | set("→★☆▲▼✓×…·−♥ếữßẞñãЁЯжΩά№«»„"):
        assert not fonts.missing(fonts.current(), letter), letter
        assert ink(letter).any() or letter == " "
    assert ink("★").sum() > 1.3 * ink("☆").sum()


def test_pygames_own_font_is_never_opened():
    root = Path(prismcade.__file__).parent
    default = re.compile(r"Font\((None)?[,)]|SysFont|get_default_font|freesans", re.IGNORECASE)
    uses = [it for it in root.glob("core/**/*.py") if default.search(it.read_text("utf-8"))]
    assert uses == [root / "core/tools/export/spec.py"], "which names it to leave it out"
    assert "SIL OPEN FONT LICENSE" in BLACK.with_name("LICENSE.txt").read_text("utf-8")


@needs_noto
def test_a_boss_with_a_japanese_name_is_drawn(installed, cli, make_pack):
    installed += NOTO
    assert "No font" not in shoot(cli, make_pack(QUEEN), "--spawn", "demo:a").err
    assert families("雪の女王 冰雪女王") == ["Noto Sans CJK JP"]
    assert not np.array_equal(ink("雪"), ink("女"))


def test_a_letter_that_no_font_has_is_named_once(cli, make_pack, paint):
    outcome = shoot(cli, make_pack(QUEEN), "--spawn", "demo:a")
    assert outcome.status == 0 and outcome.err.count("No font") == 1
    assert "雪 (U+96EA)" in outcome.err and "Noto Sans CJK" in outcome.err
    said = []
    paint(lambda pen: [pen.title(it, 99, 99) for it in "ไ雪ไ"], Sprites(said.append))
    assert len(said) == 1 and "THAI" in said[0]


def test_a_language_that_no_font_can_draw_says_so_in_english(cli, tmp_path, monkeypatch):
    lines = []
    monkeypatch.setattr(
        typeset, "render", lambda text, *it: lines.append(text) or render(text, *it)
    )
    cli("sim", "geowar", "--seconds", 0.1, "--language", "zh", "--screenshot", tmp_path / "a.png")
    assert any(it.startswith(fonts.NO_FONT) for it in lines)


@needs_noto
def test_the_face_fits_the_region(installed):
    installed += NOTO
    lines = [("骨", ""), ("骨", "zh_TW"), ("骨", "ja"), ("骨の", "zh_CN"), ("骨한", "de")]
    assert [families(*it)[0][-2:] for it in lines] == ["SC", "TC", "JP", "JP", "KR"]
    chinese, japanese = (render("骨", 40, WHITE, fonts.Fonts(language=it)) for it in ("zh", "ja"))
    assert pygame.image.tobytes(chinese, "RGBA") != pygame.image.tobytes(japanese, "RGBA")


def test_letters_of_two_faces_stand_on_one_baseline(installed, tmp_path):
    data = bytearray(with_snow())
    (hhea,) = struct.unpack_from(">I", data, entry(data, b"hhea") + 8)
    for name, ascent in (("tall", 1500), ("short", 400)):
        struct.pack_into(">h", data, hhea + 4, ascent)
        (file := tmp_path / f"{name}.ttf").write_bytes(data)
        installed[:] = [file]
        forget()
        line, split = ink("H雪") > 128, round(measure("H", 40))
        bottoms = [np.flatnonzero(it.any(axis=0))[-1] for it in (line[:split], line[split + 2 :])]
        assert bottoms[0] == bottoms[1], name


@needs_noto
def test_the_players_language_picks_the_face(installed, monkeypatch):
    installed += NOTO
    monkeypatch.setattr(language.current(), "code", "ja")
    fonts.use({}, "", print)
    assert fonts.runs(fonts.current(), "骨")[0][0].header.family == "Noto Sans CJK JP"


@needs_noto
def test_a_line_keeps_to_one_face_where_one_has_it_all(installed, make_library):
    installed += NOTO
    library = make_library('[font.snow]\nfile = "a.ttf"', {"a.ttf": with_snow()})
    fonts.use(library.blueprint.content, "", print)
    assert families("雪") == ["Source Sans Pro Black"]
    assert families("冰雪") == ["Noto Sans CJK SC"]


def test_the_systems_files_are_read_once_and_bad_ones_passed_over(installed, tmp_path, monkeypatch):
    files = {"a.ttf": b"", "b.ttf": with_snow()[:900], "d.ttf": with_snow(), "e.pfb": b"x"}
    files["c.ttf"] = with_snow().replace(b"head", b"hexd", 1)
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    installed += [tmp_path / it for it in (*files, "gone.ttf")]
    read = []
    monkeypatch.setattr(
        system_fonts, "read_headers", lambda it: read.append(it) or opentype.read_headers(it)
    )
    assert wrap("".join(map(chr, range(0x5000, 0x6000))), 18, 300)
    assert fonts.runs(fonts.current(), "雪")[0][0].header.path.name == "d.ttf"
    assert len(read) == len(set(read)) == 5


def test_fonts_are_found_in_their_folders_without_fontconfig(monkeypatch, tmp_path):
    monkeypatch.undo()
    monkeypatch.setenv("PATH", "")
    (file := tmp_path / "deep/own.ttf").parent.mkdir()
    file.write_bytes(b"")
    monkeypatch.setattr(system_fonts, "_folders", lambda: [tmp_path, tmp_path / "none"])
    assert file in system_fonts.installed()


def test_a_packs_font_brings_its_script(cli, make_pack):
    pack = font_pack(make_pack, with_snow(), '[boss.a]\nname = "Queen 雪"')
    assert "font" not in shoot(cli, pack, "--spawn", "demo:a").err
    assert families("Queen 雪") == ["Source Sans Pro Semibold", "Source Sans Pro Black"]


def test_a_mode_has_its_own_font_until_it_is_left(seat, make_library):
    toml = """
        [font.thin]
        file = "thin.otf"
        default = true
        [font.heavy]
        file = "heavy.ttf"
        scale = 1.5
        titles = true
        [mode.loud]
        extends = "range"
        font = "heavy"
    """
    stock = measure("Hello", 20), ink("Hello").sum()
    seat.library = make_library(
        toml, {"thin.otf": LIGHT.read_bytes(), "heavy.ttf": BLACK.read_bytes()}
    )
    seat.play("range")
    assert ink("Hello").sum() < stock[1] / 2
    seat.play("range:loud")
    seat.press("escape")
    assert seat.top == "PauseScene" and measure("Hello", 20) > 1.5 * stock[0]
    assert any(key[0].__name__ == "neon_line" for key in seat.app.sprites.cache._kept)
    seat.app.pop(seat.scene)
    seat.frames()
    assert measure("Hello", 20) < stock[0]


def test_an_edited_font_is_read_again(seat, make_library):
    seat.library = make_library(
        '[font.a]\nfile = "a.ttf"\ndefault = true', {"a.ttf": BLACK.read_bytes()}
    )
    seat.play()
    before, blueprint = measure("Hello", 20), seat.library.blueprint
    Path(blueprint.content["range:a"].file).write_bytes(LIGHT.read_bytes())
    fonts.use(dict(blueprint.content), "", print)
    assert measure("Hello", 20) < before


def test_a_font_that_cannot_be_drawn_is_named_and_replaced(cli, make_pack):
    pack = font_pack(make_pack, headless(), "default = true")
    assert shoot(cli, pack).err.count("The font own.ttf cannot be drawn") == 1
    assert families("Hello") == ["Source Sans Pro Semibold"]
    outcome = cli("mod", "check", pack.root, "--seconds", 1)
    assert outcome.status == 1 and "The font own.ttf cannot be drawn" in outcome.out + outcome.err


def test_a_packs_font_is_set_in_another_process_which_may_die(make_library):
    library = make_library(
        '[font.a]\nfile = "a.ttf"\ndefault = true', {"a.ttf": BLACK.read_bytes()}
    )
    said = []
    fonts.use(library.blueprint.content, "", said.append)
    assert ink("Hello").any() and not said
    process = faces._decoder().start()
    process.kill()
    process.wait()
    ink("Again")
    fonts.use(library.blueprint.content, "", said.append)
    assert "a.ttf cannot be drawn" in said[0] and ink("Again").any()


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "not a TrueType or OpenType font"),
        (b"wOF2" + bytes(99), "web font"),
        (BLACK.read_bytes()[:9000], "damaged or cut short"),
        (BLACK.read_bytes().replace(b"glyf", b"CBDT", 1), "no outlines"),
        (b"OTTO", "limit of 32 MB"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_a_bad_font_file_is_refused_with_the_cause(tmp_path, data, reason):
    with (file := tmp_path / "a.ttf").open("wb") as stream:
        stream.write(data)
        stream.truncate(opentype.FONT_LIMIT + 1 if "limit" in reason else None)
    with pytest.raises(FileError, match=reason):
        check_media(file)


def test_a_font_that_falls_ever_further_behind_is_given_up(monkeypatch):
    face = faces.ContentFace(BLACK, 1, 1)
    assert face.works()
    monkeypatch.setattr(faces, "time", SimpleNamespace(perf_counter=itertools.count().__next__))
    widths = [face.width("Hello", 20) for _ in range(5)]
    assert widths[0] > widths[-1] == 0 and "too long" in face.problem


def test_a_check_only_warns_of_a_letter_that_this_machine_lacks(cli, make_pack):
    # Trials may run in other processes, so this is a letter that hardly any font has.
    draw = 'game.on("draw", function(canvas) canvas:text("\U00031340", 99, 99) end)'
    pack = make_pack(manifest='games = ["neo:classic"]', main=draw)
    sheet._shared.cache_clear()
    outcome = cli("mod", "check", pack.root, "--seconds", 1)
    assert outcome.status == 0 and "U+31340" in outcome.out + outcome.err


def test_a_pack_of_only_a_font_draws_no_warning_and_marks_no_score(cli, make_pack, tmp_path):
    pack, replay = font_pack(make_pack, with_snow()), tmp_path / "a.replay"
    assert "no errors, no warnings" in cli("mod", "check", pack.root, "--seconds", 0.1).out
    cli("sim", "geowar", "--seconds", 0.1, "--mod", pack.root, "--record", replay)
    told = cli("replay", replay, "--verify", "--mod", pack.root).out
    assert "Verified" in told and "Marked" not in told


def test_a_font_stays_in_its_pack(cli, make_pack):
    pack = make_pack(f'[font.a]\nfile = "{BLACK.as_posix()}"')
    outcome = cli("mod", "check", pack.root)
    assert outcome.status == 1 and "leaves the pack" in outcome.out + outcome.err


def test_no_damage_to_a_font_gives_a_traceback(tmp_path):
    dice, file, refused = random.Random(1), tmp_path / "a.ttf", 0
    for whole in (BLACK.read_bytes(), with_snow()) * 100:
        data = bytearray(whole)
        (cmap,) = struct.unpack_from(">I", data, entry(data, b"cmap") + 8)
        for _ in range(4):
            place = dice.choice((0, cmap)) + dice.randrange(dice.choice((40, 2000)))
            data[place % len(data)] = dice.choice((0, 255, dice.randrange(256)))
        file.write_bytes(data)
        try:
            check_media(file)
        except FileError:
            refused += 1
    assert 0 < refused < 200


def test_a_plugins_own_kind_or_key_named_font_still_works(cli, tmp_path):
    (file := tmp_path / "well.py").write_text(
        "import attrs\nfrom prismcade import Content, Mode, hookimpl\n"
        "@attrs.frozen(kw_only=True)\nclass Spring(Content):\n    depth: int = 1\n"
        "@attrs.frozen(kw_only=True)\nclass Rite(Mode):\n    font: int = 1\n"
        "@hookimpl\ndef register(registry):\n"
        "    registry.kind('font', Spring)\n    registry.kind('rite', Rite)\n"
        "    registry.define('font', 'a', {'depth': 3})\n"
        "    registry.define('rite', 'b', {'font': 3})\n"
    )
    outcome = cli("show", "well:a", "--plugin", file)
    assert outcome.status == 0 and "depth" in outcome.out and not outcome.err


def test_titles_of_the_shipped_languages_are_neon_strokes():
    letters = "ÄÖÜÁÉÍÓÚÑ¡¿ÃÕÂÊÔÀÇАБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ«»„“"
    assert lettering.can_letter(letters) and not lettering.can_letter("雪")
    pictures = {
        pygame.image.tobytes(lettering.letter(it, 24, WHITE, False), "RGBA") for it in letters
    }
    assert len(pictures) == len(letters)
    assert lettering.lettered_width("A\u0308", 30) == lettering.lettered_width("A", 30)


def test_any_other_title_glows_too(paint):
    def lit(glow):
        picture = paint(lambda pen: pen.title("Ωμέγα", 640, 360, glow=glow), Sprites(print))
        return (pygame.surfarray.array3d(picture).max(axis=2) > 20).sum()

    assert lit(True) > 1.5 * lit(False) > 0


@needs_noto
def test_chinese_breaks_between_characters_but_not_at_their_punctuation(installed):
    installed += NOTO
    text = "发射追踪弹，攻击（最近的）敌人。「非常」厉害！ちょっとLaser待って。"
    for width in range(90, 200, 9):
        lines = wrap(text, 20, width)
        assert "".join(lines) == text and any("Laser" in it for it in lines)
        assert all(measure(it, 20) <= width for it in lines)
        assert not any(it[0] in "，。）」！ょっ" or it[-1] in "（「" for it in lines)
    assert wrap("敌" * 10, 20, 101) == ("敌" * 5,) * 2


@pytest.mark.parametrize(
    ("text", "fits", "lines"),
    [
        ("Schaden 10\u00a0% mehr", "Schaden 10 ", ("Schaden", "10\u00a0% mehr")),
        ("Ein Feuer-Zauber", "Ein Feuer-Za", ("Ein Feuer-", "Zauber")),
        ("Ein Feuer\u00adzauber", "Ein Feuer-za", ("Ein Feuer-", "zauber")),
        ("Speed -10 --mod", "Speed -10 --m", ("Speed -10", "--mod")),
        ("a\n\n b \t c", "a b c", ("a", "", "b c")),
    ],
)
def test_where_lines_break(text, fits, lines):
    assert wrap(text, 20, measure(fits, 20)) == lines


def test_no_break_spaces_are_kept_and_what_only_joins_or_parts_is_unseen():
    assert printable("1\u00a0%\n1\u202f0\u00ad0\u200b") == "1\u00a0% 1\u202f00"
    assert not fonts.missing(fonts.current(), "1\u00a0\u202f\u2007♥\ufe0fe\u0301")
    assert not ink("\u00a0").any()
    ink("\u0301")  # Alone it has no width, which pygame takes for an error.
    assert faces.stock().works()
