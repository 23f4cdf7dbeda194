"""The mod pack that levels are saved in. Each is written as soon as it is made."""

import hashlib
import itertools
import re
import unicodedata
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import tomli_w

from prismcade.core.content.patches import SELECTORS
from prismcade.core.disk.files import replace
from prismcade.core.errors import UserError
from prismcade.core.modding.packs.layout import MANIFEST
from prismcade.core.modding.packs.manifest import API, read_manifest


def slug(text: str) -> str:
    """Text as part of an id. Text in another script becomes a digest of itself."""
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    words = re.sub(r"^(a|an|the)_", "", "_".join(re.findall(r"[a-z0-9]+", letters)))
    return words[:40].rstrip("_") or hashlib.sha256(ascii(text).encode()).hexdigest()[:8]


def manifest_table(id: str, requires: Collection[str], **more: str) -> dict[str, Any]:
    needs = {"requires": dict.fromkeys(sorted(requires), "*")} if requires else {}
    return {"id": id, **more, "version": "1.0.0", "api": API, **needs}


def write_toml(path: Path, data: Mapping[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    replace(path, tomli_w.dumps(data).encode())


def is_pack(folder: Path) -> bool:
    """Whether there is a pack to add to. Raises UserError where something else is in the way."""
    if (folder / MANIFEST).is_file():
        return True
    if folder.exists() and not (folder.is_dir() and all(_hidden(it) for it in folder.iterdir())):
        raise UserError(f"{folder} is there already and is no mod pack. Choose another --out.")
    if not next(it for it in (folder, *folder.absolute().parents) if it.exists()).is_dir():
        raise UserError(f"{folder} cannot be made: a file is in the way. Choose another --out.")
    return False


def _hidden(path: Path) -> bool:
    return path.name.startswith(".")


class Output:
    """A new pack, made with its first level, or one that is there and is only added to."""

    def __init__(
        self, folder: Path, theme: str, game: str, requires: Collection[str], taken: Collection[str]
    ) -> None:
        """`requires` is what a new pack is to require, and `taken` the ids that it cannot have."""
        self.folder = folder
        self.saved: list[Path] = []
        self._manifest: dict[str, Any] | None = None
        if is_pack(folder):
            found = read_manifest(folder / MANIFEST, folder.name)
            self.id, self.requires = found.id, {*found.requires}
            return
        id = slug(folder.resolve().name)
        unusable = id in {*taken, *SELECTORS} or id.startswith("prismcade") or id[0].isdigit()
        self.id, self.requires = f"{game}_{id}"[:64] if unusable else id, {*requires}
        name = theme[:1].upper() + theme[1:60]
        about = f"Generated levels for {game}, on the theme: {theme}"
        self._manifest = manifest_table(self.id, requires, name=name, description=about)

    def save(self, kind: str, table: Mapping[str, Any], taken: Collection[str]) -> str:
        """Write a level under a name that no file and none of the ids `taken` has. Gives its id."""
        stem = slug(str(table.get("name") or "level"))
        # Not an id, or on Windows not a file's name.
        if re.fullmatch(r"[0-9].*|con|prn|aux|nul|(com|lpt)[0-9]", stem):
            stem = f"level_{stem}"
        names = (f"{stem}_{count}" if count > 1 else stem for count in itertools.count(1))
        name = next(
            it for it in names if f"{self.id}:{it}" not in taken and not self._path(it).exists()
        )
        if self._manifest:
            write_toml(self.folder / MANIFEST, self._manifest)
            self._manifest = None
        write_toml(self._path(name), {kind: {name: table}})
        self.saved.append(self._path(name))
        return f"{self.id}:{name}"

    def _path(self, name: str) -> Path:
        return self.folder / "content" / "levels" / f"{name}.toml"
