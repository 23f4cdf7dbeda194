"""The launcher's first screen: the games, a live preview of one, and the ways to the rest."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial

import pygame

from prismcade.core.errors import UserError
from prismcade.core.exported import program
from prismcade.core.modding.library import Library
from prismcade.core.shell import theme
from prismcade.core.shell.app import Scene
from prismcade.core.shell.events import Event
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.launcher.controls import ControlsPage
from prismcade.core.shell.launcher.games import Game, games_in
from prismcade.core.shell.launcher.logo import draw_logo
from prismcade.core.shell.launcher.mods import ModsPage
from prismcade.core.shell.launcher.page import (
    BACKDROP,
    MARGIN,
    SIDEWAYS,
    TOP,
    UPRIGHT,
    Box,
    arrow,
    draw_button,
    draw_hints,
    pointed_at,
)
from prismcade.core.shell.launcher.preview import Preview
from prismcade.core.shell.launcher.replays import ReplaysPage
from prismcade.core.shell.launcher.scores import ScoresPage
from prismcade.core.shell.launcher.settings import SettingsScene
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.cache import NotReady
from prismcade.core.shell.play import fresh_seed
from prismcade.core.shell.stage.backdrop import Floor
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.cast import characters
from prismcade.core.sim.model.definitions import Content, Mode
from prismcade.core.sim.run import Run
from prismcade.core.storage.progress import locks
from prismcade.core.storage.setup import describe, marks_of
from prismcade.core.storage.wording import clock

_COLUMN, _CARDS_HEIGHT, _MOST_CARDS = 364, 288, 4
_LINKS_TOP, _LINK_STEP = 410, 43.2
#: The links that stand in a row over the preview, each with its width.
_ROW = {"Continue": 190, "Daily run": 150, "Progress": 150}
_SCREEN: Box = (452, TOP + 4, 776, 436.5)
_PLAY: Box = (1036, 572, 196, 92)
_CHIPS_LEFT, _CHIPS_TOP, _CHIPS_WIDTH, _MOST_CHIPS = 448, 572, 576, 4
_MARKS = {"mods": "with mods", "eased": "on eased settings"}
_COLORS = (theme.ACCENT, theme.PINK, theme.GOLD, theme.GOOD, "#a07bff", "#ff8a3d")


def _window(count: int, most: int, chosen: int) -> range:
    """The items to show. The chosen one's neighbours are among them, so clicks reach them all."""
    first = max(0, min(chosen - 1, count - most))
    return range(first, min(count, first + most))


@lru_cache(maxsize=16)
def _is_grey(picture: pygame.Surface) -> bool:
    """Whether a picture has no colours of its own, as those have that their game tints."""
    channels = pygame.surfarray.array3d(picture)
    return bool((channels.max(axis=2) - channels.min(axis=2)).max() < 48)


def _draw_padlock(pen: Painter, x: float, y: float, size: float) -> None:
    pen.circle(x, y - size * 0.45, size * 0.68, theme.GOLD, size * 0.24)
    pen.rect(x - size, y - size * 0.3, size * 2, size * 1.45, theme.GOLD, 0, size * 0.25)


