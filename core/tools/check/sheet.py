"""Draws a trial as it is played, and lays the best moments out on one picture."""

import functools
import io
import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import pygame
from pygame import Surface

from prismcade.core.errors import UserError
from prismcade.core.shell import theme
from prismcade.core.shell.paint import DrawList, Painter, Sprites, fonts
from prismcade.core.shell.paint.cache import NotReady
from prismcade.core.shell.paint.software import Software, new_surface
from prismcade.core.shell.snapshot import Snapshot
from prismcade.core.shell.stage import Stage
from prismcade.core.shell.summary import summarize
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.definitions import VIEW, Body, Font
from prismcade.core.sim.run import Run
from prismcade.core.storage.settings import Settings

TILE = (480, 270)
_CROP = (800, 450)
_ACROSS, _GAP, _CAPTION = 4, 12, 30
_EVERY, _PAINTED_EVERY = 10, 120
#: The seconds that the check waits for a pack's pictures, and how many more for each.
_PATIENCE, _PATIENCE_EACH = 10, 0.25


@functools.cache
def _shared() -> tuple[Sprites, Software, Surface]:
    """One for all of a process's trials, which mostly show the same pictures."""
    sprites = Sprites(print)
    return sprites, Software(sprites.cache), new_surface(*VIEW)


class Camera:
    """Plans a frame often, and paints one now and then. With `keep`, it keeps each stage's
    busiest."""

    def __init__(self, keep: bool, run: Run) -> None:
        self._run, self._keep = run, keep
        self._best: dict[str, tuple[float, Surface]] = {}
        self._snapshot = Snapshot(VIEW)
        self._snapshot.watch(run)
        self.problems: list[str] = []
        """What could not be drawn."""
        self._sprites, self._software, self._surface = _shared()
        self._sprites.report = self.problems.append
        self._stage = Stage(run, Settings(color_symbols=True), self._sprites)
        if keep:
            run.listeners.append(self._snapshot.listen)

    def look(self, stage: str, subject: Entity | None) -> None:
        run = self._run
        if run.tick % _EVERY:
            return
        fonts.use(run.blueprint.content, run.mode.id, self._sprites.report_once)
        self._stage.time = run.world.time
        pen = Painter(DrawList(*VIEW), self._sprites)
        if run.tick % _PAINTED_EVERY == _EVERY:
            self._stage.draw(pen)
            self._software.paint(pen.frame, self._surface)
            for final in (False, True):
                summarize(run, run.world.player, final)
        else:
            self._stage.plan(pen)
            self._stage.entities.pose(1, 0)  # which finds the animations that do not exist
        if not (self._keep and stage and subject and subject.alive) or run.prompts:
            return
        interest = self._interest(subject)
        if stage not in self._best or interest > self._best[stage][0] * 1.25:
            self._best[stage] = interest, self._tile(subject)

    def _interest(self, subject: Entity) -> float:
        """How much the subject has in the air, while it is in view itself."""
        world = self._run.world
        if subject is self._run.director:
            return len(world.within(world.player.x, world.player.y, _CROP[1]))
        if subject.hidden or subject.age < 1 or subject.distance_to(world.player) > _CROP[1] * 0.7:
            return 0
        near = world.within(subject.x, subject.y, _CROP[1] / 2)[:200]
        near = [it for it in near if not it.held and it.age > 0.1]
        made = (it for it in near if subject in (it.owner, it.weapon))
        return 1 + sum(3 if it.content.shape != "circle" else 1 for it in made)

    def _tile(self, subject: Entity) -> Surface:
        run, player = self._run, self._run.world.player
        frame = self._snapshot.frame(run)
        world = self._stage.world_pen(Painter(DrawList(*VIEW), self._sprites))
        crop = pygame.Rect(0, 0, *(VIEW if subject is run.director else _CROP))
        crop.center = world.at((2 * subject.x + player.x) / 3, (2 * subject.y + player.y) / 3)
        return pygame.transform.smoothscale(frame.subsurface(crop.clamp(frame.get_rect())), TILE)

    def develop(self) -> dict[str, bytes]:
        return {stage: pygame.image.tobytes(it, "RGB") for stage, (_, it) in self._best.items()}


def undrawable(bodies: Iterable[Body]) -> dict[str, str]:
    """The ids whose pictures are well formed, and yet cannot be drawn or come out empty."""
    found: dict[str, str] = {}
    problems: list[str] = []
    sprites = Sprites(problems.append)
    sprites.pictures.patience = _PATIENCE
    for body in (it for it in bodies if it.sprite != "none"):
        problems.clear()
        sprites.pictures.patience += _PATIENCE_EACH
        name = Path(body.sprite).name
        try:
            # An animation may well begin or end with nothing.
            count = len(body.provenance.sheet.frames) if body.provenance.sheet else 1
            frames = (sprites.get(body, 64, 0, it) for it in range(0, count, count // 16 + 1))
            seen = any(pygame.surfarray.array_alpha(it).any() for it in frames)
        except NotReady:
            return found | {body.id: f"The pictures take too long to draw. It stopped at {name}."}
        if problems or not seen:
            found[body.id] = (problems or [f"{name} draws nothing."])[0]
    return found


def illegible(font: Font) -> str:
    """Why a font that is well formed cannot be drawn, if it cannot."""
    face = fonts.face_of(font)
    letters = [*filter(face.has, map(chr, range(8 * len(face.letters))))]
    sample = "".join(filter(str.isprintable, letters[:: len(letters) // 200 + 1]))
    seen = pygame.surfarray.array_alpha(face.set(sample, 20)[0]).any()
    name = Path(font.file).name
    if face.problem:
        return f"The font {name} cannot be drawn. {face.problem}"
    return "" if seen else f"{name} draws nothing."


def save_sheet(tiles: Sequence[tuple[str, bytes]], path: Path) -> None:
    """Write captioned tiles as one PNG file."""
    across = max(1, min(_ACROSS, len(tiles)))
    width, height = TILE[0] + _GAP, TILE[1] + _CAPTION + _GAP
    sheet = Surface((across * width + _GAP, math.ceil(len(tiles) / across) * height + _GAP), 0, 32)
    sheet.fill(theme.PANEL)
    fonts.use({}, "", print)
    pen = Painter(DrawList(*sheet.size), Sprites(print), sheet.width)
    for place, (caption, pixels) in enumerate(tiles):
        x, y = _GAP + place % across * width, _GAP + place // across * height
        sheet.blit(pygame.image.frombytes(pixels, TILE, "RGB"), (x, y))
        pen.text(caption, x + 2, y + TILE[1] + _CAPTION / 2 + 2, 17, width=TILE[0])
    Software(pen.sprites.cache).paint(pen.frame, sheet)
    data = io.BytesIO()
    pygame.image.save(sheet, data, "sheet.png")
    try:
        path.write_bytes(data.getvalue())
    except OSError as error:
        raise UserError(f"The sheet cannot be saved as {path}: {error.strerror}.") from None
