"""Where content comes from: a plugin or a mod pack, as the loader sees it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs

from prismcade.core.declared import Hook

SettingValue = bool | int | float | str


@attrs.frozen
class Inline:
    """Content that Python defined, in place of a `[kind.name]` table."""

    kind: str
    name: str
    data: Mapping[str, Any]
    code: object | None = None
    file: str = ""
    line: int = 0


@attrs.frozen(kw_only=True, eq=False)
class Source:
    """A plugin or a mod pack."""

    name: str
    """The namespace of its ids."""
    root: Path
    files: tuple[Path, ...] = ()
    """Its TOML content files, in loading order."""
    assets: tuple[Path, ...] = ()
    """Folders to look for assets in, after the TOML file's own folder and the root."""
    inline: tuple[Inline, ...] = ()
    implied: tuple[tuple[str, str], ...] = ()
    """Labels, each with a key that is true for whatever has the label and does not set the key."""
    hooks: Mapping[str, Hook] = attrs.field(factory=dict)
    """The hooks that its Python declared, by id."""
    trusted: bool = False
    """Stock content or a Python plugin: Python beside its TOML files runs. Never a pack."""
    stock: bool = False
    """One of the stock games or the kit, whose tags need no namespace."""
    pack: bool = False
    """A mod pack."""
    version: str = ""
    hash: str = ""
    """A digest of a pack's files, by which a replay knows it again."""
    requires: tuple[str, ...] = ()
    """The sources that it is switched off with."""
    optional: tuple[str, ...] = ()
    """Sources that it builds on where they are present."""
    settings: Mapping[str, SettingValue] = attrs.field(factory=dict)
    """The value of every setting that it declares: the player's choice, or else the default."""
    wins: frozenset[str] = frozenset()
    """The conflicts that the player settled in its favour, by `Conflict.key`."""
    main: Path | None = None
    """A pack's `main.lua`."""
    manifest: Path | None = None
    """A pack's `mod.toml`."""
    games: tuple[str, ...] = ()
    """The games and modes that its Lua is kept to; empty for all."""
    origin: Path | None = None
    """The zip that `root` is a scratch copy of, if it is one."""

    def label(self, file: str) -> str:
        """One of its files as people should see it: in the zip, not in the scratch folder."""
        return file.replace(str(self.root), str(self.origin)) if self.origin else file
