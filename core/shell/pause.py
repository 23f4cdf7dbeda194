"""The menu over a paused run."""

from collections.abc import Callable

from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.controls.labels import describe
from prismcade.core.shell.controls.party import Party
from prismcade.core.shell.controls.person import Person
from prismcade.core.shell.events import Event
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.rebind import ALWAYS_PAUSE, ControlsScene, action_label, pause_action
from prismcade.core.shell.stage.view import NARROW
from prismcade.core.shell.summary import SummaryView, page_keys, summarize
from prismcade.core.shell.widgets import Button, Menu
from prismcade.core.sim.model.definitions import VIEW
from prismcade.core.sim.model.summary import Entry, Sections
from prismcade.core.sim.run import Run

_TOP, _LEFT, _MENU_WIDTH = 150, 60, 260
_SUMMARY = 340, _TOP + 3, 880, 520
#: In a tall view, the summary lies under the menu.
_UPRIGHT_SUMMARY = 320, 385, 640, 390
_STEERING = "up", "down", "left", "right", "accept"


def pauses(app: App, run: Run, event: Event, in_menu: bool) -> bool:
    """Whether an event is a press of Pause. In a menu, what steers it cannot be."""
    controls = *pause_action(app.settings, run.mode).bind, *ALWAYS_PAUSE
    steers = in_menu and (event.command in _STEERING or event.click)
    return event.type == "press" and event.control in controls and not steers


def confirm_restart(app: App, restart: Callable[[], object]) -> None:
    from prismcade.core.shell.launcher.dialogs import MessageScene

    words = ["This run ends here, and a new one begins."]
    app.push(MessageScene(app, "Restart?", words, ("Restart", restart)))


class PauseScene(Scene):
    overlay = True

    def __init__(
        self,
        app: App,
        run: Run,
        party: Party,
        restart: Callable[[], object],
        seat: Callable[[], object],
        leave: Callable[[], object],
    ) -> None:
        """`seat` shows who is playing."""
        super().__init__(app)
        self._run, self._party = run, party
        rows = [Button("Resume", app.pop), Button("Restart", lambda: confirm_restart(app, restart))]
        if settings := app.settings_scene:
            rows.append(Button("Settings", lambda: app.push(settings())))
        rows.append(Button("Controls", lambda: app.push(ControlsScene(app, run.mode))))
        if run.mode.players > 1:
            rows.append(Button("Players", seat))
        rows.append(Button("Quit", leave))
        self.menu = Menu(app, rows, _LEFT, _TOP, _MENU_WIDTH, 56 * len(rows), 56)

    def enter(self) -> None:
        run = self._run
        self.sheets: list[Sections] = [summarize(run, it, final=False) for it in run.world.party]
        """The sections of each seat."""
        self.sheets += [{} for _ in self._party.people[len(self.sheets) :]]
        for sheet, person in zip(self.sheets, self._party.people, strict=True):
            if person.device not in ("bot", "vacant"):
                sheet["Controls"] = [*sheet.get("Controls", ()), *self._controls(person)]
        self.summary = SummaryView(run, self.sheets, _SUMMARY, 3)

    def _controls(self, person: Person) -> list[Entry]:
        mode, label = self._run.mode, self.app.devices.label
        lines = [
            (action_label(name, it), person.describe(name)) for name, it in mode.actions.items()
        ]
        free = (it for it in pause_action(self.app.settings, mode).bind if not self._party.uses(it))
        lines.append(("Pause", describe([*free, *ALWAYS_PAUSE], label, person.on_pad)))
        return [Entry(*it) for it in (*lines, ("Full screen", "F11"), ("Frame times", "F3"))]

    def handle(self, event: Event) -> None:
        if event.command == "back" or pauses(self.app, self._run, event, in_menu=True):
            self.app.audio.play("menu_back")
            self.app.pop()
        elif self.summary.handle(event):
            self.app.audio.play("menu_move")
        else:
            self.menu.handle(event)

    def least_width(self) -> float:
        return NARROW if self.app.upright else VIEW[0]

    def draw(self, pen: Painter) -> None:
        run, upright, room = self._run, self.app.upright, pen.view[0] - 40
        top = -110 * upright
        self.menu.x, self.menu.y = (VIEW[0] - _MENU_WIDTH) / 2 if upright else _LEFT, _TOP + top
        self.summary.move(*((_UPRIGHT_SUMMARY, 2) if upright else (_SUMMARY, 3)))
        pen.dim(0.76)
        pen.title("Paused", VIEW[0] / 2, top + 66, 56)
        about = filter(None, (run.mode.game, run.mode.name, f"Seed {run.options.seed}"))
        pen.text("  ·  ".join(about), VIEW[0] / 2, top + 120, 19, theme.MUTED, "center", room)
        self.menu.draw(pen)
        self.summary.draw(pen, page_keys(self.app.devices))
        lost = [
            at for at, it in enumerate(self._party.seats, 1) if it in self.app.devices.unplugged
        ]
        if lost:
            text = f"Player {lost[0]}'s pad is unplugged. Plug it back, or take another in Players."
            pen.text(text, VIEW[0] / 2, 794 if upright else 696, 19, theme.GOLD, "center", room)
