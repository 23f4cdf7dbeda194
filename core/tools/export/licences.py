"""The folder of licences that a program carries."""

import json
import re
import sys
import sysconfig
import tomllib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from prismcade.core.hooks import PROJECT
from prismcade.core.tools.export import dependencies

FOLDER = "licenses"
_LICENCE = re.compile(r"(.*[._-])?(licen[cs]e|copying|notice|authors|l?gpl|ofl)([._-].*)?", re.I)
_LIBRARY = re.compile(r".*(\.dll|\.dylib|(?<!\.abi3)\.so[.\d]*)", re.I)
_INTRODUCTION = """\
This program is made with Prismcade, and holds the software that is listed below.
A folder here has the licence files that came with a part. For the other parts, the folder
"texts" has the standard text of each licence. Those under the LGPL or the MPL are unchanged.
The libraries among them are separate files in _internal, which you may replace, and their source
is at the addresses given."""


def write(program: Path, modules: Iterable[str]) -> list[str]:
    """Fill the folder. Returns the parts of the program for which no licence is known."""
    folder, lines, unknown = program / FOLDER, [_INTRODUCTION, "", "PYTHON AND ITS PACKAGES"], []
    standard: set[str] = set()
    inside: list[str] = []
    python = _pythons()
    _copy({Path("LICENSE.txt"): it for it in python[:1]}, folder / "python")
    lines.append(f"Python {sys.version.split()[0]}: PSF-2.0, https://www.python.org")
    unknown += ["Python"] * (not python)
    parts = {it: metadata.distribution(it) for it in (PROJECT, "pyinstaller")}
    for name, distribution in sorted((parts | dependencies.behind(modules)).items()):
        files = dependencies.files_of(distribution)
        texts = {to: it for to, it in files.items() if is_licence(to)}
        _copy({_short(to): it for to, it in texts.items()}, folder / name)
        lines.append(f"{name} {distribution.version}: {(terms := _terms(distribution))}")
        if not texts and not (ids := _ids(terms) & _standard().keys()):
            unknown.append(name)
        elif not texts:
            standard |= ids
        for bill in (it for to, it in files.items() if to.name.endswith(".cyclonedx.json")):
            inside += ["", f"INSIDE {name}", *_components(bill)]
    native, strangers = _native(program)
    notices = ["", "NATIVE LIBRARIES", *native, *inside]
    standard |= _ids(" ".join(notices))
    (folder / "texts").mkdir(parents=True)
    for id in standard & _standard().keys():
        (folder / "texts" / f"{id}.txt").write_text(_text(id), encoding="utf-8")
    (folder / "README.txt").write_text("\n".join([*lines, *notices, ""]), encoding="utf-8")
    return [*unknown, *strangers]


def _pythons() -> list[Path]:
    places = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    return [it for place in places for it in sorted(place.glob("LICENSE*")) if it.is_file()]


def is_licence(path: Path) -> bool:
    if path.parts[0].endswith(".dist-info") and "licenses" in path.parts:
        return True
    return bool(_LICENCE.fullmatch(path.name)) and path.suffix.lower() in (
        "",
        ".txt",
        ".md",
        ".rst",
    )


def _short(path: Path) -> Path:
    return Path(*(it for it in path.parts[1:] if it != "licenses")) if path.parts[1:] else path


def _copy(files: dict[Path, Path], folder: Path) -> None:
    for name, file in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(file.read_bytes())


def _terms(distribution: metadata.Distribution) -> str:
    """Its licence's name, and its address."""
    about = distribution.metadata

    def values(*keys: str) -> list[str]:
        return [it for key in keys for it in about.get_all(key, ())]

    names = [it for it in values("License-Expression", "License") if "\n" not in it]
    names += [it.rpartition(":: ")[2] for it in values("Classifier") if it.startswith("License")]
    links = [it.rpartition(", ")[2] for it in values("Project-URL", "Home-page")]
    links.sort(key=lambda it: not re.fullmatch(r"https://git\w+\.com/[^/]+/[^/]+/?", it))
    return ", ".join((*(names[:1] or ["see its folder"]), *links[:1]))


def _components(bill: Path) -> list[str]:
    """A line for each library that a wheel lists as compiled into it."""
    lines = []
    for it in json.loads(bill.read_bytes()).get("components", ()):
        terms = [x.get("expression") or x["license"].get("id", "") for x in it.get("licenses", ())]
        by = f", by {it['author']}" if it.get("author") else ""
        lines += [f"{it['name']} {it.get('version', '')}: {', '.join(terms)}{by}"] * bool(terms)
    return lines


def _native(program: Path) -> tuple[list[str], list[str]]:
    """A notice for each library that brings none, and the files that no notice covers."""
    table = tomllib.loads(Path(__file__).with_name("native.toml").read_text("utf-8"))
    names = {it.name for it in program.rglob("*") if it.suffix != ".py"}
    left = {it for it in names if _LIBRARY.fullmatch(it) and ".cpython-" not in it}
    covered, lines = table.pop("covered"), []
    left = {it for it in left if not re.match(covered, it, re.I)}
    for title, it in table.items():
        if found := {name for name in names if re.match(rf"(lib)?({it['files']})", name, re.I)}:
            left -= found
            lines.append(f"{title}: {it['licence']}, copyright {it['by']}, https://{it['at']}")
            lines += [f"    {it['notice']}"] if "notice" in it else []
    return lines, sorted(left)


def _ids(text: str) -> set[str]:
    return {it.removesuffix("-or-later") for it in re.findall(r"[\w.-]*\w", text)}


def _standard() -> dict[str, dict[str, str]]:
    import spdx

    return {it["id"]: it for it in spdx.licenses()}


def _text(id: str) -> str:
    import spdx

    template = spdx.License(_standard()[id]).template
    text = re.sub(r"<<var;name=copyright;.*?>>", "the holders that README.txt names", template)
    return re.sub(r"<<var;.*?original=(.*?);match=.*?>>|<<\w+Optional.*?>>", r"\1", text)
