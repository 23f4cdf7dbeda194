"""The kinds of row that only the mods screens need."""

import functools
from collections.abc import Callable
from pathlib import Path

from prismcade.core.content.source import SettingValue
from prismcade.core.modding.packs.manifest import Setting
from prismcade.core.shell import theme
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.widgets import Choice, Row, Slider, Toggle
from prismcade.core.sim.model.definitions import Body


@functools.lru_cache(256)
def icon_body(id: str, path: Path | None) -> Body:
    """A pack's icon as a picture of content, so that it is decoded with the same care."""
    if path is None:
        return Body(sprite="hexagon", color=theme.LINE)
    return Body(id=id, sprite=str(path), color=theme.ACCENT, glow=0)


class Folder(Toggle):
    """A switch with a page behind it. Left, right or a click on the switch flips it."""

    def __init__(
        self,
        label: str,
        on: bool,
        switch: Callable[[bool], object],
        open: Callable[[], object],
        note: tuple[str, str],
    ) -> None:
        """`note` is a few words and their colour."""
        super().__init__(label, lambda: on, switch)
        self._open, self.note = open, note

    def press(self) -> None:
        self._open()

    def nudge(self, step: int) -> bool:
        if self.get() != (step > 0):
            self.set(step > 0)
        return True

    def point(self, share: float, dragging: bool) -> None:
        if not dragging:
            self.set(not self.get()) if share > 0.55 else self._open()

    def control_width(self, pen: Painter, room: float) -> float:
        return 220

    def draw(self, pen: Painter, x: float, y: float, width: float, lit: bool) -> None:
        super().draw(pen, x, y, width, lit)
        switch = 76 + max(pen.measure(it, 17) for it in ("On", "Off"))
        color, room = self.note[1] or theme.MUTED, self.control_width(pen, width) - switch
        pen.text(self.note[0], x + width - switch, y, 16, color, "right", room)


class Stepper(Choice):
    """A number with no bound on one side or both."""

    def __init__(
        self, label: str, setting: Setting, get: Callable[[], float], set: Callable[[float], object]
    ) -> None:
        super().__init__(label, (), get, set, show="{:g}".format)
        self._setting = setting

    def nudge(self, step: int) -> bool:
        setting = self._setting
        value = round(self.get() + step * step_of(setting), 9)
        value = value if setting.min is None else max(value, setting.min)
        self.set(value if setting.max is None else min(value, setting.max))
        return True


def step_of(setting: Setting) -> float:
    if setting.step:
        return setting.step
    span = 10 if setting.min is None or setting.max is None else setting.max - setting.min
    whole = setting.whole or (isinstance(setting.default, int) and span > 2)
    return 1 if whole or span > 20 else 0.1 if span > 1 else span / 20 or 1


def setting_row(
    label: str,
    setting: Setting,
    get: Callable[[], SettingValue],
    put: Callable[[SettingValue], object],
) -> Row | None:
    """The row for a pack's setting; None for free text, which needs a screen of its own."""
    if setting.choices:
        return Choice(label, setting.choices, get, put)
    if isinstance(setting.default, bool):
        return Toggle(label, lambda: bool(get()), put)
    if not setting.numeric:
        return None
    if setting.min is None or setting.max is None:
        return Stepper(label, setting, lambda: float(get()), put)
    bounds = setting.min, setting.max, step_of(setting)
    return Slider(label, lambda: float(get()), put, *bounds, "{:g}".format)
