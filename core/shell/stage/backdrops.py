"""The backdrop that a run wants, and the fade from the last one."""

from collections.abc import Iterator

from prismcade.core.shell.expected import of_game
from prismcade.core.shell.paint import Painter, Sprites, pixels
from prismcade.core.shell.paint.drawlist import Box, Picture
from prismcade.core.shell.stage.backdrop import Floor
from prismcade.core.shell.stage.camera import Framing
from prismcade.core.shell.stage.layers import Layers
from prismcade.core.sim.model.definitions import Backdrop, NamedBackdrop
from prismcade.core.sim.run import Run


class Backdrops:
    """Call `look` once a frame, and then the drawing methods."""

    def __init__(self, run: Run, sprites: Sprites) -> None:
        self._run, self._sprites = run, sprites
        self._arena = run.mode.width, run.mode.height
        self.floor = Floor(run.mode.backdrop, self._arena)
        self._known: dict[str, tuple[Backdrop, Layers]] = {}
        self.look(0)

    def _find(self, id: str) -> tuple[Backdrop, Layers]:
        if id not in self._known:
            mode, found = self._run.mode, self._run.blueprint.content.get(id)
            backdrop = found if isinstance(found, NamedBackdrop) else mode.backdrop
            self._known[id] = backdrop, Layers(backdrop, id or mode.id, self._arena, self._sprites)
        return self._known[id]

    def expected(self, scale: float) -> Iterator[Picture]:
        for it in of_game(self._run.blueprint.content.values(), self._run.mode):
            if isinstance(it, NamedBackdrop):
                yield from self._find(it.id)[1].expected(scale)

    def look(self, tick: float) -> None:
        staging = self._run.staging
        self._clock, share = staging.drift.seconds(tick), staging.fade.share(tick)
        old, new = self._find(staging.last_backdrop), self._find(staging.backdrop)
        self.changed = bool(staging.backdrop) or (share < 1 and bool(staging.last_backdrop))
        """Whether any but the mode's own shows."""
        # Each is still strong halfway, so that the floor hardly shows between opaque pictures.
        self._layers = [(old[1], 1 - share**2), (new[1], 1 - (1 - share) ** 2)][share == 1 :]
        # Floors are not pictures. They change under a veil, which is whole halfway through.
        self.floor.backdrop = (new if share >= 0.5 else old)[0]
        self._veil = pixels.faded(pixels.BLACK, 0)
        if share < 1 and _ground(old[0]) != _ground(new[0]):
            color = pixels.mix(pixels.rgba(old[0].color), pixels.rgba(new[0].color), share)
            self._veil = pixels.faded(color, 1 - abs(2 * share - 1))

    def draw_back(
        self, screen: Painter, world: Painter, camera: Framing, baked: float, quality: float
    ) -> None:
        self.floor.draw_ground(world, self._clock, screen.scale)
        if self._veil[3]:
            screen.add(Box(screen.edges, self._veil))
        self._draw_layers(screen, camera, baked, False)
        self.floor.draw_lines(world, self._clock, quality, 1 - self._veil[3] / 255)

    def draw_front(self, screen: Painter, camera: Framing, baked: float) -> None:
        self._draw_layers(screen, camera, baked, True)

    def _draw_layers(self, screen: Painter, camera: Framing, baked: float, front: bool) -> None:
        for layers, opacity in self._layers:
            layers.draw(screen, camera, baked, self._clock, opacity, front)


def _ground(backdrop: Backdrop) -> tuple[object, ...]:
    return backdrop.color, backdrop.grid, backdrop.grid_color, backdrop.scroll
