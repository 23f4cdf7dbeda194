"""The player's language. Text is English until it is shown, so no run can depend on it.

A process shows one language at a time, as it has one window.
"""

from pathlib import Path

from prismcade.core.content.catalog import Catalog
from prismcade.core.content.source import Source
from prismcade.core.language.codes import AUTO, ENGLISH
from prismcade.core.language.phrasebook import Phrasebook, Verbatim
from prismcade.core.language.translations import CORE, Translations

__all__ = [
    "AUTO",
    "Verbatim",
    "choose",
    "chosen",
    "consult",
    "current",
    "of_pack",
    "on_offer",
    "translate",
]

_translations, _choice = Translations([CORE]), ENGLISH
_current: Phrasebook | None = None


def consult(catalog: Catalog) -> None:
    """Use the translations that its plugins and packs bring."""
    global _translations, _current
    names = (text for it in catalog.all.values() for text in (it.name, it.description))
    _translations, _current = Translations((CORE, *catalog.sources), names), None


def choose(language: str) -> None:
    """By its code, or `AUTO` for the system's. One that nobody translates into is English."""
    global _choice, _current
    if language != _choice:
        _choice, _current = language, None


def chosen() -> str:
    return _choice


def on_offer() -> list[str]:
    return _translations.codes


def current() -> Phrasebook:
    global _current
    if _current is None:
        _current = _translations.phrasebook(_choice)
    return _current


def of_pack(id: str, folder: Path) -> Phrasebook:
    """A pack's own translation, for what is said of it while it is off."""
    return Translations([Source(name=id, root=folder)]).phrasebook(current().code)


def translate(text: str) -> str:
    return (_current or current()).translate(text)
