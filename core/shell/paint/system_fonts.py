"""Finds the system's fonts. Nothing is looked at until a letter is missing, and nothing twice."""

import contextlib
import functools
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from prismcade.core.content.files import FileError
from prismcade.core.content.opentype import Header, read_headers
from prismcade.core.content.paths import FONTS, fold
from prismcade.core.shell.paint.faces import Face, FileFace

MOST_FILES = 1000
#: The families that draw Chinese characters as each region writes them, the best first.
_REGIONS = {
    "zh_CN": (
        r"sans.* (sc|cn)\b",
        "yahei|pingfang sc",
        "sans gb|heiti sc",
        "wenquanyi|simhei|simsun",
    ),
    "zh_TW": (r"sans.* (tc|tw)\b", "jhenghei|pingfang tc", "heiti tc", "wenquanyi|mingliu"),
    "zh_HK": (r"sans.* hk\b|pingfang hk", r"sans.* tc\b|jhenghei", "heiti tc", "wenquanyi|mingliu"),
    "ja": (r"sans.* jp\b", r"yu gothic|meiryo|hiragino (sans w|kaku)", "ipa.*gothic|ms p?gothic"),
    "ko": (r"sans.* kr\b", "malgun|sd gothic", "nanum ?gothic|gulim"),
}
#: The files that hold those, and those with the most letters besides. They are read first.
_EAST_ASIAN = re.compile(
    "sanscjk|sourcehansans|notosans(sc|tc|hk|jp|kr)\\b|msyh|msjh|yugoth|meiryo|msgothic|malgun|gulim"
    "|simhei|simsun|mingliu|pingfang|hiragino sans|角ゴシック|heiti|sdgothic|wqy|ipa.*g|nanumgothic"
)
_BROAD = re.compile(
    r"dejavusans(-bold)?\.|segoeui\.|seguis[by]|arial unicode|apple symbols|notosans"
)
_ODD = re.compile("ital|obliq|light|thin|black|heavy|cond|narrow|mono|serif")
#: These have a box, or nothing, for every letter.
_STAND_INS = re.compile("lastresort|adobe ?blank|notdef")


def _folders() -> list[Path]:
    home, env = Path(os.path.expanduser("~")), os.environ  # noqa: PTH111 (Path.home may raise)
    if sys.platform == "win32":
        own = Path(env.get("LOCALAPPDATA", home), "Microsoft/Windows/Fonts")
        return [Path(env.get("WINDIR", "C:/Windows"), "Fonts"), own]
    elif sys.platform == "darwin":
        return [Path(it, "Library/Fonts") for it in ("/System", "/", home)]
    else:
        shared = [*env.get("XDG_DATA_DIRS", "").split(":"), "/usr/share", "/usr/local/share"]
        own = env.get("XDG_DATA_HOME") or home / ".local/share"
        return [Path(it, "fonts") for it in (*shared, own, "/run/host") if it] + [home / ".fonts"]


def _registered() -> list[str]:
    """Windows also has fonts outside its folders."""
    found: list[str] = []
    if sys.platform == "win32":
        import winreg

        name = r"SOFTWARE\Microsoft\Windows NT\CurrentVersion\Fonts"
        for root in (winreg.HKEY_LOCAL_MACHINE, winreg.HKEY_CURRENT_USER):
            with contextlib.suppress(OSError), winreg.OpenKey(root, name) as key:
                for at in range(winreg.QueryInfoKey(key)[1]):
                    found.append(str(_folders()[0] / str(winreg.EnumValue(key, at)[1])))
    return found


def installed() -> list[Path]:
    """The font files: as fontconfig lists them, or without it, those in the usual places."""
    if sys.platform not in ("win32", "darwin") and (program := shutil.which("fc-list")):
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            listed = subprocess.run(
                [program, "--format", r"%{file}\n"], capture_output=True, timeout=3, check=True
            )
            return [Path(os.fsdecode(it)) for it in listed.stdout.splitlines()]
    walks = (step for folder in dict.fromkeys(_folders()) for step in os.walk(folder))
    found = [Path(folder, name) for folder, _, names in walks for name in names]
    return found + [Path(it) for it in _registered()]


def _headers(path: Path) -> list[Header]:
    try:
        return read_headers(path)
    except FileError:
        return []


def _promise(path: Path) -> tuple[bool, bool, bool, str]:
    name = fold(path.name)
    return bool(_ODD.search(name)), not _BROAD.search(name), bool(_EAST_ASIAN.search(name)), name


class SystemFonts:
    def __init__(self) -> None:
        files = {it for it in installed() if it.suffix.lower() in FONTS}
        ranked = sorted((it for it in files if not _STAND_INS.search(fold(it.name))), key=_promise)
        self._east_asian = [it for it in ranked if _EAST_ASIAN.search(fold(it.name))]
        self._unread = iter(dict.fromkeys(ranked[:MOST_FILES] + self._east_asian))
        self._faces: list[Face] = []
        """Those read so far that have a letter which the ones before them lack."""
        self._letters = 0
        self._face = functools.cache(FileFace)
        self._headers = functools.cache(_headers)
        self.regional = functools.cache(self._regional)

    def _regional(self, region: str) -> list[Face]:
        """The best face of each of a region's families."""
        headers = [it for path in self._east_asian for it in self._headers(path)]
        # Heavier than this, characters of many strokes run together.
        headers.sort(key=lambda it: (it.slanted, "mono" in it.family.lower(), abs(it.weight - 520)))
        best = (
            next((it for it in headers if re.search(family, it.family.lower())), None)
            for family in _REGIONS[region]
        )
        return [self._face(it) for it in best if it]

    def faces(self, region: str) -> Iterator[Face]:
        """Those to try in turn. A file is read only when those before it were not enough."""
        if region:
            for each in dict.fromkeys((region, *_REGIONS)):
                yield from self.regional(each)
        yield from tuple(self._faces)
        for path in self._unread:
            for face in map(FileFace, self._headers(path)[:1]):
                letters = int.from_bytes(face.letters, "little")
                if letters & ~self._letters and face.works():
                    self._faces.append(face)
                    self._letters |= letters
                    yield face


@functools.cache
def system() -> SystemFonts:
    return SystemFonts()
