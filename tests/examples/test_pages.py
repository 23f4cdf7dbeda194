"""The pages show the example files as they are, and their commands and links work."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", *sorted(it.relative_to(ROOT).as_posix() for it in ROOT.glob("docs/**/*.md"))]
TUTORIALS = [
    f"docs/{name}.md"
    for name in ("first-boss", "plugins", "new-game", "no-code", "building-on-mods")
]
#: A link to an example, a colon, and then its text.
LISTING = re.compile(r"\]\((examples/[^)]+)\):\n\n```\w+\n(.*?)```", re.DOTALL)


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def prose(name):
    return re.sub(r"^```.*?^```", "", read(name), flags=re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", TUTORIALS)
def test_listings_are_the_real_files(page):
    listings = LISTING.findall(read(page))
    assert listings
    for name, shown in listings:
        assert shown == read(Path(page).parent / name), f"{page} is out of step with {name}"


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for target, anchor in re.findall(r"\]\((?!\w+://)([^)#]*)#?([^)]*)\)", text):
        file = (ROOT / page).parent / target if target else ROOT / page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(file), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w-]", "", it.lower().replace(" ", "-")) for it in headings
            ]


def test_the_contents_name_every_page():
    linked = set(re.findall(r"\]\(([\w-]+\.md)\)", read("docs/README.md")))
    assert linked == {it.name for it in ROOT.glob("docs/*.md")} - {"README.md"}


@pytest.mark.parametrize("page", TUTORIALS)
def test_the_commands_that_name_an_example_run(cli, monkeypatch, page):
    monkeypatch.chdir(ROOT)
    commands = re.findall(r"^prismcade (?:play|sim) (.*docs/examples.*)$", read(page), re.MULTILINE)
    assert commands
    for command in commands:
        words = shlex.split(re.sub(r"--dev|--runs \d+", "", command))
        outcome = cli("sim", *words, "--seconds", 0.5)
        assert outcome.status == 0 and not outcome.err, outcome.err
