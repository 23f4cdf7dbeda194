import codecs
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prismcade.core.language import codes, patterns
from prismcade.core.language.phrasebook import Verbatim

WORDS = {
    "Zombie": "Untoter",
    "Red": "Rot",
    "Speed": "Tempo",
    "Sword": "Schwert",
    "Level up": "Aufstieg",
    "Level {level}": "Stufe {level}",
    "Player {seat}:": "Spieler {seat}:",
    "Rank {rank}": "Rang {rank}",
    "Defeated by {name}": "{name} hat dich besiegt",
    "Removed {id}.": "{id} entfernt.",
    "You were not {name}.": "Du warst nicht {name}.",
    "{done} of {all}": "{done} von {all}",
    "Lit: %d of %s": "Von %2$s brennen %1$d",
    "%d%% done": "%d %% fertig",
    "+10% damage": "+10 % Schaden",
    "It is locked. Find the key.": "Zu. Such den Schlüssel.",
    "Press Enter": "Drücke Enter",
    "Close": "Schließen",
    "CLOSE!": "KNAPP!",
}


@pytest.mark.parametrize(
    ("english", "shown"),
    [
        ("Zombie", "Untoter"),
        ("ZOMBIE", "UNTOTER"),
        ("zombie", "zombie"),
        ("Level up", "Aufstieg"),
        ("Level 12", "Stufe 12"),
        ("LEVEL 12", "STUFE 12"),
        ("DEFEATED BY ZOMBIE", "UNTOTER HAT DICH BESIEGT"),
        ("CLOSE! +120", "KNAPP! +120"),
        ("Level ground", "Level ground"),
        ("LEVEL GROUND", "LEVEL GROUND"),
        ("3 of 1,200", "3 von 1,200"),
        ("Sword of Doom", "Sword of Doom"),
        ("Defeated by Zombie", "Untoter hat dich besiegt"),
        ("Defeated by Frost Wisp", "Frost Wisp hat dich besiegt"),
        ("Defeated by Zombie. Press Enter", "Untoter hat dich besiegt. Drücke Enter"),
        ("3:20 (Defeated by Zombie)", "3:20 (Untoter hat dich besiegt)"),
        ("Removed red.", "red entfernt."),
        ("You were not red.", "Du warst nicht Rot."),
        ("Lit: 2 of four", "Von four brennen 2"),
        ("Lit: two of four", "Lit: two of four"),
        ("50% done", "50 % fertig"),
        ("+10% damage", "+10 % Schaden"),
        ("★ Speed +10% → +20%", "★ Tempo +10% → +20%"),
        ("Player 2: Level 3", "Spieler 2: Stufe 3"),
        ("Sword (Rank 3), Zombie", "Schwert (Rang 3), Untoter"),
        ("Red, white and blue", "Red, white and blue"),
        ("Sword  ·  Unknown  ·  Level 2", "Schwert  ·  Unknown  ·  Stufe 2"),
        ("It is locked. Find the key. Press Enter", "Zu. Such den Schlüssel. Drücke Enter"),
        ("Zombie\n\nWho knows.", "Untoter\n\nWho knows."),
        (" Speed ", " Tempo "),
        ("", ""),
    ],
)
def test_a_finished_text_is_translated(book, english, shown):
    assert book(WORDS).translate(english) == shown


@pytest.mark.parametrize(
    ("thousand", "shown"),
    [
        ("1.000", "1.234.567"),
        ("1\xa0000", "1\xa0234\xa0567"),
        ("1000", "1234567"),
        ("k", "1,234,567"),
    ],
)
def test_digits_are_grouped_as_the_language_groups_a_thousand(book, thousand, shown):
    translate = book(WORDS | {"1,000": thousand, "An eighth": "0,125 oder 1,250"}).translate
    assert translate("1,234,567") == shown
    assert translate("3 of 1,234,567") == f"3 von {shown}"
    assert translate("An eighth") == "0,125 oder 1,250"
    assert translate("At 10,20 or 1,2345") == "At 10,20 or 1,2345"


