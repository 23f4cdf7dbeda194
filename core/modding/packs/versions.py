"""Versions and ranges of them, as Python packages write them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from prismcade.core.content.shapes import shown
from prismcade.core.errors import UserError

# The functions import these themselves, since a game with no packs starts sooner without.
if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet
    from packaging.version import Version

_LONGEST = 100


def parse_version(text: str) -> Version:
    from packaging.version import Version

    try:
        if len(text) <= _LONGEST:
            return Version(text)
    except ValueError:
        pass
    raise UserError(f"Expected a version such as '1.0.0', but got {shown(text)}.")


def parse_range(text: str) -> SpecifierSet:
    """`*` is any version, and a bare version means that one or later."""
    from packaging.specifiers import SpecifierSet

    text = text.strip()
    try:
        if len(text) <= _LONGEST:
            versions = SpecifierSet(
                "" if text == "*" else f">={text}" if text[:1].isdigit() else text
            )
            return versions
    except ValueError:
        pass
    raise UserError(f"Expected a range such as '>=1.2', '>=1.2, <2' or '*', but got {shown(text)}.")


def within(version: str, versions: str) -> bool:
    """Whether a version is in a range. A plugin that states no version is in every range."""
    try:
        return parse_range(versions).contains(parse_version(version), prereleases=True)
    except UserError:
        return True
