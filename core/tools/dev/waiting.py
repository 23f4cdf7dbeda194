"""What `play --dev` shows while the run cannot start, because what it needs did not load."""

from collections.abc import Callable
from pathlib import Path

from prismcade.core.errors import Fault, UserError, in_full
from prismcade.core.modding.library import Library, Selection, load_library
from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.events import Event
from prismcade.core.shell.paint import Painter
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.definitions import VIEW
from prismcade.core.sim.run import Run
from prismcade.core.tools.dev.panel import draw_faults
from prismcade.core.tools.dev.reloader import Reloader
from prismcade.core.tools.dev.watcher import Watcher


def in_the_way(selection: Selection, library: Library, options: Options) -> list[Fault]:
    """The faults of what the command line names, by an id or by its path."""
    ids = (options.mode, options.character, *(id for id, _ in (*options.spawn, *options.give)))
    names = {id.lower().partition(":")[0] for id in ids}
    given = [path.resolve() for path in (*selection.mods, *selection.plugins)]
    return [
        fault
        for fault in library.faults
        if fault.source in names
        or (fault.file and any(map(Path(fault.file).resolve().is_relative_to, given)))
    ]


class Waiting(Scene):
    """It leaves by itself once a save has mended things, and then `mended` is set."""

    def __init__(
        self,
        app: App,
        selection: Selection,
        library: Library,
        options: Options,
        tell: Callable[[object], None],
    ) -> None:
        super().__init__(app)
        self.mended: Library | None = None
        self.errors = in_the_way(selection, library, options)
        self._selection, self._options, self._tell = selection, options, tell
        trees, folders, named = Reloader(selection, library).places()
        broken = {Path(fault.file).parent for fault in self.errors if fault.file}
        self._watcher = Watcher(trees, folders | {it for it in broken if it.is_dir()}, named)
        tell("The game starts when a save mends that.")

    def leave(self) -> None:
        self._watcher.close()

    def handle(self, event: Event) -> None:
        if event.type == "press" and event.control == "escape":
            self.app.pop(self)

    def update(self, dt: float) -> None:
        if self._watcher.saved():
            self.reload()
        if self._watcher.problem:
            self.app.toast(self._watcher.problem, theme.BAD)

    def reload(self) -> None:
        self.errors = []
        try:
            library = load_library(self._selection)
            self.errors = in_the_way(self._selection, library, self._options)
            Run(library.blueprint, self._options)
        except UserError as error:
            self.errors = self.errors or [Fault("This run", "", 0, str(error))]
            self._tell("\n".join(map(in_full, self.errors)))
        else:
            self.mended = library
            self.app.pop(self)

    def draw(self, pen: Painter) -> None:
        pen.rect(0, 0, *VIEW, theme.BACKGROUND)
        pen.text("Waiting for a save", VIEW[0] / 2, 240, 40, theme.GOLD, "center")
        pen.text("Esc leaves", VIEW[0] / 2, 290, 18, theme.MUTED, "center")
        draw_faults(pen, "The game starts when this is mended", self.errors)
