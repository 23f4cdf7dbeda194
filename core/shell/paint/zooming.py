"""Draws at one scale and shows it at another, so that a zoom can glide with no new pictures."""

from collections.abc import Sequence

from prismcade.core.shell.paint.drawlist import (
    Arc,
    Box,
    Clip,
    Crowd,
    Edges,
    Grid,
    Item,
    Path,
    Polygon,
    Ribbon,
    Rings,
    Stamp,
    Stop,
    Stretch,
)
from prismcade.core.sim.model.canvas import Point

#: Pictures are baked again once they are shown at more than this times their size, or as much less.
_STRETCH = 1.5
#: Scaled tiles have soft edges, and are made this much larger so as to leave no seam.
_OVERLAP = 1.015
#: Frames in which a zoom must stand still, to be baked for.
_SETTLING = 6


class Baking:
    """Chooses the zoom that pictures are baked for."""

    def __init__(self) -> None:
        self._baked = self._last = 0.0
        self._steady = 0

    def follow(self, zoom: float) -> float:
        """Call once a frame."""
        self._steady = (self._steady + 1) * (zoom == self._last)
        self._last = zoom
        if self._steady >= _SETTLING or not self._baked / _STRETCH < zoom < self._baked * _STRETCH:
            self._baked = zoom
        return self._baked


class Enlarger:
    """Moves items from a list of their own into a part of a frame, at `ratio` times their size."""

    def __init__(self, ratio: float, edges: Edges, clip: Edges) -> None:
        self._ratio, self._corner, self._clip = ratio, edges[:2], clip

    def item(self, item: Item) -> Item:
        ratio = self._ratio
        match item:
            case Stamp():
                x, y = self._point((item.x, item.y))
                return item._replace(x=x, y=y, scale=item.scale * ratio)
            case Crowd():
                poses = item.poses.copy()
                for axis, corner in zip("xy", self._corner, strict=True):
                    poses[axis] = poses[axis] * ratio + corner
                    poses[f"scale_{axis}"] *= ratio * _OVERLAP if item.tiled else ratio
                return item._replace(poses=poses)
            case Stretch() if item.light:
                return item._replace(edges=self._light(item.edges))
            case Stretch() | Box():
                return item._replace(edges=self._edges(item.edges))
            case Clip():
                inner, outer = self._edges(item.edges), self._clip
                left, top = max(inner[0], outer[0]), max(inner[1], outer[1])
                right, bottom = min(inner[2], outer[2]), min(inner[3], outer[3])
                return Clip((left, top, max(left, right), max(top, bottom)))
            case Polygon():
                return item._replace(points=[*map(self._point, item.points)])
            case Path():
                points = [*map(self._point, item.points)]
                return item._replace(points=points, section=self._section(item.section))
            case Arc():
                x, y = self._point((item.x, item.y))
                return item._replace(x=x, y=y, section=self._section(item.section))
            case Rings():
                return Rings(
                    [
                        (*self._point((x, y)), radius * ratio, half * ratio, *rest)
                        for x, y, radius, half, *rest in item.rings
                    ]
                )
            case Ribbon():
                ribs = item.ribs * (ratio, ratio, ratio, ratio, 1) + (*self._corner, 0, 0, 0)
                return item._replace(ribs=ribs)
            case Grid():
                waves = [
                    (*self._point((x, y)), far * ratio, wide * ratio, lit, push * ratio, *color)
                    for x, y, far, wide, lit, push, *color in item.waves
                ]
                start = self._point(item.start)
                return item._replace(start=start, step=item.step * ratio, waves=waves)

    def _point(self, point: Point) -> Point:
        return point[0] * self._ratio + self._corner[0], point[1] * self._ratio + self._corner[1]

    def _edges(self, edges: Edges) -> Edges:
        (left, top), (right, bottom) = self._point(edges[:2]), self._point(edges[2:])
        return round(left), round(top), round(right), round(bottom)

    def _light(self, edges: Edges) -> Edges:
        """Its size goes in steps, since the software painter bakes each."""
        left, top, right, bottom = edges
        x, y = map(round, self._point(((left + right) / 2, (top + bottom) / 2)))
        across, down = (
            max(1, round(it * round(self._ratio * 8) / 16)) for it in (right - left, bottom - top)
        )
        return x - across, y - down, x + across, y + down

    def _section(self, section: Sequence[Stop]) -> list[Stop]:
        return [(offset * self._ratio, color, opacity) for offset, color, opacity in section]