def test_a_count_takes_words_only_where_no_other_pattern_fits(book):
    words = {"{count} players": "{count} Spieler", "by {count} players": "zu {count}"}
    words["with mods"] = "mit Mods"
    translate = book(words | {"Played {how}": "Gespielt {how}", "by {who}": "von {who}"}).translate
    assert translate("Played by 2 players") == "Gespielt zu 2"
    assert translate("Played with mods, by 2 players") == "Gespielt mit Mods, zu 2"


def test_the_later_pattern_wins_whatever_it_calls_its_placeholder(book):
    translate = book({"{price} gold": "{price} Gold", "{n} gold": "{n} Taler"}).translate
    assert translate("3 gold") == "3 Taler"


def test_nothing_is_translated_twice(book):
    translate = book({"Gift": "Geschenk", "Poison": "Gift"}).translate
    assert translate(translate("Poison")) == "Gift" == translate(Verbatim("Gift"))


def test_a_name_with_no_translation_stays_whole_and_fits_any_placeholder(book):
    translate = book(WORDS | {"Play {game}": "{game} spielen"}, ["Level 42", "Wrecker"]).translate
    assert (translate("Level 42"), translate("Play Wrecker")) == ("Level 42", "Wrecker spielen")


@pytest.mark.parametrize("slot", ["{n}", "{gold}", "%d"])
def test_plurals_follow_the_files_own_rule(book, slot):
    forms = [f"{slot} монета", f"{slot} монеты", f"{slot} монет"]
    translate = book({(f"{slot} coin", f"{slot} coins"): forms}).translate
    counts = {"1": 0, "2": 1, "5": 2, "11": 2, "21": 0, "0": 2, "1,001": 0, "2.5": 1}
    for count, form in counts.items():
        english = f"{count} coin" + "s" * (count != "1")
        assert translate(english) == forms[form].replace(slot, count)


def test_a_plural_finds_its_count_and_may_put_it_into_words(book):
    english = "Seat {seat} has one life", "Seat {seat} has {left} lives"
    translate = book({english: ["{seat}: {left} a", "{seat}: b", "{seat}: {left} c"]}).translate
    texts = "Seat 5 has one life", "Seat 5 has 2 lives", "Seat 1 has 5 lives"
    assert list(map(translate, texts)) == ["5: 1 a", "5: b", "1: 5 c"]


@pytest.mark.parametrize(
    ("english", "translation", "cause"),
    [
        ("Wave {wave}", "Welle {welle}", "has {welle} where the English has {wave}"),
        ("Wave {wave}", "Welle", "has no placeholder where the English has {wave}"),
        ("Wave %d", "Welle %s", "has %s where the English has %d"),
        ("Wave {wave}", "{wave.__class__} {0}", "has {0} where"),
        ("Wave {wave}", "{wave}" * 13, "over the limit of 12 placeholders"),
        ("Wave {wave}", "{wave}" + "e" * 4000, "over the limit of 4,000 letters"),
        (("Wave {n}", "Waves {n}"), ["a {n}", "b {n}"], "fills in 2 of its plural forms"),
        (("Wave {n}", "Waves {n}"), ["a {n}", "", "c {n}"], "fills in 2 of its plural forms"),
    ],
)
def test_a_line_that_does_not_fit_shows_in_english(book, english, translation, cause):
    read = book({"Red": "Rot", english: translation})
    assert (read.translate("Wave 3"), read.translate("Red")) == ("Wave 3", "Rot")
    [problem] = read.problems
    assert cause in problem.reason and problem.line == 8


@pytest.mark.parametrize(
    "rule",
    [
        "nplurals=INTEGER; plural=EXPRESSION;",
        "nplurals=2; plural=1/(n-5);",
        "nplurals=2; plural=n;",
        "nplurals=2; plural=__import__('os');",
        "nplurals=2; plural=" + "(" * 400 + "n;",
    ],
)
def test_a_rule_that_cannot_be_used_is_named_and_the_english_one_serves(book, rule):
    read = book({("{n} coin", "{n} coins"): ["{n} Münze", "{n} Münzen"]}, plurals=rule)
    assert read.translate("5 coins") == "5 Münzen"
    assert "Plural-Forms" in read.problems[0].reason


