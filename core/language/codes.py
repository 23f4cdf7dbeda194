"""The codes of languages, however they are written, and which the system asks for."""

import os
import re
import sys
from collections.abc import Collection, Iterable

AUTO, ENGLISH = "auto", "en"
_CODE = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|[0-9]{3}))?(?:[.@][\w.@-]*)?")
_TRADITIONAL = ("zh_TW", "zh_HK", "zh_MO")
_NAMES = {
    "cs": "Čeština",
    "da": "Dansk",
    "de": "Deutsch",
    "el": "Ελληνικά",
    "en": "English",
    "es": "Español",
    "fi": "Suomi",
    "fr": "Français",
    "hu": "Magyar",
    "id": "Bahasa Indonesia",
    "it": "Italiano",
    "ja": "日本語",
    "ko": "한국어",
    "nb": "Norsk",
    "nl": "Nederlands",
    "pl": "Polski",
    "pt": "Português",
    "pt_BR": "Português (Brasil)",
    "ro": "Română",
    "ru": "Русский",
    "sv": "Svenska",
    "tr": "Türkçe",
    "uk": "Українська",
    "vi": "Tiếng Việt",
    "zh_CN": "简体中文",
    "zh_TW": "繁體中文",
}


def code_of(text: str) -> str:
    """`pt_BR` for `pt-br` or `pt_BR.UTF-8`. Empty for what is no code."""
    if not (found := _CODE.fullmatch(text.strip().lower())):
        return ""
    language, script, region = found.groups("")
    if language == "zh" and (script or not region):
        region = "tw" if script == "hant" else "cn"
    return f"{language}_{region.upper()}" if region else language


def family(code: str) -> str:
    """What a language's regions share. Neither script of Chinese stands in for the other."""
    return _TRADITIONAL[0] if code in _TRADITIONAL else code.partition("_")[0]


def name_of(code: str) -> str:
    """What its speakers call it."""
    language, _, region = code.partition("_")
    if region and language in _NAMES:
        return _NAMES.get(code, f"{_NAMES[language]} ({region})")
    return _NAMES.get(code, code)


def nearest(wanted: Iterable[str], offered: Collection[str]) -> str:
    """The code on offer for the first of the wanted languages that has one. Empty if none has."""
    for code in map(code_of, wanted):
        if kin := [it for it in offered if family(it) == family(code)]:
            return code if code in kin else min(kin)
    return ""


def system_languages() -> list[str]:
    """The best liked first."""
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            return value.split(":")
    if sys.platform not in ("win32", "darwin"):
        return []
    from pygame.system import get_pref_locales

    locales = get_pref_locales()
    return ["_".join(filter(None, (it["language"], it["country"]))) for it in locales]
