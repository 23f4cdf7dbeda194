"""The author's keys and messages, over a game that is being played."""

from collections.abc import Callable

import attrs

from prismcade.core.modding.library import Library, Selection
from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.events import Event
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.paint.painter import LEADING
from prismcade.core.shell.paint.text import wrap
from prismcade.core.shell.play import PlayScene
from prismcade.core.sim.columns import STEP
from prismcade.core.sim.definitions import VIEW
from prismcade.core.sim.faults import Fault, UserError
from prismcade.core.sim.swap import obstacle, swap
from prismcade.core.tools.dev.hitboxes import draw_hitboxes
from prismcade.core.tools.dev.reloader import BrokenSave, Reloader, respawn, same_again
from prismcade.core.tools.dev.watcher import Watcher

_MOST_ERRORS = 3
_PANEL, _TEXT = 760, 16


class Bench(Scene):
    """A gadget of the app. `tell` prints what is shown, for the terminal to keep."""

    def __init__(
        self,
        app: App,
        scene: PlayScene,
        selection: Selection,
        library: Library,
        tell: Callable[[object], None],
    ) -> None:
        super().__init__(app)
        self.hitboxes = False
        self.errors: list[Fault] = []
        """Those of the last save, if it was broken."""
        self._scene, self._tell = scene, tell
        # The author is in an editor half of the time, and wants to see the game from there.
        scene.pauses_on_blur = False
        self._reloader = Reloader(selection, library)
        self._watcher = Watcher(*self._reloader.places())
        self._beside = False
        """Whether the author has called the `--spawn` content over, and so wants it there."""
        self._told: set[Fault] = set(library.faults)
        self._keys: dict[str, tuple[str, Callable[[], None]]] = {
            "f5": ("Pause", self._pause),
            "f6": ("Step", self._step),
            "f7": ("Respawn", self._respawn),
            "f8": ("Hitboxes", self._toggle_hitboxes),
            "f9": ("Restart", self._restart),
        }

    def close(self) -> None:
        self._watcher.close()

    def handle(self, event: Event) -> None:
        if event.type == "press" and event.control in self._keys and self.app.scenes:
            self._keys[event.control][1]()

    def _pause(self) -> None:
        self._scene.session.paused = not self._scene.session.paused

    def _step(self) -> None:
        session = self._scene.session
        session.paused = True
        session.step()
        session.stage.advance(STEP)

    def _toggle_hitboxes(self) -> None:
        self.hitboxes = not self.hitboxes

    def _respawn(self) -> None:
        run = self._scene.session.run
        if not (run.options.spawn or run.options.give):
            self.app.toast("Start with --spawn ID, and this key brings it back.")
        elif run.over:
            self._restart()
        elif run.player:
            self._beside = True
            try:
                respawn(run)
            except UserError as error:
                self.app.toast(str(error), theme.BAD)

    def _restart(self) -> None:
        scene = self._scene
        scene.start(same_again(scene.session.run, scene.blueprint))
        if self._beside and not scene.session.run.over:
            self._respawn()
        self.app.audio.music(scene.session.run.mode.music)

    def update(self, dt: float) -> None:
        if self._watcher.saved() and self.app.scenes:
            self.reload()
        if self._watcher.problem:
            self.app.toast(self._watcher.problem, theme.BAD)
        for fault in self._scene.session.run.guard.faults:
            if fault not in self._told:
                self._told.add(fault)
                self._tell(f"Switched off: {fault}")

    def reload(self) -> None:
        """Take in whatever is on disk now."""
        scene, run, before = self._scene, self._scene.session.run, self._reloader.good
        try:
            edition = self._reloader.load(run)
        except BrokenSave as broken:
            self.errors = broken.faults
            self._tell(f"{broken}\nThe last good version is still running.")
            return
        self._reloader.good, self.errors = edition, []
        self._told.clear()
        self.app.toasts.messages.clear()
        blueprint = edition.library.blueprint
        edited = sorted(path for path, _ in edition.python.items() ^ before.python.items())
        why = f"{edited[0].name} has changed" if edited else obstacle(run, blueprint)
        if not why and not run.over:
            lost = bool(run.guard.off)
            swap(
                run, blueprint, [it for it in edition.lua if edition.lua[it] != before.lua.get(it)]
            )
            if lost:
                self._respawn()
        scene.refresh(blueprint)
        if why or run.over:
            self._restart()
        self.app.audio.music(scene.session.run.mode.music)
        message = f"Restarted, as {why or 'the run was over'}." if why or run.over else "Reloaded."
        self.app.toast(message, theme.GOOD)
        for line in (message, *(f"Warning: {it}" for it in edition.library.warnings)):
            self._tell(line)
        if (places := self._reloader.places()) != self._watcher.places:
            old, self._watcher = self._watcher, Watcher(*places)
            old.close()

    def draw(self, pen: Painter) -> None:
        session = self._scene.session
        if self.hitboxes and self.app.scenes[-1] is self._scene and not session.prompt:
            world = Painter(pen.surface, self.app.sprites, session.stage.corner)
            draw_hitboxes(world, session.run, session.between)
        keys = "   ".join(f"{key.upper()} {label}" for key, (label, _) in self._keys.items())
        state = f"Paused at tick {session.run.tick}" if session.paused else "Watching for saves"
        line = f"{state}   |   {keys}   |   Seed {session.run.options.seed}"
        width = pen.measure(line, 14) + 24
        pen.rect((VIEW[0] - width) / 2, VIEW[1] - 24, width, 24, f"{theme.BACKGROUND}d0")
        color = theme.GOLD if session.paused else theme.MUTED
        pen.text(line, VIEW[0] / 2, VIEW[1] - 12, 14, color, "center")
        if self.errors:
            self._draw_faults(pen, "The last good version is still running", self.errors)
        elif faults := session.run.guard.faults:
            self._draw_faults(pen, "Switched off until the next save", faults)

    def _draw_faults(self, pen: Painter, title: str, faults: list[Fault]) -> None:
        """They stay up, since the author is looking at an editor when they come."""
        lines: list[str] = []
        for fault in faults[:_MOST_ERRORS]:
            short = attrs.evolve(
                fault, file="/".join(fault.file.replace("\\", "/").split("/")[-2:])
            )
            lines += wrap(str(short), _TEXT, _PANEL - 32)[:4]
        if len(faults) > _MOST_ERRORS:
            lines.append(f"{len(faults) - _MOST_ERRORS} more are in the terminal.")
        height = 52 + len(lines) * _TEXT * LEADING
        top = VIEW[1] - 96 - height
        pen.panel(16, top, _PANEL, height, theme.BAD)
        pen.text(title, 32, top + 22, 18, theme.BAD)
        for place, line in enumerate(lines):
            pen.text(line, 32, top + 50 + place * _TEXT * LEADING, _TEXT)
