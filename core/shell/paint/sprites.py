"""Content's pictures, baked with their glow at the size that they are drawn at."""

import math
from collections.abc import Callable
from pathlib import Path

import pygame
from pygame import Surface

from prismcade.core.content.files import FileError
from prismcade.core.shell.paint import pixels
from prismcade.core.shell.paint.bending import STRAIGHT, Bend, bent
from prismcade.core.shell.paint.cache import Cache
from prismcade.core.shell.paint.clips import resting_frame
from prismcade.core.shell.paint.drawlist import Picture
from prismcade.core.shell.paint.pictures import Pictures
from prismcade.core.shell.paint.pixels import BLACK, WHITE, Rgba, halo, ink, mix, rgba, vector
from prismcade.core.sim.model.definitions import Body
from prismcade.core.sim.model.values import SHAPES

LARGEST = 4096
"""The most pixels across that a picture is baked at."""
#: Corners, the first one's angle, and how far out every other corner lies.
_POLYGONS = {
    "square": (4, 45, 1),
    "diamond": (4, 0, 0.72),
    "triangle": (3, 0, 1),
    "pentagon": (5, 0, 1),
    "hexagon": (6, 0, 1),
    "star": (10, -90, 0.45),
}


class Sprites:
    """Every baked surface of one window. A broken picture is reported once and drawn as a shape."""

    def __init__(self, report: Callable[[str], object], megabytes: float = 64) -> None:
        self.cache = Cache(megabytes)
        self.pictures = Pictures(self.cache)
        self.report = report
        self.time = 0.0
        """The seconds by which pictures that are no entities play their frames."""
        self._broken: set[str] = set()
        self._said: set[str] = set()

    def clear(self) -> None:
        """Read every picture afresh."""
        self.cache.clear()
        self.pictures.clear()
        self._broken.clear()

    def give_up(self, file: str, user: str, error: FileError) -> None:
        if file not in self._broken:
            self._broken.add(file)
            self.report(f"{user}: the picture {Path(file).name} cannot be drawn. {error.reason}")

    def report_once(self, topic: str, problem: str = "") -> None:
        """Only the first problem on a topic. With none, the topic is the problem."""
        if topic not in self._said:
            self._said.add(topic)
            self.report(problem or topic)

    def fits(self, width: int, height: int) -> bool:
        return max(width, height) <= LARGEST

    def lit(
        self,
        body: Body,
        width: int,
        height: int = 0,
        glow: bool = True,
        hostile: bool = False,
        frame: int = 0,
        bend: Bend = STRAIGHT,
    ) -> Picture:
        """A picture that fits a square of `width`; or with a `height`, stretched to both.

        A `hostile` one has a white edge on a dark rim, to stand out whatever its hue looks like.
        """
        width, height = min(max(1, width), LARGEST), min(height, LARGEST)
        picture = self._lit, body, width, height, frame, body.glow if glow else 0, hostile
        return picture if bend == STRAIGHT else (self._bent, picture, body, frame, bend)

    def silhouette(self, body: Body, width: int, frame: int, bend: Bend) -> Picture:
        """Its outline, filled with white."""
        picture = self._silhouette, body, width, frame
        return picture if bend == STRAIGHT else (self._bent, picture, body, frame, bend)

    def turned(
        self, body: Body, width: int, height: int, frame: int, angle: float
    ) -> tuple[Picture, float]:
        """As `lit`, with the angle to draw it at: 0 for one that is turned as it is baked."""
        if angle and self.pictures.may_be_pixel_art(body):
            return self.lit(body, width, height, frame=frame, bend=Bend(angle)), 0
        return self.lit(body, width, height, frame=frame), angle

    def get(self, body: Body, width: int, height: int = 0, frame: int | None = None) -> Surface:
        """As `lit`, but baked; by default, in the frame that it stands in. Raises NotReady."""
        frame = resting_frame(body, 0) if frame is None else frame
        return self.cache.get(*self.lit(body, width, height, frame=frame))

    def _lit(
        self, body: Body, width: int, height: int, frame: int, glow: float, hostile: bool
    ) -> Surface:
        picture = self.cache.get(self._bare, body, width, height, frame)
        reach = round(2 + 1.8 * math.sqrt(min(width, height * 2 or width)))
        if hostile:
            picture = pixels.outlined(picture, 1 + (width > 40))
            picture = halo(picture, max(2, reach // 3), BLACK, 4, 0.9)
            glow *= 1.5
        return halo(picture, reach, rgba(body.color), 0.8 * glow) if glow else picture

    def _silhouette(self, body: Body, width: int, frame: int) -> Surface:
        white = self.cache.get(self._bare, body, width, 0, frame).copy()
        pygame.surfarray.pixels3d(white)[:] = pygame.surfarray.array_alpha(white)[..., None]
        return white

    def _bent(self, picture: Picture, body: Body, frame: int, bend: Bend) -> Surface:
        return bent(self.cache.get(*picture), bend, self.pictures.is_pixel_art(body, frame))

    def _bare(self, body: Body, width: int, height: int, frame: int) -> Surface:
        if body.sprite in SHAPES:
            return _shape(body.sprite, width, height, rgba(body.color))
        if body.sprite not in self._broken:
            try:
                return self.pictures.get(body.sprite, width, height, body.provenance.sheet, frame)
            except FileError as error:
                self.give_up(body.sprite, body.id, error)
        return _shape("hexagon", width, height, rgba(body.color))


def _shape(name: str, width: int, height: int, color: Rgba) -> Surface:
    """A neon outline round a darker face. Small shapes are solid, with a hot core."""
    if name == "none":
        return pixels.blank(1, 1)
    side = min(width, height or width)
    stroke = max(1.2, min(side * 0.11, 1.5 + side * 0.04))
    edge, middle = mix(color, WHITE, 0.3), width / 2
    radius = max(0.3, middle - stroke / 2)
    if height:
        size = f'width="{max(0.5, width - stroke)}" height="{max(0.5, height - stroke)}"'
        outline = (
            f'rect x="{stroke / 2}" y="{stroke / 2}" {size} rx="{min(side / 2, stroke * 1.5)}"'
        )
    elif name in _POLYGONS:
        corners, start, inner = _POLYGONS[name]
        radius *= math.sqrt(2) if name == "square" else 1
        points = [
            pygame.Vector2(radius * (inner if n % 2 else 1), 0).rotate(start + 360 * n / corners)
            for n in range(corners)
        ]
        outline = f'polygon points="{" ".join(f"{middle + x},{middle + y}" for x, y in points)}"'
    else:
        outline = f'circle cx="{middle}" cy="{middle}" r="{radius}"'
    face = pixels.faded(color, 0.1) if name == "ring" else mix(color, BLACK, 0.2)
    elements = f"<{outline} {ink(face)}/><{outline} {ink(edge, stroke)}/>"
    if name != "ring" and not height:
        hot = pixels.code(mix(color, WHITE, 0.7))[:7]
        elements += (
            f'<radialGradient id="core" gradientUnits="userSpaceOnUse" cx="{middle}" cy="{middle}" '
            f'r="{radius * 0.8}"><stop offset="0.2" stop-color="{hot}"/>'
            f'<stop offset="1" stop-color="{hot}" stop-opacity="0"/></radialGradient>'
            f'<{outline} fill="url(#core)"/>'
        )
    return vector(width, height or width, elements)
