"""The questions that pause a run: cards, a shop, a page of story, or a start screen."""

import math
from collections.abc import Iterable

import attrs

from prismcade.core.shell import theme
from prismcade.core.shell.cards import Box, Face, ease
from prismcade.core.shell.events import Event
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.painter import LEADING
from prismcade.core.shell.paint.pixels import fade
from prismcade.core.shell.paint.words import wrap
from prismcade.core.shell.prize import BOTTOM, BURST, OPEN, PLACE, draw_prize
from prismcade.core.shell.stage.view import NARROW
from prismcade.core.sim.model.definitions import VIEW, Body, Character
from prismcade.core.sim.model.inputs import Option, default_choice
from prismcade.core.sim.run import Run

#: A player who is still fighting when a prompt opens must not answer it by accident.
GRACE = 0.3
_MIDDLE = VIEW[0] / 2
_CARDS, _TILES, _ROWS, _BUTTONS = 5, 8, 7, 4
_CARD_MIDDLE, _SHORTEST, _GAP = 392, 330, 24
#: Cards and their buttons lie between these heights.
_HIGHEST, _LOWEST = 104, 662
_SHEET: Box = 130, 356, 1020, 290
_BUTTON, _ROW = 54, 62
_LIST: Box = 170, 160, 560, _ROWS * _ROW - 6
_DETAIL: Box = 766, 160, 344, _ROWS * _ROW - 6
_PAGE, _TEXT_HEIGHT = 760, 400
#: Cards keep one height while the player pages through this many.
_MEASURED = 12


def _meanings(run: Run, id: str, home: str) -> Iterable[str]:
    return map(run.blueprint.current_id, run.prefabs.spellings(id, home))