class HomeScene(Scene):
    """Up and down go through the games and links; left and right through modes, or the top row."""

    def __init__(self, arcade: Arcade) -> None:
        super().__init__(app := arcade.app)
        self._arcade = arcade
        self._floor = Floor(BACKDROP)
        self._all_links: dict[str, Callable[[], object]] = {
            "Scores": lambda: app.push(ScoresPage(arcade, self.mode)),
            "Replays": lambda: app.push(ReplaysPage(arcade)),
            "Mods": lambda: app.push(ModsPage(arcade, self.mode)),
            "Controls": lambda: app.push(ControlsPage(arcade)),
            "Settings": lambda: app.push(SettingsScene(app)),
            "Quit": app.quit,
            "Progress": self._show_progress,
            "Daily run": self._show_daily,
            "Continue": self._continue,
        }
        self.links = self._all_links
        self._kept = ""
        """How long the latest run that can be continued has lasted."""
        self._locks: dict[str, Content] = {}
        self.link = ""
        """The link that has the focus; empty while a game has it."""
        self.games: list[Game] = []
        self.seed = fresh_seed()
        """Of the previews."""
        self._at = 0
        self._modes: dict[str, str] = {}
        self._library: Library | None = None
        self._previews: dict[str, Preview] = {}
        self._bests: dict[str, tuple[int, tuple[str, ...]]] = {}

    @property
    def mode(self) -> Mode | None:
        return self._mode_of(self.games[self._at]) if self.games else None

    def _mode_of(self, game: Game) -> Mode:
        chosen = self._modes.get(game.title, program().mode)
        return next((mode for mode in game.modes if mode.id == chosen), game.modes[0])

    @property
    def preview(self) -> Preview | None:
        if (mode := self.mode) is None or self._library is None:
            return None
        if mode.id not in self._previews:
            self._previews[mode.id] = Preview(self.app, self._library.blueprint, mode, self.seed)
        return self._previews[mode.id]

    def enter(self) -> None:
        library = self._arcade.library
        if library is not self._library:
            before = self.games[self._at].title if self.games else ""
            self._library, self.games = library, games_in(library.blueprint.content)
            self._at = next((at for at, it in enumerate(self.games) if it.title == before), 0)
            self._previews.clear()
            self.link = self.link or ("" if self.games else "Mods")
        self._bests.clear()
        self._look_back()
        self.app.audio.load(library.blueprint.content.values())
        self.app.audio.music("menu_music")

    def _look_back(self) -> None:
        """See what earlier runs have opened, and left to continue."""
        arcade = self._arcade
        self._locks = locks(arcade.library.blueprint, arcade.saves.saved)
        results = (replay.result for _, replay in arcade.saves.kept.waiting())
        self._kept = next((clock(it.ticks) for it in results), "")
        self.links = {k: it for k, it in self._all_links.items() if self._kept or k != "Continue"}
        self.link = self.link if self.link in self.links else ""

    # These screens are imported when they are wanted, since the start has no time to spare.
    def _continue(self) -> None:
        from prismcade.core.shell.launcher.kept import KeptPage

        self.app.push(KeptPage(self._arcade))

    def _show_daily(self) -> None:
        from prismcade.core.shell.launcher.daily import DailyPage

        self.app.push(DailyPage(self._arcade))

    def _show_progress(self) -> None:
        from prismcade.core.shell.launcher.progress import ProgressPage

        self.app.push(ProgressPage(self._arcade))

    def _best(self, mode: Mode) -> tuple[int, tuple[str, ...]]:
        """The score that a run of the mode would have to beat, and the marks that it would have."""
        if mode.id not in self._bests:
            library, settings = self._arcade.library, self.app.settings
            setup = describe(library)
            with suppress(UserError):  # Only a run can tell which packs take part in it.
                if library.packs:
                    setup = describe(library, Run(library.blueprint, Options(mode=mode.id)))
            marks = marks_of(
                setup, cheats=False, difficulty=settings.difficulty, speed=settings.game_speed
            )
            best = self._arcade.saves.scores.best(mode.id, marks, library.catalog.renamed)
            self._bests[mode.id] = best, marks
        return self._bests[mode.id]

    def _cards(self) -> Iterator[tuple[int, Box]]:
        shown = _window(len(self.games), _MOST_CARDS, self._at)
        step = _CARDS_HEIGHT / max(3, len(shown))
        for place, at in enumerate(shown):
            yield at, (MARGIN, TOP + place * step, _COLUMN, step - 10)

    def _chips(self) -> Iterator[tuple[Mode, Box]]:
        modes = self.games[self._at].modes if self.games else ()
        shown = _window(len(modes), _MOST_CHIPS, modes.index(self.mode) if self.mode else 0)
        step = _CHIPS_WIDTH / _MOST_CHIPS
        for place, at in enumerate(shown):
            yield modes[at], (_CHIPS_LEFT + place * step, _CHIPS_TOP, step - 8, 40)

    def _links(self) -> Iterator[tuple[str, Box]]:
        for place, name in enumerate(it for it in self.links if it not in _ROW):
            yield name, (MARGIN, _LINKS_TOP + place * _LINK_STEP, _COLUMN, _LINK_STEP - 5)
        x = _CHIPS_LEFT
        for name in (it for it in _ROW if it in self.links):
            yield name, (x, 46, _ROW[name], 44)
            x += _ROW[name] + 10

    def handle(self, event: Event) -> None:
        before = self._at, self.link, self.mode
        if event.type == "move" or event.click:
            self._point(event)
        elif event.type == "wheel" and self.games and event.steps:
            self._at = min(max(0, self._at - event.steps), len(self.games) - 1)
            self.link = ""
        elif event.command in ("up", "down"):
            self._step(1 if event.command == "down" else -1, wrap=event.type == "press")
        elif event.command in ("left", "right", "previous", "next"):
            self._turn(1 if event.command in ("right", "next") else -1)
        elif event.command == "accept" or (event.type, event.control) == ("press", "pad:start"):
            self._go(self.links.get(self.link, self._play))
        elif event.command == "back" and not event.control.startswith("mouse"):
            # One Esc too many on the way out of a game must not close the window.
            self.link = "Quit"
        if before != (self._at, self.link, self.mode):
            self.app.audio.play("menu_move")

    def _point(self, event: Event) -> None:
        targets: list[tuple[Box, str, Callable[[], object]]] = [
            *((box, "", partial(self._pick, at)) for at, box in self._cards()),
            *((box, "", partial(self._choose, mode)) for mode, box in self._chips()),
            *((box, name, partial(self._go, self.links[name])) for name, box in self._links()),
            *((box, "", partial(self._go, self._play)) for box in (_SCREEN, _PLAY) if self.games),
        ]
        for box, link, action in targets:
            if event.inside(*box):
                self.link = link
                if event.click:
                    action()
                return

    def _pick(self, at: int) -> None:
        if at == self._at:
            self._go(self._play)
        self._at = at

    def _choose(self, mode: Mode) -> None:
        self._modes[self.games[self._at].title] = mode.id

    def _step(self, way: int, wrap: bool) -> None:
        count, links = len(self.games), list(self.links)
        place = (count + links.index(self.link) if self.link else self._at) + way
        if wrap or 0 <= place < count + len(links):
            place %= count + len(links)
            self.link = links[place - count] if place >= count else ""
            self._at = self._at if self.link else place

    def _turn(self, way: int) -> None:
        if self.link in _ROW:
            row = [it for it in _ROW if it in self.links]
            self.link = row[(row.index(self.link) + way) % len(row)]
        elif mode := self.mode:
            modes = self.games[self._at].modes
            self._choose(modes[(modes.index(mode) + way) % len(modes)])
            self.link = ""

    def _go(self, action: Callable[[], object]) -> None:
        self.app.audio.play("menu_select")
        action()

    def _play(self) -> None:
        if self.mode:
            self._arcade.play(self.mode)

    def update(self, dt: float) -> None:
        if preview := self.preview:
            preview.advance(dt)

    def draw(self, pen: Painter) -> None:
        self._floor.draw(pen, self.app.time)
        draw_logo(pen, MARGIN + 8, 58, self.app.time)
        for at, box in self._cards():
            self._draw_card(pen, at, box)
        self._draw_more(pen)
        for name, box in self._links():
            self._draw_link(pen, name, box)
        if self.mode and self.preview:
            self._draw_mode(pen, self.mode, self.preview)
        else:
            x, y, width, height = _SCREEN
            pen.panel(*_SCREEN)
            advice = "Every game is switched off. Switch one on under Mods."
            pen.text(advice, x + width / 2, y + height / 2, 22, theme.MUTED, "center")
        accept = "enter", "pad:a", "Select" if self.link else "Play"
        draw_hints(pen, self.app, [(*UPRIGHT, "Choose"), (*SIDEWAYS, "Mode"), accept])

    def _draw_card(self, pen: Painter, at: int, box: Box) -> None:
        x, y, width, height = box
        game, color, chosen = self.games[at], _COLORS[at % len(_COLORS)], at == self._at
        edge = color if chosen else theme.MUTED if pointed_at(self.app, box) else theme.LINE
        pen.panel(*box, edge, chosen and not self.link)
        middle = y + height / 2
        pen.glow(x + 52, middle, height * 0.48, color, 0.4 if chosen else 0.15)
        if cast := characters(self._arcade.library.blueprint.content, game.modes[0]):
            with suppress(NotReady):
                tint = color if _is_grey(pen.sprites.get(cast[0], 32)) else ""
                pen.picture(cast[0], x + 52, middle, height * 0.62, tint=tint)
        title, _, rest = game.title.partition(": ")
        ink = color if chosen else "#c3cdec"
        size = 28 if height > 80 else 23
        pen.title(title, x + 100, middle - size * 0.43, size, ink, "left", width - 120, glow=chosen)
        modes = game.modes[0].name if len(game.modes) == 1 else f"{len(game.modes)} modes"
        under = "  ·  ".join(filter(None, (rest, modes)))
        if pen.text_size > 1 and pen.measure(under, pen.enlarged(16)) > width - 116:
            under = rest or modes
        pen.text(under, x + 97, middle + size * 0.68, 16, theme.MUTED, width=width - 116)

    def _draw_more(self, pen: Painter) -> None:
        shown, x = _window(len(self.games), _MOST_CARDS, self._at), MARGIN + _COLUMN / 2
        if shown.start > 0:
            arrow(pen, x, TOP - 9, -1j, theme.MUTED)
        if shown.stop < len(self.games):
            arrow(pen, x, TOP + _CARDS_HEIGHT - 1, 1j, theme.MUTED)

    def _draw_link(self, pen: Painter, name: str, box: Box) -> None:
        x, y, width, height = box
        lit = name == self.link
        edge = theme.GOLD if name == "Continue" else theme.ACCENT if lit else theme.LINE
        pen.panel(*box, edge, lit)
        room = width - (96 if name == "Continue" else 36)
        pen.text(name, x + 22, y + height / 2, 20, theme.TEXT if lit else "#c3cdec", width=room)
        if name == "Continue":
            pen.text(self._kept, x + width - 20, y + height / 2, 17, theme.GOLD, "right", 56)
        if name == "Mods":
            library = self._arcade.library
            failed = len({it.source for it in (*library.faults, *self._arcade.faults)})
            count = len(library.packs.keys() - {*program().packs})
            note = f"{failed} failed" if failed else f"{count} on"
            if failed or count:
                color = theme.BAD if failed else theme.GOOD
                pen.text(note, x + width - 20, y + height / 2, 17, color, "right")

    def _draw_mode(self, pen: Painter, mode: Mode, preview: Preview) -> None:
        color, (x, y, width, height) = _COLORS[self._at % len(_COLORS)], _SCREEN
        pen.panel(x - 4, y - 4, width + 8, height + 8, color, lit=True)
        preview.draw(pen, _SCREEN)

        best, earned = self._best(mode)
        right = x + width + 4
        marks = ",".join(f" {_MARKS[it]}" for it in earned if it in _MARKS)
        if best:
            pen.text(f"Your best{marks}", right, 40, 16, theme.MUTED, "right")
            pen.title(f"{best:,}", right, 72, 34, theme.GOLD, "right", 280)
        else:
            pen.text(f"No score yet{marks}", right, 72, 18, theme.MUTED, "right")

        modes = self.games[self._at].modes
        chips = list(self._chips())
        for other, box in chips:
            draw_button(pen, box, other.name, other is mode, color)
            if other.id in self._locks:
                _draw_padlock(pen, box[0] + box[2] - 8, box[1] + 2, 6)
            if other is not mode and pointed_at(self.app, box):
                pen.rect(*box, theme.MUTED, 1, 10)
        if chips[0][0] is not modes[0]:
            arrow(pen, _CHIPS_LEFT - 11, _CHIPS_TOP + 20, -1, theme.MUTED)
        if chips[-1][0] is not modes[-1]:
            arrow(pen, _CHIPS_LEFT + _CHIPS_WIDTH, _CHIPS_TOP + 20, 1, theme.MUTED)
        if key := self._locks.get(mode.id):
            about = f"Locked. To open it: {key.description or key.name}"
            pen.paragraph(about, _CHIPS_LEFT + 2, 620, _CHIPS_WIDTH - 8, 18, theme.GOLD, lines=2)
            pen.panel(*_PLAY)
            _draw_padlock(pen, _PLAY[0] + _PLAY[2] / 2, _PLAY[1] + _PLAY[3] / 2, 20)
            return
        pen.paragraph(mode.description, _CHIPS_LEFT + 2, 620, _CHIPS_WIDTH - 8, 18, lines=2)

        x, y, width, height = _PLAY
        pen.panel(*_PLAY, color if not self.link else theme.LINE, not self.link)
        arrow(pen, x + 40, y + height / 2, 1, color, 13)
        pen.title("Play", x + width / 2 + 21, y + height / 2, 36, color, "center", width - 84)
