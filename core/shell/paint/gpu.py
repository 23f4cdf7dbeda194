"""The back end for a GPU: the whole frame as quads, in as few batches as its textures allow."""

from collections.abc import Callable, Sequence
from typing import Any

import pygame

from prismcade.core.shell.paint.atlas import MISSING, Atlas, Slot
from prismcade.core.shell.paint.cache import Cache
from prismcade.core.shell.paint.drawlist import (
    Clip,
    Crowd,
    DrawList,
    Owner,
    Picture,
    Stamp,
    Stretch,
)
from prismcade.core.shell.paint.mesh import Mesh
from prismcade.core.shell.paint.sdl import Renderer


class Gpu:
    """Each method raises GpuError if the renderer fails."""

    def __init__(self, renderer: Renderer, cache: Cache) -> None:
        self.renderer, self._cache = renderer, cache
        self._atlas = Atlas(renderer)
        self._mesh = Mesh(self._atlas.white)
        self._frame = DrawList(1, 1)
        self._generation = cache.generation
        self._texture = 0
        self._visible = True
        self._looked_up: dict[int, tuple[list[Slot], bytes]] = {}
        self._pictures: dict[type, Callable[[Any], None]] = {
            Stamp: self._stamp,
            Stretch: self._stretch,
            Crowd: self._crowd,
            Clip: self._clip,
        }

    def paint(self, frame: DrawList, view: pygame.Rect) -> None:
        """Paint a frame on a part of the window of its size. It is not shown yet."""
        if self._generation != self._cache.generation:
            self._generation = self._cache.generation
            self._atlas.clear()
        self._frame, self._texture, self._visible = frame, 0, True
        self._atlas.begin_frame()
        self._looked_up.clear()
        self._mesh.begin(frame.width, frame.height)
        self.renderer.begin(view)
        shapes, pictures = self._mesh.shapes, self._pictures
        for item in frame.items:
            if add := shapes.get(type(item)):
                if self._texture:
                    self._use(0)
                add(item)
            else:
                pictures[type(item)](item)
        self._send()
        self.renderer.flush()

    def prepare(self, picture: Picture) -> None:
        if picture not in self._atlas.slots:
            self._atlas.add(picture, self._cache.get(*picture))

    def _slot(self, picture: Picture, owner: Owner) -> Slot:
        if slot := self._atlas.slots.get(picture):
            return slot
        surface = self._cache.fetch(picture, owner, self._frame.charge)
        return self._atlas.add(picture, surface) if surface else MISSING

    def _use(self, texture: int) -> None:
        if texture != self._texture:
            self._send()
            self._texture = texture
            self._atlas.used.add(texture)

    def _send(self) -> None:
        state = self._mesh.state
        if state.count and self._visible:
            self.renderer.draw(self._atlas.textures[self._texture], state.quads, state.count)
        state.count = 0

    def _clip(self, item: Clip) -> None:
        self._send()
        left, top, right, bottom = item.edges
        self._visible = left < right and top < bottom
        if self._visible:
            self.renderer.clip(item.edges)

    def _stamp(self, item: Stamp) -> None:
        texture, whole, _ = self._slot(item.picture, item.owner)
        if texture >= 0:
            self._use(texture)
            self._mesh.stamp(item, whole, texture)

    def _stretch(self, item: Stretch) -> None:
        texture, _, inner = self._slot(item.picture, item.owner)
        if texture >= 0:
            self._use(texture)
            self._mesh.stretch(item, inner)

    def _crowd(self, item: Crowd) -> None:
        slots, packed = self._look_up(item.pictures)
        poses, count, done = item.poses.tobytes(), len(item.poses), 0
        while True:
            done = self._mesh.sprites(poses, done, count, packed, self._texture, item.light)
            if done == count:
                return
            self._use(slots[item.poses["picture"][done]].texture)

    def _look_up(self, pictures: Sequence[tuple[Picture, Owner]]) -> tuple[list[Slot], bytes]:
        if not (found := self._looked_up.get(id(pictures))):
            slots = [self._slot(*it) for it in pictures]
            found = self._looked_up[id(pictures)] = slots, b"".join([it.whole for it in slots])
        return found