class PromptView:
    """One open prompt: which option has the focus, how it looks, and what answers it."""

    def __init__(self, run: Run) -> None:
        self.prompt, _, author = run.prompts[0]
        self.age = 0.0
        self.keys = "Arrows", "Enter"
        """For the hint: those that move the focus, and the one that takes."""
        content, options = run.blueprint.content, self.prompt.options

        def face(option: Option, key: int = 0) -> Face:
            found = next(
                filter(None, map(content.get, _meanings(run, option.id, author.home))), None
            )
            body = found if isinstance(found, Body) and found.sprite != "none" else None
            return Face(option, body, key)

        self._faces = [face(it, (index + 1) * (index < 9)) for index, it in enumerate(options)]
        cards = self.prompt.style == "cards"
        self._prize = [face(it) for it in self.prompt.prize if cards]
        cast = all(isinstance(it.body, Character) or it.option.disabled for it in self._faces)
        self._roster = cards and cast and len(options) >= _CARDS and not self._prize
        """Whether it shows a row of portraits, with the words of one below."""
        self._text_size = 1.0
        self._shop = self.prompt.style == "shop"
        buttons = [index for index, option in enumerate(options) if option.button][-_BUTTONS:]
        apart = self._shop or (self.prompt.style == "cards" and len(buttons) < len(options))
        self._buttons = buttons if apart else []
        self._main = [index for index in range(len(options)) if index not in self._buttons]
        self._shown = _ROWS if self._shop else _TILES if self._roster else _CARDS
        self._veil = 0.2 if not run.player else 0.86 if self._shop or self._prize else 0.78
        self._first, self._focus, self._focused_at = 0, -1, 0.0
        self._last = self._main[0] if self._main else 0
        """Where the focus returns to from the buttons."""
        order = [*self._main, *self._buttons]
        self.focus = next(it for it in order if self._shop or not options[it].disabled)

    @property
    def focus(self) -> int:
        return self._focus

    @focus.setter
    def focus(self, index: int) -> None:
        if index != self._focus:
            self._focus, self._focused_at = index, self.age
        if index in self._main:
            self._last, place = index, self._main.index(index)
            self._first = min(max(self._first, place - self._shown + 1), place)

    def follow(self, answered: "PromptView") -> None:
        """A shop that opens again after a purchase looks as if it had stayed open, and so does a
        chest after a reroll."""
        if self._prize and answered.prompt.title == self.prompt.title:
            self.age = self._focused_at = BURST + 0.3
        same = answered._shop and self._shop and answered.prompt.title == self.prompt.title
        left = answered.focus == len(answered._faces) - 1
        if same and not left:
            self.age = answered.age
            self._first = max(0, min(answered._first, len(self._main) - self._shown))
            self.focus = min(answered.focus, len(self._faces) - 1)

    @property
    def least_width(self) -> float:
        """How much of the middle of the page it needs."""
        if self.prompt.style == "start":
            return NARROW
        if self._shop or self._roster or len(self._main) > self._shown:
            return VIEW[0]
        boxes = 2 * (_MIDDLE - min(box[0] for box in self._boxes().values()))
        return min(VIEW[0], max(boxes, _PAGE + 100) + 40)

    def leaves(self, event: Event) -> bool:
        """Whether the event means `Leave`, and so does not pause the game."""
        return self.prompt.can_leave and event.type == "press" and event.command == "back"

    def handle(self, event: Event) -> int | None:
        """The index of the option that the event picks, if any. It may be a disabled one."""
        count = len(self._faces)
        under = next((index for index, box in self._boxes().items() if event.inside(*box)), None)
        # A key may have been held to move when the prompt opened. Only a list is long enough to
        # need repeats, once the player has begun to go through it.
        if event.type == "repeat" and not (self._shop and self._focused_at):
            return None
        if self._prize and self.age < OPEN:  # A press only hurries the chest.
            hurried = self.age >= GRACE and (event.click or event.command == "accept")
            self.age = OPEN if hurried else self.age
            return None
        if under is not None and (event.type == "move" or (event.click and self.age >= GRACE)):
            self.focus = under
        if self.age < GRACE:
            return None
        if self.prompt.style == "start":
            return default_choice(self.prompt) if event.type == "press" else None
        if self.leaves(event):
            return count - 1
        if event.click and (way := self._paging(event)):
            self._scroll(way * (self._shown - 1 if self._shop else 1))
        elif event.click:
            return 0 if count == 1 else under
        elif event.type == "wheel":
            self._scroll(-event.steps)
        elif event.command == "accept":
            return self.focus
        digit = event.control.removeprefix("keypad_")
        if event.type == "press" and digit.isdigit() and 1 <= int(digit) <= count:
            self.focus = int(digit) - 1
            return self.focus
        self._steer(event.command)
        return None

    def _steer(self, command: str) -> None:
        """Along the options the focus goes through them all; across, to the buttons and back."""
        step = (command in ("right", "down")) - (command in ("left", "up"))
        across = command in (("left", "right") if self._shop else ("up", "down"))
        order = [*self._main, *self._buttons]
        if not (across and self._main and self._buttons):
            self.focus = order[(order.index(self.focus) + step) % len(order)]
        else:
            self.focus = self._buttons[0] if self.focus in self._main else self._last

    def _paging(self, event: Event) -> int:
        """Which way a click on an arrow or the scroll bar turns; 0 for any other."""
        x, y, width, height = _LIST
        if len(self._main) <= self._shown:
            return 0
        if self._shop:
            thumb = y + height * (self._first + self._shown / 2) / len(self._main)
            return event.inside(x + width, y, 32, height) * (1 if event.y > thumb else -1)
        return (event.x > _MIDDLE + 590) - (event.x < _MIDDLE - 590)

    def _scroll(self, steps: int) -> None:
        if len(self._main) > self._shown:
            self._first = max(0, min(self._first + steps, len(self._main) - self._shown))
            if self._last not in self._visible:
                self.focus = self._visible[0 if steps > 0 else -1]

    @property
    def _visible(self) -> list[int]:
        return self._main[self._first : self._first + self._shown]

    def _boxes(self) -> dict[int, Box]:
        """Where each option that is in view lies."""
        shown = self._visible
        if self._shop:
            x, top, width, height = _LIST
            boxes = {it: (x, top + n * _ROW, width, _ROW - 6) for n, it in enumerate(shown)}
            return {**boxes, **_spread(self._buttons, 250, top + height + 20, _BUTTON)}
        if self.prompt.style != "cards":
            _, top, height = self._page()
            return _spread(shown, 300, top + height + 24, _BUTTON)
        if self._roster:
            return _spread(shown, 180, 146, 186)
        below = (_BUTTON + 16) * bool(self._buttons)
        highest = BOTTOM + 22 if self._prize else _HIGHEST + 18 * bool(self.prompt.text)
        room, measured = _LOWEST - highest - below, (*self._main[:_MEASURED], *shown)
        for widest in (300 * self._text_size, 400 * self._text_size):
            needed = max(self._faces[it].height(_width(len(shown), widest)) for it in measured)
            if needed < room + 30:
                break
        height = min(max(_SHORTEST, needed + 1), room)
        top = max(highest, min(_CARD_MIDDLE - (height + below) / 2, _LOWEST - height - below))
        buttons = _spread(self._buttons, 220, top + height + 16, _BUTTON)
        return _spread(shown, widest, top, height) | buttons

    def _page(self) -> tuple[float, float, float]:
        """The size of a story's text, and the top and height of its page."""
        room = _TEXT_HEIGHT - self._portrait
        for size in (round(24 * self._text_size), 24, 21, 18, 15):
            height = len(wrap(self.prompt.text, size, _PAGE)) * size * LEADING
            if height <= room:
                break
        height = min(height, room) + self._portrait + (150 if self.prompt.text else 110)
        return size, (VIEW[1] - height - 120) / 2, height

    @property
    def _portrait(self) -> float:
        """The room above a story's title for the picture of the option in focus."""
        return 130 if any(face.body for face in self._faces) else 0

    def draw(self, pen: Painter, pad: tuple[str, str] = ("", "")) -> None:
        """With the labels of the buttons that accept and go back, the hints are for a gamepad."""
        self._resize(pen.enlarged(20) / 20)
        pen.cover()
        if self.prompt.style == "start":
            self._start(pen, any(pad))
            return
        pen.dim(self._veil * min(1, 0.3 + self.age * 6))
        boxes, room = self._boxes(), pen.view[0] - 80
        if self.prompt.style == "story":
            self._story(pen)
        elif self._prize:
            draw_prize(pen, self._prize, self.age)
            if self.age < BURST:
                return
            pen.title(self.prompt.title, _MIDDLE, 36, 44, theme.GOLD, width=room)
        else:
            top = _LIST[1] if self._shop else boxes[self._visible[0]][1]
            pen.title(
                self.prompt.title, _MIDDLE, top - (84 if self.prompt.text else 62), 50, width=room
            )
            color = theme.GOLD if self._shop else theme.MUTED
            pen.text(self.prompt.text, _MIDDLE, top - 38, 20, color, "center", room)
        time = self.age - self._focused_at
        bottom = max(y + height for _, y, _, height in boxes.values())
        if self._roster:
            self._portraits(pen, boxes, time)
            bottom = _SHEET[1] + _SHEET[3]
        elif self.prompt.style == "cards":
            bottom += self._hand(pen, boxes, time)
        for index, box in boxes.items() if self.prompt.style != "cards" else ():
            face, lit = self._faces[index], index == self.focus
            if self.prompt.style == "story":
                attrs.evolve(face, key=0).button(pen, box, lit)
            else:
                (face.button if index in self._buttons else face.row)(pen, box, lit)
        if self._shop:
            self._counter(pen, time)
        else:
            self._arrows(pen, boxes[self._visible[0]])
        hint = self._hint(*pad)
        if self._prize and self.prompt.text:
            hint = f"{self.prompt.text}. {hint}"
        pen.text(hint, _MIDDLE, bottom + 30, 17, theme.MUTED, "center", room)

    def _resize(self, text_size: float) -> None:
        if text_size != self._text_size:
            self._text_size = text_size
            for faces in (self._faces, self._prize):
                faces[:] = [attrs.evolve(it, scale=text_size) for it in faces]

    def _hand(self, pen: Painter, boxes: dict[int, Box], time: float) -> float:
        """Gives how far the last card still has to slide. What lies under the cards keeps that
        far below its place, so that they never cross it."""
        shown, lag = self._visible, 0.0
        picture = min(self._faces[it].fit(*boxes[it][2:])[0] for it in shown)
        for order, index in enumerate(shown):
            (x, y, width, height), lit = boxes[index], index == self.focus
            left = 1 - ease((self.age - (BURST + 0.25) * bool(self._prize)) * 5 - order * 0.12)
            lag = 70 * left
            if self._prize:
                x += (PLACE[0] - width / 2 - x) * left
            if left < 1 or not self._prize:
                box = x, y + lag - 8 * lit, width, height
                self._faces[index].card(pen, box, lit, time, picture)
        if self._prize and lag == 70:
            return VIEW[1]
        for index in self._buttons:
            x, y, width, height = boxes[index]
            self._faces[index].button(pen, (x, y + lag, width, height), index == self.focus)
        return lag

    def _portraits(self, pen: Painter, boxes: dict[int, Box], time: float) -> None:
        for index, (x, y, width, height) in boxes.items():
            lit = index == self.focus
            self._faces[index].tile(pen, (x, y - 8 * lit, width, height), lit, time)
        self._faces[self.focus].sheet(pen, _SHEET, time)

    def _hint(self, accept: str, back: str) -> str:
        count, (move, take) = len(self._faces), self.keys
        if count == 1:
            return f"{accept or f'{take} or click'} to continue"
        keys = f"{move} and {take}, 1–{min(count, 9)}, or click"
        hint = f"Stick to choose, {accept} to take" if accept else keys
        return f"{hint}. {back or 'Esc'} to leave" if self.prompt.can_leave else hint

    def _arrows(self, pen: Painter, box: Box) -> None:
        y = box[1] + box[3] / 2
        for way, more in ((-1, self._first > 0), (1, self._first + self._shown < len(self._main))):
            if more:
                x = _MIDDLE + way * 606
                pen.polygon([(x, y - 14), (x + way * 16, y), (x, y + 14)], theme.ACCENT)

    def _counter(self, pen: Painter, time: float) -> None:
        """Beside a shop's list: its scroll bar, and the card of the option in focus."""
        x, y, width, height = _LIST
        if not self._main:
            pen.text("Nothing is for sale.", _MIDDLE, y + height / 2, 24, theme.MUTED, "center")
            return
        if len(self._main) > _ROWS:
            each = height / len(self._main)
            pen.rect(x + width + 12, y, 6, height, theme.LINE, 0, 3)
            pen.rect(x + width + 12, y + each * self._first, 6, each * _ROWS, theme.ACCENT, 0, 3)
        index = self.focus if self._faces[self.focus].option.text else self._last
        attrs.evolve(self._faces[index], key=0).card(pen, _DETAIL, index == self.focus, time)

    def _start(self, pen: Painter, pad: bool) -> None:
        page = min(_PAGE, pen.view[0] - 60)
        size = pen.enlarged(21)
        height = len(wrap(self.prompt.text, size, page)[:7]) * size * LEADING
        top = 250 - height / 2
        pen.rect(0, top - 64, VIEW[0], height + 178, fade(theme.BACKGROUND, 0.78))
        for y in (top - 64, top + height + 114):
            pen.rect(0, y, VIEW[0], 1.5, theme.LINE)
        pen.title(self.prompt.title, _MIDDLE, top - 6, 64, width=pen.view[0] - 80)
        pen.with_text_size().paragraph(
            self.prompt.text, _MIDDLE - page / 2, top + 44, page, size, align="center", lines=7
        )
        call = "Press any button" if pad else "Press any key or click"
        color = fade(theme.GOLD, 0.8 + 0.2 * math.sin(self.age * 4))
        pen.text(call, _MIDDLE, top + height + 78, 22, color, "center")

    def _story(self, pen: Painter) -> None:
        size, top, height = self._page()
        pen.panel(_MIDDLE - _PAGE / 2 - 50, top, _PAGE + 100, height)
        if body := self._faces[self.focus].body:
            pen.glow(_MIDDLE, top + 86, 84, body.color, 0.25)
            pen.picture(body, _MIDDLE, top + 86 + 3 * math.sin(self.age * 2), 110)
        top += self._portrait
        pen.title(self.prompt.title, _MIDDLE, top + 56, 44, width=_PAGE)
        left, lines = _MIDDLE - _PAGE / 2, int((_TEXT_HEIGHT - self._portrait) / size / LEADING)
        pen = pen.with_text_size()
        pen.paragraph(self.prompt.text, left, top + 112, _PAGE, size, align="center", lines=lines)


def _width(count: int, widest: float) -> float:
    return min(widest, (VIEW[0] - 100 + _GAP) / max(1, count) - _GAP)


def _spread(options: list[int], widest: float, top: float, height: float) -> dict[int, Box]:
    """Boxes side by side, in the middle of the view."""
    width = _width(len(options), widest)
    left = _MIDDLE - (len(options) * (width + _GAP) - _GAP) / 2
    return {it: (left + n * (width + _GAP), top, width, height) for n, it in enumerate(options)}
