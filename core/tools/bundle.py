"""Zips a pack, so that the same files give the same bytes on any machine."""

import io
import re
import zipfile
from pathlib import Path

from prismcade.core.disk.files import replace
from prismcade.core.errors import UserError
from prismcade.core.modding.packs.archive import plain_entry
from prismcade.core.modding.packs.pack import Pack


def default_path(pack: Pack) -> Path:
    """`ID-VERSION.zip` in the current folder, or beside the pack if that is inside it."""
    name = re.sub(r"[^\w.+-]", "_", f"{pack.id}-{pack.manifest.version}.zip")
    root = pack.root.resolve()
    return root.parent / name if Path.cwd().resolve().is_relative_to(root) else Path(name)


def bundle(pack: Pack, target: Path) -> bytes:
    """Write the zip, whole or not at all, and return it."""
    if target.is_dir() or target.suffix.lower() != ".zip":
        raise UserError(f"Expected the name of a .zip file to write, but got '{target}'.")
    data = io.BytesIO()
    # Not compressed: two builds of zlib deflate the same file differently.
    with zipfile.ZipFile(data, "w", zipfile.ZIP_STORED) as archive:
        for name, path in pack.files.items():
            earlier = re.fullmatch(rf"{pack.id}-[^/]*\.zip", name)
            if not earlier and path.resolve() != target.resolve():
                archive.writestr(plain_entry(name), path.read_bytes())
    try:
        replace(target, data.getvalue())
    except OSError as error:
        raise UserError(f"{target} cannot be written: {error.strerror}.") from None
    return data.getvalue()
