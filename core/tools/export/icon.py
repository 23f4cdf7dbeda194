"""The program's icon: a picture that the author gives, or else the game's first character."""

import io
import struct
from pathlib import Path

import pygame
from pygame import Surface

from prismcade.core.content.files import FileError
from prismcade.core.errors import UserError
from prismcade.core.shell import theme
from prismcade.core.shell.paint import Sprites, pixels
from prismcade.core.shell.paint.cache import Cache, NotReady
from prismcade.core.shell.paint.pictures import Pictures
from prismcade.core.shell.window import prism_icon
from prismcade.core.sim.model.cast import characters
from prismcade.core.tools.export.contents import Contents

_SIDE = 256
_WINDOWS_SIDES = 16, 24, 32, 48, 64, _SIDE


def draw_icon(contents: Contents, file: Path | None) -> Surface:
    """Premultiplied. Raises UserError."""
    if file:
        return _centred(_read(file), pixels.blank(_SIDE, _SIDE))
    cast = characters(contents.library.blueprint.content, contents.mode) if contents.mode else []
    if not (hero := next((it for it in cast if it.sprite != "none"), None)):
        return prism_icon(_SIDE)
    tile = f'<rect x="8" y="8" width="240" height="240" rx="48" fill="{theme.PANEL}"/>'
    return _centred(Sprites(_refuse).get(hero, 176), pixels.vector(_SIDE, _SIDE, tile))


def _refuse(problem: str) -> None:
    raise UserError(problem)


def _read(file: Path) -> Surface:
    if file.suffix.lower() not in (".png", ".svg") or not file.is_file():
        raise UserError(f"--icon takes a PNG or SVG file, and there is none at {file}")
    try:
        return Pictures(Cache(16)).get(str(file.absolute()), _SIDE, 0)
    except (FileError, NotReady) as error:
        raise UserError(f"--icon: {error}") from None


def _centred(picture: Surface, ground: Surface) -> Surface:
    pixels.stamp(ground, picture, _SIDE / 2, _SIDE / 2)
    return ground


def as_png(icon: Surface, side: int = _SIDE) -> bytes:
    picture = pixels.resized(icon, (side, side))
    opacity = pygame.surfarray.array_alpha(picture)[..., None].clip(1)
    colors = pygame.surfarray.array3d(picture) * 255.0 / opacity
    pygame.surfarray.pixels3d(picture)[:] = colors.clip(0, 255)
    pygame.image.save(picture, data := io.BytesIO(), "png")
    return data.getvalue()


def as_ico(icon: Surface) -> bytes:
    """Windows' format: a table of sizes, and then a PNG file for each."""
    pictures = [as_png(icon, side) for side in _WINDOWS_SIDES]
    table, place = struct.pack("<3H", 0, 1, len(pictures)), 6 + 16 * len(pictures)
    for side, data in zip(_WINDOWS_SIDES, pictures, strict=True):
        table += struct.pack("<4B2H2I", side % 256, side % 256, 0, 0, 1, 32, len(data), place)
        place += len(data)
    return table + b"".join(pictures)
