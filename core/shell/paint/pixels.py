"""Colours, and the few operations on premultiplied surfaces that the rest is made from.

Nothing here needs a display.
"""

import io
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pygame
from pygame import Surface

from prismcade.core.shell.paint import drawlist

Rgba = drawlist.Rgba
OVER = pygame.BLEND_PREMULTIPLIED
WHITE = drawlist.WHITE
BLACK: Rgba = (0, 0, 0, 255)
#: What each channel adds to brightness with protanopia, and how much of that is enough.
_WITHOUT_RED, _VIVID = (0.114, 0.783, 0.103), 0.33


@lru_cache(maxsize=4096)
def rgba(color: str) -> Rgba:
    """The channels of `#rrggbb` or `#rrggbbaa`."""
    try:
        if color[0] == "#" and len(color) in (7, 9):
            red, green, blue, alpha = bytes.fromhex(color[1:].ljust(8, "f"))
            return red, green, blue, alpha
    except (ValueError, TypeError, IndexError):
        pass
    raise ValueError(f"a colour is written '#rrggbb' or '#rrggbbaa', not {color!r}")


def code(color: Rgba) -> str:
    return f"#{bytes(color).hex()}"


def unpack(number: int) -> Rgba:
    return number >> 16 & 255, number >> 8 & 255, number & 255, 255


def pack(color: Rgba) -> int:
    return color[0] << 16 | color[1] << 8 | color[2]


def mix(start: Rgba, end: Rgba, share: float) -> Rgba:
    (a, b, c, d), (e, f, g, h), rest = start, end, 1 - share
    return (
        int(a * rest + e * share + 0.5),
        int(b * rest + f * share + 0.5),
        int(c * rest + g * share + 0.5),
        int(d * rest + h * share + 0.5),
    )


def faded(color: Rgba, share: float) -> Rgba:
    return color[0], color[1], color[2], round(color[3] * min(1, max(0, share)))


@lru_cache(maxsize=4096)
def fade(color: str, share: float) -> str:
    """A colour with a share of its opacity."""
    return code(faded(rgba(color), share))


def blank(width: float, height: float) -> Surface:
    return Surface((max(1, int(width)), max(1, int(height))), pygame.SRCALPHA, 32)


def premultiplied(picture: Surface) -> Surface:
    """A copy in the one pixel format that the fast blitters take."""
    copy = blank(*picture.size)
    copy.blit(picture, (0, 0))
    return copy.premul_alpha()


def resized(picture: Surface, size: Sequence[float]) -> Surface:
    """Smoothly. SDL rounds down as it goes, so what that takes from white is given back."""
    result = pygame.transform.smoothscale(picture, size)
    if result.size != picture.size:
        (white := blank(*picture.size)).fill(WHITE)
        gain = np.float32(255 / max(1, pygame.transform.smoothscale(white, size).get_at((0, 0)).a))
        channels = np.asarray(result.get_buffer())
        channels[:] = np.minimum(channels * gain + 0.5, 255)
    return result


def vector(width: int, height: int, elements: str) -> Surface:
    """SVG elements as a surface, which is how shapes get smooth edges."""
    width, height = max(1, width), max(1, height)
    text = (
        f'<svg width="{width}" height="{height}"><g stroke-linejoin="round" '
        f'stroke-linecap="round">{elements}</g></svg>'
    )
    return premultiplied(pygame.image.load_sized_svg(io.BytesIO(text.encode()), (width, height)))


def ink(color: Rgba, stroke: float = 0) -> str:
    """The SVG attributes that fill with a colour, or outline with it."""
    paint, opacity = code(color)[:7], color[3] / 255
    if stroke:
        return f'fill="none" stroke="{paint}" stroke-opacity="{opacity}" stroke-width="{stroke}"'
    return f'fill="{paint}" fill-opacity="{opacity}"'


@lru_cache(maxsize=256)
def vivid(color: Rgba) -> Rgba:
    """Paler, if it would be dim to somebody who cannot see red."""
    for tenths in range(10):
        red, green, blue, _ = paler = mix(color, WHITE, tenths / 10)
        seen = zip(_WITHOUT_RED, (red, green, blue), strict=True)
        if sum(weight * (it / 255) ** 2.2 for weight, it in seen) >= _VIVID:
            break
    return paler


def halo(picture: Surface, reach: int, color: Rgba, strength: float, cover: float = 0.5) -> Surface:
    """The picture on a glow of its outline, `reach` pixels larger on each side.

    With `cover` 0 the glow only adds light, and a crowd would burn out to white; with 1 it hides
    what is under it like paint.
    """
    size = picture.width + 2 * reach, picture.height + 2 * reach
    padded = blank(*size)
    padded.blit(picture, (reach, reach), special_flags=OVER)
    # A blur has no detail, so it is made small and enlarged.
    shrink = max(1, reach / 7)
    glow = pygame.transform.smoothscale(padded, [max(1, round(it / shrink)) for it in size])
    glow = pygame.transform.gaussian_blur(glow, max(1, int(reach / shrink / 2)), False)
    light = np.minimum(pygame.surfarray.array_alpha(glow) * np.float32(strength / 255), 1)
    pygame.surfarray.pixels3d(glow)[:] = light[..., None] * np.array(color[:3], np.float32)
    pygame.surfarray.pixels_alpha(glow)[:] = np.ceil(light * (255 * cover))
    glow = pygame.transform.smoothscale(glow, size)
    glow.blit(padded, (0, 0), special_flags=OVER)
    return glow


def outlined(picture: Surface, width: int) -> Surface:
    """With a white line round all that is not clear, which does not show through it."""
    padded = blank(picture.width + 2 * width, picture.height + 2 * width)
    padded.blit(picture, (width, width), special_flags=OVER)
    grown = solid = np.minimum(pygame.surfarray.array_alpha(padded), 85) * 3
    for axis in (0, 1) * width:
        grown = np.maximum(grown, np.maximum(np.roll(grown, 1, axis), np.roll(grown, -1, axis)))
    line = blank(*padded.size)
    pygame.surfarray.pixels_alpha(line)[:] = edge = grown - solid
    pygame.surfarray.pixels3d(line)[:] = edge[..., None]
    line.blit(padded, (0, 0), special_flags=OVER)
    return line


def multiplied(picture: Surface, color: Rgba = WHITE, opacity: float = 1) -> Surface:
    """A copy that is tinted and faded."""
    copy = picture.copy()
    copy.fill([round(it * opacity) for it in (*color[:3], 255)], None, pygame.BLEND_RGBA_MULT)
    return copy


def light(across: int = 96) -> Surface:
    """A round white light that falls off to nothing, to be added to what is under it."""
    squares = np.linspace(-1, 1, across, dtype=np.float32) ** 2
    surface = blank(across, across)
    falloff = np.maximum(1 - squares[:, None] - squares, 0) ** 3
    pygame.surfarray.pixels3d(surface)[:] = falloff[..., None] * 255 + 0.5
    return surface


def stamp(surface: Surface, picture: Surface, x: float, y: float, flags: int = OVER) -> None:
    """Draw a picture by its centre."""
    if abs(x) + abs(y) < 1e6:
        corner = (x - picture.width / 2 + 0.5) // 1, (y - picture.height / 2 + 0.5) // 1
        surface.blit(picture, corner, special_flags=flags)
