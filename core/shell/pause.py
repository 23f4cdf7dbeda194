"""The menu over a paused run."""

from collections.abc import Callable

from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.controls.labels import describe
from prismcade.core.shell.events import Event
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.rebind import ControlsScene, action_label
from prismcade.core.shell.widgets import Button, Menu
from prismcade.core.sim.model.definitions import VIEW
from prismcade.core.sim.run import Run

_TOP, _LEFT, _RIGHT, _WIDTH = 204, 250, 620, 410


class PauseScene(Scene):
    overlay = True

    def __init__(
        self, app: App, run: Run, restart: Callable[[], object], leave: Callable[[], object]
    ) -> None:
        super().__init__(app)
        self._run = run
        rows = [Button("Resume", app.pop), Button("Restart", restart)]
        if settings := app.settings_scene:
            rows.append(Button("Settings", lambda: app.push(settings())))
        rows.append(Button("Controls", lambda: app.push(ControlsScene(app, run.mode))))
        rows.append(Button("Quit", leave))
        self.menu = Menu(app, rows, _LEFT, _TOP, 330, 56 * len(rows), 56)

    def handle(self, event: Event) -> None:
        if event.command in ("back", "pause"):
            self.app.audio.play("menu_back")
            self.app.pop()
        else:
            self.menu.handle(event)

    def draw(self, pen: Painter) -> None:
        run = self._run
        pen.dim(0.76)
        pen.title("Paused", VIEW[0] / 2, 104, 60)
        about = filter(None, (run.mode.game, run.mode.name, f"Seed {run.options.seed}"))
        pen.text("  ·  ".join(about), VIEW[0] / 2, 162, 19, theme.MUTED, "center", 1000)
        self.menu.draw(pen)
        self._controls(pen)
        self._gear(pen)

    def _controls(self, pen: Painter) -> None:
        devices = self.app.devices
        lines = [
            (action_label(name, action), describe(action.bind, devices.label, devices.pad))
            for name, action in self.app.settings.actions(self._run.mode).items()
        ][:6]
        lines.append(("Pause", devices.label("pad:start" if devices.pad else "escape")))
        lines += [("Full screen", "F11"), ("Frame times", "F3")]
        pen.panel(_RIGHT, _TOP + 3, _WIDTH, self.menu.height - 6)
        step = min(38, (self.menu.height - 30) / len(lines))
        for number, (label, control) in enumerate(lines):
            y = _TOP + 15 + (number + 0.5) * step
            pen.text(label, _RIGHT + 24, y, 19, theme.MUTED, width=200)
            pen.text(control, _RIGHT + _WIDTH - 24, y, 19, theme.TEXT, "right", 150)

    def _gear(self, pen: Painter) -> None:
        held = self._run.player.gear if self._run.player else ()
        held = [it for it in held if it.content.sprite != "none"][:14]
        step, top = min(104, 1200 / max(1, len(held))), _TOP + self.menu.height + 34
        for number, gear in enumerate(held):
            x = VIEW[0] / 2 + (number - (len(held) - 1) / 2) * step
            pen.panel(x - step / 2 + 4, top, step - 8, 116)
            pen.picture(gear.content, x, top + 34, 42)
            pen.paragraph(
                gear.content.name,
                x - step / 2 + 7,
                top + 62,
                step - 14,
                13,
                align="center",
                lines=2,
            )
            pen.text(f"Rank {gear.rank}", x, top + 104, 12, theme.GOLD, "center")
