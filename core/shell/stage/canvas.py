"""The `Canvas` that `draw` hooks get.

A hook draws on three layers in one call, so its calls are noted and painted later, each layer in
its turn. They are checked at once, so that a mistake is blamed on the line that made it.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import get_args

from prismcade.core.errors import did_you_mean
from prismcade.core.language import translate
from prismcade.core.shell.badges import draw_badge
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint import text as typeset
from prismcade.core.shell.paint.lettering import can_letter
from prismcade.core.shell.paint.painter import LEADING
from prismcade.core.shell.paint.pixels import rgba
from prismcade.core.shell.paint.words import wrap
from prismcade.core.shell.stage import camera, work
from prismcade.core.shell.stage.budget import Budget
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.blueprint import Author
from prismcade.core.sim.model.canvas import Align, Point
from prismcade.core.sim.model.definitions import Body
from prismcade.core.sim.model.events import checked
from prismcade.core.sim.run import Run

#: Figures and capitals of this size or more are set in the neon lettering.
_DISPLAY_SIZE = 26
_LONGEST_PARAGRAPH = 2000
_ALIGNS = get_args(Align)
MOST_CALLS = 20_000


class Layer:
    """A `Pen` that notes its calls."""

    def __init__(self, run: Run, claims: defaultdict[str, float]) -> None:
        self.claims = claims
        """The work that each plugin and pack has asked for, on all layers."""
        self._run = run
        self._calls: list[tuple[str, Callable[..., None], tuple[object, ...]]] = []
        self.authors: dict[str, Author] = {}
        """Those who have drawn on it, by source."""

    def paint(self, pen: Painter, budget: Budget, others: Mapping[str, Painter] = {}) -> None:
        """`others` has the sources that draw with another pen."""
        for source, method, arguments in self._calls:
            if source not in budget.muted:
                own = others.get(source, pen)
                own.owner = source
                method(own, *arguments)
        pen.owner = None

    def _note(self, cost: float, method: Callable[..., None], *arguments: object) -> None:
        if len(self._calls) >= MOST_CALLS:
            raise ValueError(f"a frame can take {MOST_CALLS:,} drawing calls on one layer")
        author = self._run.guard.acting
        self.authors[source := author.source] = author
        self.claims[source] += cost
        self._calls.append((source, method, arguments))

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float = 20,
        color: str = "#ffffff",
        align: Align = "left",
        width: float = 0,
    ) -> None:
        if align not in _ALIGNS:
            raise ValueError(f"there is no '{align}'.{did_you_mean(str(align), _ALIGNS)}")
        text, size, neon = _lettered(text, size)
        method, room = Painter.title if neon else Painter.text, [_size(width)] if width else []
        cost = work.text(len(text), size, neon)
        self._note(cost, method, text, *_numbers(x, y), size, _color(color), align, *room)

    def paragraph(
        self,
        text: str,
        x: float,
        y: float,
        width: float,
        size: float = 20,
        color: str = "#ffffff",
        align: Align = "left",
    ) -> int:
        lines = wrap(str(text)[:_LONGEST_PARAGRAPH], size := _size(size), _size(width))
        for number, line in enumerate(lines):
            self.text(line, x, checked("y", y) + number * size * LEADING, size, color, align)
        return len(lines)

    def measure(self, text: str, size: float = 20) -> float:
        text, size, neon = _lettered(text, size)
        self._note(work.text(len(text), size, neon), lambda _: None)
        return typeset.title_width(text.upper(), size) if neon else typeset.measure(text, size)

    def rect(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        color: str,
        stroke: float = 0,
        corner: float = 0,
    ) -> None:
        name = "a place or size"
        x, y, width, height = (
            checked(name, x),
            checked(name, y),
            checked(name, width),
            checked(name, height),
        )
        stroke, corner = 0 if stroke == 0 else _size(stroke), 0 if corner == 0 else _size(corner)
        self._note(
            work.box(width, height),
            Painter.rect,
            x,
            y,
            width,
            height,
            _color(color),
            stroke,
            corner,
        )

    def circle(self, x: float, y: float, radius: float, color: str, stroke: float = 0) -> None:
        (x, y, radius), stroke = _numbers(x, y, radius), _size(stroke)
        self._note(work.circle(radius, stroke), Painter.circle, x, y, radius, _color(color), stroke)

    def line(
        self, x1: float, y1: float, x2: float, y2: float, color: str, stroke: float = 2
    ) -> None:
        (x1, y1, x2, y2), stroke = _numbers(x1, y1, x2, y2), _size(stroke)
        cost = work.polygon([(x1, y1), (x2, y2)], stroke / 2 + 1)
        self._note(cost, Painter.line, x1, y1, x2, y2, _color(color), stroke)

    def polygon(self, points: Sequence[Point], color: str, stroke: float = 0) -> None:
        corners, stroke = [(x, y) for it in points for x, y in [_numbers(*it)]], _size(stroke)
        self._note(work.polygon(corners, stroke), Painter.polygon, corners, _color(color), stroke)

    def bar(
        self, x: float, y: float, width: float, height: float, share: float, color: str
    ) -> None:
        numbers = _numbers(x, y, width, height, share)
        self._note(4 * work.box(*numbers[2:4]), Painter.bar, *numbers, _color(color))

    def sprite(
        self,
        id: str,
        x: float,
        y: float,
        size: float,
        angle: float = 0,
        tint: str = "",
        opacity: float = 1,
    ) -> None:
        body = self._run.blueprint.content.get(self._run.prefabs.resolve(id))
        if body is not None:
            if not isinstance(body, Body):
                raise ValueError(f"'{body.id}' is a {body.kind}, which has no picture")
            turn, opacity = _numbers(angle, opacity)
            tint, size = tint and _color(tint), _size(size)
            cost = work.picture(size, size)
            self._note(cost, Painter.picture, body, *_numbers(x, y), size, turn, tint, opacity)


class Screen(Layer):
    """The `Canvas` of one frame."""

    def __init__(
        self,
        run: Run,
        between: float,
        time: float,
        symbols: bool,
        best: float,
        replay: bool,
        control: Callable[[str], str],
        size: Point,
        measuring: set[str],
    ) -> None:
        """`measuring` gains the sources that ask for the size."""
        super().__init__(run, defaultdict(float))
        self.below, self.above = Layer(run, self.claims), Layer(run, self.claims)
        self.time, self.symbols, self.best, self.replay = time, symbols, best, replay
        self._between, self._control = between, control
        self._size, self._measuring = size, measuring

    @property
    def width(self) -> float:
        return self._measure()[0]

    @property
    def height(self) -> float:
        return self._measure()[1]

    def _measure(self) -> Point:
        self._measuring.add(self._run.guard.acting.source)
        return self._size

    def position(self, entity: Entity) -> Point:
        return camera.position(entity, self._between)

    def badge(self, player: Entity, x: float, y: float, size: float = 24) -> None:
        seat, size = self._run.world.seat_of(player), _size(size)
        self._note(8 * work.box(size, size), draw_badge, seat, *_numbers(x, y), size)

    def control(self, action: str) -> str:
        if action not in self._run.mode.actions:
            hint = did_you_mean(action, self._run.mode.actions)
            raise ValueError(f"this mode has no action '{action}'.{hint}")
        return self._control(action)


def _lettered(text: str, size: float) -> tuple[str, float, bool]:
    """The text as it is shown, its size, and whether the English would be in neon."""
    shown, size = (
        translate(text if isinstance(text, str) else str(text)),
        _size(checked("size", size)),
    )
    return shown, size, size >= _DISPLAY_SIZE and can_letter(str(text))


def _numbers(*values: float) -> list[float]:
    return [checked("a place or size", value) for value in values]


def _size(value: float) -> float:
    value = checked("a size", value)
    return 0 if value < 0 else value if value < 1500 else 1500


def _color(color: str) -> str:
    rgba(color)
    return color
