"""The screen on which a mode's controls are changed."""

from functools import partial

import attrs

from prismcade.core.content.controls import PAD_STICKS
from prismcade.core.language.english import worded
from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.controls.halves import HALVES, half_actions, stored_as
from prismcade.core.shell.controls.labels import either, on_pad, spell
from prismcade.core.shell.events import Event
from prismcade.core.shell.launcher.page import BACK, draw_back
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.stage.backdrop import Floor
from prismcade.core.shell.widgets import Button, Heading, Menu, Row
from prismcade.core.sim.model.definitions import VIEW, Action, Backdrop, Mode
from prismcade.core.storage.settings import Settings

_MIDDLE = VIEW[0] / 2
#: These always pause, cancel or switch to full screen, so that no binding can trap the player.
_RESERVED = ("escape", "pad:start", "pad:guide", "f11")
ALWAYS_PAUSE = "escape", "pad:start", "pause"
_PAUSE = "@pause"
#: Someone with only a mouse cannot press Esc, so the question also goes away by itself.
_PATIENCE = 6.0
_DIRECTIONS = ("up", "left", "down", "right")


def action_label(name: str, action: Action) -> str:
    return action.label or worded(name)


def pause_action(settings: Settings, mode: Mode) -> Action:
    """What pauses, besides `ALWAYS_PAUSE`. A control that the game uses does not."""
    bind = settings.chosen(mode).get(_PAUSE, ("p", "mouse:right", "mouse:middle"))
    return Action(type="button", label="Pause", bind=tuple(bind))


@attrs.define
class _Question:
    """The controls that are being asked for, one after another."""

    name: str
    action: Action
    pad: bool
    shared: bool
    parts: tuple[str, ...]
    answers: list[str] = attrs.field(factory=list)
    seconds: float = _PATIENCE


def _on_half(label: str, half: str) -> str:
    return f"{label} (left)" if half == "left" else f"{label} (right)"


def _parts(action: Action) -> tuple[str, ...]:
    sizes = [len(binding.split()) for binding in action.bind]
    match action.type:
        case "stick" if 2 in sizes and 4 not in sizes:
            return "left", "right"
        case "stick" | "pointer":
            return _DIRECTIONS
        case "dial":
            return "back", "forward"
        case "number":
            return tuple(str(number + 1) for number in range(max(sizes, default=4)))
    return ("",)


