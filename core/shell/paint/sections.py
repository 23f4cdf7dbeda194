"""Cross-sections, which give an arc or a path its smooth edges and its glow."""

from prismcade.core.shell.paint.drawlist import Rgba, Stop


def band(inner: float, outer: float, color: Rgba, opacity: float) -> list[Stop]:
    """Solid between two offsets. From 0 it has no inner edge."""
    rim = [(max(inner, outer - 0.5), color, opacity), (outer + 0.5, color, 0.0)]
    if not inner:
        return [(0, color, opacity), *rim]
    return [(inner - 0.5, color, 0), (min(inner + 0.5, rim[0][0]), color, opacity), *rim]


def stroked(width: float, color: Rgba) -> list[Stop]:
    """A line of a colour that may be translucent."""
    solid, opacity, half = (*color[:3], 255), color[3] / 255, max(0, width / 2 - 0.5)
    return mirrored([(half, solid, opacity), (half + 1, solid, 0)])


def mirrored(side: list[Stop], middle: float = 0) -> list[Stop]:
    """A whole section, from its stops going out to one side of its middle."""
    return [(middle - offset, color, opacity) for offset, color, opacity in side[::-1]] + [
        (middle + offset, color, opacity) for offset, color, opacity in side
    ]


def glow(start: float, reach: float, color: Rgba, opacity: float) -> list[Stop]:
    """Light that falls off from an offset, outward or with a negative `reach` inward."""
    light = color[0], color[1], color[2], 90
    return [
        (start, light, opacity),
        (start + reach * 0.35, light, opacity * 0.35),
        (start + reach, light, 0),
    ]
