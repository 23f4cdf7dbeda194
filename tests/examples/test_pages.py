"""The pages show the example files as they are, and their commands and links work."""

import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"
PAGES = ["first-boss.md", "plugins.md", "new-game.md", "mod-tools.md"]
#: A link to an example, a colon, and then its text.
LISTING = re.compile(r"\]\((examples/[^)]+)\):\n\n```\w+\n(.*?)```", re.DOTALL)


def read(name):
    return (DOCS / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES[:3])
def test_listings_are_the_real_files(page):
    listings = LISTING.findall(read(page))
    assert listings
    for name, shown in listings:
        assert shown == read(name), f"{page} is out of step with {name}"


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", read(page)):
        assert (DOCS / target).exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target or page), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w-]", "", it.lower().replace(" ", "-")) for it in headings
            ]


@pytest.mark.parametrize("page", PAGES[:3])
def test_the_commands_that_name_an_example_run(cli, monkeypatch, page):
    monkeypatch.chdir(DOCS.parent)
    commands = re.findall(r"^prismcade (?:play|sim) (.*docs/examples.*)$", read(page), re.MULTILINE)
    assert commands
    for command in commands:
        words = shlex.split(re.sub(r"--dev|--runs \d+", "", command))
        outcome = cli("sim", *words, "--seconds", 0.5)
        assert outcome.status == 0 and not outcome.err, outcome.err