class ControlsScene(Scene):
    def __init__(self, app: App, mode: Mode) -> None:
        super().__init__(app)
        self._mode = mode
        self._floor = Floor(Backdrop())
        self._question: _Question | None = None
        self.menu = Menu(app, self._rows(), _MIDDLE - 380, 150, 760, 506, 46)

    def _actions(self, shared: bool) -> dict[str, Action]:
        """What cannot have a control in common, by the names that it is stored under: one
        player's actions, or those of both halves of a `shared` keyboard."""
        settings, mode = self.app.settings, self._mode
        if not shared:
            return {**settings.actions(mode), _PAUSE: pause_action(settings, mode)}
        return {
            stored_as(name, half): attrs.evolve(it, label=_on_half(action_label(name, it), half))
            for half in HALVES
            for name, it in half_actions(settings, mode, half).items()
        }

    def _rows(self) -> list[Row]:
        rows: list[Row] = []
        sections = [("Keyboard and mouse", False, False), ("Gamepad", True, False)]
        sections += [("Two on one keyboard", False, True)] * (self._mode.players > 1)
        for heading, pad, shared in sections:
            rows.append(Heading(heading))
            for name, action in self._actions(shared).items():
                fixed = ALWAYS_PAUSE[:2] if name == _PAUSE else ()
                spelt = [
                    spell(it, self.app.devices.label)
                    for it in (*action.bind, *fixed)
                    if on_pad(it) == pad
                ]
                ask = partial(self._ask, name, pad, shared)
                rows.append(Button(action_label(name, action), ask, "  or  ".join(spelt) or "None"))
        return [
            *rows,
            Heading(""),
            Button("Reset to defaults", self._reset),
            Button("Back", self.app.pop),
        ]

    def _ask(self, name: str, pad: bool, shared: bool) -> None:
        action = self._actions(shared)[name]
        parts = _parts(self._mode.actions.get(name.rpartition("@")[0] if shared else name, action))
        self._question = _Question(name, action, pad, shared, parts)

    def _reset(self) -> None:
        self.app.settings.reset_controls(self._mode)
        self._changed()

    def _changed(self) -> None:
        self._question = None
        self.app.save_settings()
        self.menu.rows = self._rows()

    def handle(self, event: Event) -> None:
        if self._question:
            self._answer(self._question, event)
        elif event.command == "back" or (event.click and event.inside(*BACK)):
            self.app.audio.play("menu_back")
            self.app.pop()
        elif not self.menu.page(event):
            self.menu.handle(event)

    def _answer(self, question: _Question, event: Event) -> None:
        control, type = event.control, question.action.type
        if event.type not in ("press", "wheel"):
            return
        if control in _RESERVED:
            self._question = None
        elif on_pad(control) != question.pad or control in question.answers:
            return
        elif control in PAD_STICKS:
            if type in ("stick", "pointer"):
                self._bind(question, control)
        elif control == "wheel":
            if type == "dial":
                self._bind(question, control)
        elif type == "pointer" and control.startswith("mouse:"):
            self._bind(question, "mouse")
        else:
            question.answers.append(control)
            question.seconds = _PATIENCE
            if len(question.answers) == len(question.parts):
                self._bind(question, " ".join(question.answers))

    def _bind(self, question: _Question, binding: str) -> None:
        """The new binding comes first. It replaces the first of its sort, and the rest stay."""
        settings, taken = self.app.settings, set(binding.split())
        for name, action in self._actions(question.shared).items():
            kept = [it for it in action.bind if taken.isdisjoint(it.split())]
            if name == question.name:
                replaced = next((it for it in action.bind if _sort(it) == _sort(binding)), None)
                kept = [it for it in kept if it != replaced or binding in action.bind]
                settings.rebind(self._mode, name, [binding, *kept])
            elif len(kept) < len(action.bind):
                settings.rebind(self._mode, name, kept)
                lost = either(
                    spell(it, self.app.devices.label) for it in action.bind if it not in kept
                )
                self.app.toast(f"{action_label(name, action)} is no longer on {lost}.", theme.GOLD)
        self.app.audio.play("menu_select")
        self._changed()

    def update(self, dt: float) -> None:
        if self._question:
            self._question.seconds -= dt
            if self._question.seconds <= 0:
                self._question = None

    def draw(self, pen: Painter) -> None:
        self._floor.draw(pen, 0)
        draw_back(pen, self.app)
        pen.title("Controls", _MIDDLE, 70, 48)
        pen.text(self._mode.game or self._mode.name, _MIDDLE, 122, 20, theme.MUTED, "center", 900)
        self.menu.draw(pen)
        pen.text("Choose an action to change it.", _MIDDLE, 686, 17, theme.MUTED, "center")
        if self._question:
            self._draw_question(pen, self._question)

    def _draw_question(self, pen: Painter, question: _Question) -> None:
        part, type = question.parts[len(question.answers)], question.action.type
        call = "Press a button" if question.pad else "Press a key or mouse button"
        if question.pad and type in ("stick", "pointer"):
            call = "Push a stick, or press a button"
        elif not question.pad and type in ("dial", "pointer"):
            call = "Turn the wheel, or press a key" if type == "dial" else "Click, or press a key"
        pen.dim(0.7)
        pen.panel(_MIDDLE - 300, 240, 600, 230, theme.ACCENT, lit=True)
        pen.title(action_label(question.name, question.action), _MIDDLE, 292, 36, width=540)
        pen.text(
            f"{call} for “{part}”" if part else call, _MIDDLE, 350, 23, align="center", width=560
        )
        cancel = self.app.devices.label("pad:start" if self.app.devices.pad else "escape")
        pen.text(f"{cancel} or wait to cancel", _MIDDLE, 402, 17, theme.MUTED, "center")
        pen.bar(_MIDDLE - 150, 430, 300, 6, question.seconds / _PATIENCE, theme.ACCENT)


def _sort(binding: str) -> str:
    """Keys replace keys, and leave the mouse and the pad as they were."""
    if on_pad(binding):
        return "stick" if binding in PAD_STICKS else "pad"
    return "mouse" if binding.startswith(("mouse", "wheel")) else "keys"
