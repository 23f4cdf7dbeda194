"""The author's keys and messages, over a game that is being played."""

from collections.abc import Callable

from prismcade.core import language
from prismcade.core.errors import Fault, UserError, in_full
from prismcade.core.modding.library import Library, Selection
from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.events import Event
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.play import PlayScene
from prismcade.core.sim.hot_reload import hot_reload, obstacle
from prismcade.core.sim.model.clock import STEP
from prismcade.core.sim.model.definitions import VIEW
from prismcade.core.sim.run import Run
from prismcade.core.tools.check.labels import Asked, unknown_labels, unmatched
from prismcade.core.tools.dev import console_view
from prismcade.core.tools.dev.console import Console
from prismcade.core.tools.dev.hitboxes import draw_hitboxes
from prismcade.core.tools.dev.panel import draw_faults
from prismcade.core.tools.dev.reloader import BrokenSave, Reloader, Spawns, respawn, same_again
from prismcade.core.tools.dev.transcript import Transcript
from prismcade.core.tools.dev.watcher import Watcher


class Bench(Scene):
    """A gadget of the app. `tell` prints its messages, and `say` the run's log and the console.

    It places `spawn` itself, in view, so the scene's options leave that out.
    """

    def __init__(
        self,
        app: App,
        scene: PlayScene,
        selection: Selection,
        library: Library,
        tell: Callable[[object], None],
        spawn: Spawns,
        say: Callable[[str], object] = lambda text: None,
    ) -> None:
        super().__init__(app)
        self.hitboxes = False
        self.errors: list[Fault] = []
        """Those of the last save, if it was broken."""
        self.warnings: list[Fault] = []
        """Of labels that have matched nothing since the last save."""
        self._scene, self._tell, self._spawn = scene, tell, spawn
        # The author is in an editor half of the time, and wants to see the game from there.
        scene.pauses_on_blur = False
        # Faults have a panel here, which stays up.
        scene.toasts_faults = False
        app.toasts.messages.clear()
        self._reloader = Reloader(selection, library)
        self._watcher = Watcher(*self._reloader.places())
        self._staged: Run | None = None
        self._asked: set[Asked] = set()
        self._labels_seen = 0
        self._told: set[Fault] = set(library.faults)
        self.transcript = Transcript(say, lambda: app.time)
        self.console = Console(app, scene, self.transcript)
        self._keys: dict[str, tuple[str, Callable[[], None]]] = {
            "f1": ("Console", self.console.toggle),
            "f5": ("Pause", self._pause),
            "f6": ("Step", self._step),
            "f7": ("Respawn", self._respawn),
            "f8": ("Hitboxes", self._toggle_hitboxes),
            "f9": ("Restart", self._restart),
        }
        self._stage()

    def close(self) -> None:
        self._watcher.close()
        self.transcript.follow(self._scene.session.run)

    def handle(self, event: Event) -> None:
        if event.type == "press" and event.control in self._keys and self.app.scenes:
            self._keys[event.control][1]()

    def _pause(self) -> None:
        self._scene.session.paused = self.console.open or not self._scene.session.paused

    def _step(self) -> None:
        if self.console.open:
            self.console.commands.execute("step")
            return
        session = self._scene.session
        session.paused = True
        session.step()
        session.stage.advance(STEP)

    def _toggle_hitboxes(self) -> None:
        self.hitboxes = self.console.hitboxes = not self.hitboxes

    def _respawn(self) -> None:
        run = self._scene.session.run
        if not (self._spawn or run.options.give):
            self.app.toast("Start with --spawn ID, and this key brings it back.")
        elif run.over:
            self._restart()
        elif run.player:
            try:
                respawn(run, self._spawn)
            except UserError as error:
                self.app.toast(str(error), theme.BAD)

    def _stage(self) -> None:
        """Bring the `--spawn` content into view, as soon as a run has a player."""
        run = self._scene.session.run
        if run is not self._staged and run.player and not run.over:
            self._staged, self._labels_seen = run, 0
            if self._spawn:
                self._respawn()

    def _restart(self) -> None:
        scene, typing = self._scene, self.console.open
        scene.start(same_again(scene.session.run, scene.blueprint))
        self._stage()
        if typing:
            self.console.toggle()
        self.app.audio.follow(scene.session.run)

    def update(self, dt: float) -> None:
        if self._watcher.saved() and self.app.scenes:
            self.reload()
        if self._watcher.problem:
            self.app.toast(self._watcher.problem, theme.BAD)
        self._stage()
        run = self._scene.session.run
        self.transcript.follow(run)
        self.console.commands.take_faults()
        for fault in run.guard.faults:
            if fault not in self._told:
                self._told.add(fault)
                self._tell(f"Switched off: {in_full(fault)}")
                self.app.toasts.messages.clear()  # "Reloaded." is no longer the news.
        if self._labels_seen != len(run.prefabs.masks):
            self._labels_seen = len(run.prefabs.masks)
            fresh = [it for it in unmatched(run) if it not in self._asked]
            self._asked.update(fresh)
            for warning in unknown_labels(self._reloader.good.library, fresh) if fresh else ():
                self.warnings.append(warning)
                self._tell(f"Warning: {warning}")

    def reload(self) -> None:
        """Take in whatever is on disk now."""
        scene, run, before = self._scene, self._scene.session.run, self._reloader.good
        try:
            edition = self._reloader.load(run, self._spawn)
        except BrokenSave as broken:
            self.errors = broken.faults
            self._tell(f"{broken}\nThe last good version is still running.")
            return
        self._reloader.good, self.errors = edition, []
        self._told.clear()
        self.warnings, self._asked, self._labels_seen = [], set(), 0
        self.app.toasts.messages.clear()
        language.consult(edition.library.catalog)
        blueprint = edition.library.blueprint
        edited = sorted(path for path, _ in edition.python.items() ^ before.python.items())
        why = f"{edited[0].name} has changed" if edited else obstacle(run, blueprint)
        if not why and not run.over:
            lost = bool(run.guard.off)
            hot_reload(
                run, blueprint, [it for it in edition.lua if edition.lua[it] != before.lua.get(it)]
            )
            if lost:
                self._respawn()
        scene.refresh(blueprint)
        if why or run.over:
            self._restart()
        self.app.audio.follow(scene.session.run)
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
            world = session.stage.world_pen(pen)
            draw_hitboxes(world, session.run, session.between)
        if not self.console.open:
            console_view.draw_feed(pen, self.transcript.entries, self.app.time)
        keys = "   ".join(f"{key.upper()} {label}" for key, (label, _) in self._keys.items())
        state = f"Paused at tick {session.run.tick}" if session.paused else "Watching for saves"
        line = f"{state}   |   {keys}   |   Seed {session.run.options.seed}"
        line += "   |   Marked: console used" if session.marks else ""
        width = pen.measure(line, 14) + 24
        pen.rect((VIEW[0] - width) / 2, VIEW[1] - 24, width, 24, f"{theme.BACKGROUND}d0")
        color = theme.GOLD if session.paused else theme.MUTED
        pen.text(line, VIEW[0] / 2, VIEW[1] - 12, 14, color, "center")
        bottom = self.console.top - 12 if self.console.open else 0
        if self.errors:
            draw_faults(pen, "The last good version is still running", self.errors, bottom=bottom)
        elif faults := session.run.guard.faults:
            draw_faults(pen, "Switched off until the next save", faults, bottom=bottom)
        elif self.warnings:
            draw_faults(pen, "Warning", self.warnings, theme.GOLD, bottom)