SAVED = """\
#no space
#. for translators
#,fuzzy
msgid "Red"
msgstr "Grün"

#: a.lua:3
#, lua-format
msgid ""
"Open the "
"\\"gate\\""
msgstr "Öffne das „Tor“"

msgid "Blue"
msgstr ""

#, fuzzy
#~| msgid "Older"
#~ msgid "Old"
#~ msgstr "Alt"

msgid "New"
msgstr "Neu"
"""


@pytest.mark.parametrize(
    "data",
    [
        SAVED.encode(),
        codecs.BOM_UTF8 + SAVED.replace("\n", "\r\n").encode(),
        SAVED.encode("utf-16"),
        SAVED.replace("\n", "\r").encode(),
        SAVED.replace("\n", "  \n").rstrip().encode(),
        unicodedata.normalize("NFD", SAVED).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(book, data):
    read = book(data)
    texts = ['Open the "gate"', "Red", "Blue", "Old"]
    assert list(map(read.translate, texts)) == ["Öffne das „Tor“", *texts[1:]]
    assert read.translate("New") == "Neu"
    assert not read.problems


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        (b'msgid "a"\nmsgstr "b"\n\nmsgid "c"\nmsgstr "say "d""\n', 5, "not a valid .po file"),
        (b'msgid "a"\nnonsense\n', 2, "not a valid .po file"),
        (b'msgid "a"\nmsgstr "never closed\n', 2, "in straight quotes"),
        (b'msgid "a"\nmsgstr never opened\n', 2, "in straight quotes"),
        ('msgid "a"\nmsgstr "ä"'.encode("latin-1"), 2, "Save the file as UTF-8"),
        (b"#" * (2**21 + 1), 0, "limit of 2 MB"),
    ],
    ids=range(6),
)
def test_a_broken_file_is_named_with_its_line(book, data, line, cause):
    [problem] = book(data).problems
    assert problem.line == line and cause in problem.reason


def test_a_strangers_patterns_cost_a_bounded_number_of_tries(book, monkeypatch):
    read = book({f"{{a}} aa {{b}} aa {{c}} {n}{{d}}": "{a}{a}{b}{b}{c}{c}{d}" for n in range(2000)})
    tries, match = [], patterns.Pattern.match
    monkeypatch.setattr(patterns.Pattern, "match", lambda *it: tries.append(1) or match(*it))
    assert len(read.translate(". ".join(["aa aa aa 1 aa"] * 400))) <= 16_000
    assert 0 < len(tries) <= 300


PIECES = st.sampled_from(
    [
        'msgid "',
        'msgstr "',
        'msgid_plural "',
        'msgstr[0] "',
        'msgstr[x] "',
        'msgctxt "',
        '"\n',
        '"',
        "\n",
        "{n}",
        "%d",
        "%",
        "aa ",
        "\\",
        "#,",
        "#~",
        "#|",
    ]
)


def test_any_file_and_any_text_give_text(book):
    @given(st.lists(PIECES, max_size=30).map("".join), st.lists(PIECES, max_size=8).map("".join))
    def check(file, text):
        assert isinstance(book(file.encode()).translate(text), str)

    check()


def test_whatever_fills_a_pattern_comes_out_in_its_translation(book):
    translate = book({"Took {what} from {who}, twice": "{who} gab {what}"}).translate

    @given(*[st.text("xyz019{}%\\$", min_size=1, max_size=12)] * 2)
    def check(what, who):
        assert translate(f"Took {what} from {who}, twice") == f"{who} gab {what}"

    check()


@pytest.mark.parametrize(
    ("wanted", "chosen"),
    [
        ("de_AT.UTF-8@euro", "de"),
        ("PT-br", "pt_BR"),
        ("pt_PT", "pt_BR"),
        ("zh-Hans-SG", "zh_CN"),
        ("zh", "zh_CN"),
        ("zh_TW", ""),
        ("zh-Hant", ""),
        ("fr:de:en", "de"),
        ("en_GB:de", "en"),
        ("C.UTF-8", ""),
        ("POSIX", ""),
        ("../de", ""),
    ],
)
def test_a_code_is_understood_however_it_is_written(wanted, chosen):
    assert codes.nearest(wanted.split(":"), ["en", "de", "pt_BR", "zh_CN"]) == chosen
