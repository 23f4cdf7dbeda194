"""Finds a pack's top, however many folders it was wrapped in."""

from collections.abc import Collection

from prismcade.core.content.paths import fold
from prismcade.core.errors import UserError

MANIFEST = "mod.toml"
PLUGIN_HINT = " For a Python plugin, load it with --plugin, or install it with pip."
Parts = tuple[str, ...]


def find_top(files: Collection[Parts]) -> Parts:
    """The folder of the outermost manifest among files. Raises UserError."""
    tops = sorted({parts[:-1] for parts in files if fold(parts[-1]) == MANIFEST})
    if not tops:
        raise UserError(f"There is no {MANIFEST} in it, so it is not a mod pack.{_hint(files)}")
    outermost = min(tops, key=len)
    if any(top[: len(outermost)] != outermost for top in tops):
        listed = ", ".join("/".join(top) for top in tops[:5])
        raise UserError(f"It holds several packs ({listed}). Give one of them at a time.")
    return outermost


def _hint(files: Collection[Parts]) -> str:
    names = sorted("/".join(parts) for parts in files)
    for name in names:
        if fold(name).rpartition("/")[2] in (
            "mod.toml.txt",
            "mod.toml.toml",
            "mod.txt",
            "mods.toml",
        ):
            return f" Rename {name} to {MANIFEST}."
    if any(name.lower().endswith((".py", "pyproject.toml")) for name in names):
        return PLUGIN_HINT
    zips = [name for name in names if name.lower().endswith(".zip")]
    return f" It holds another zip, {zips[0]}: unpack it and give that." if zips else ""
