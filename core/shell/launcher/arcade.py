"""What the launcher's screens work on: the saves, and content that the mods screen may change."""

from collections.abc import Callable
from pathlib import Path

from prismcade.core import language
from prismcade.core.errors import Fault, UserError, short_file
from prismcade.core.modding.library import Library, Selection, load_library, open_mods
from prismcade.core.modding.packs.manager import Mods, Outcome, Overview
from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.events import Event
from prismcade.core.shell.launcher.dialogs import MessageScene
from prismcade.core.shell.launcher.games import title_of
from prismcade.core.shell.launcher.viewer import ViewerScene
from prismcade.core.shell.play import PlayScene, fresh_seed
from prismcade.core.sim.model.blueprint import Options
from prismcade.core.sim.model.definitions import Mode
from prismcade.core.sim.model.progress import Entry, Progress
from prismcade.core.storage.playback import Playback
from prismcade.core.storage.progress import as_daily, gather, locks
from prismcade.core.storage.recorder import Recorder
from prismcade.core.storage.replay import SUFFIX
from prismcade.core.storage.saves import Saves
from prismcade.core.storage.syncing import lacking


class Arcade:
    def __init__(
        self, app: App, saves: Saves, library: Library, selection: Selection | None = None
    ) -> None:
        """`selection` is what the library was loaded with."""
        self._selection = selection or Selection()
        self.app, self.saves = app, saves
        self._library: Library | None = library
        self._overview: Overview | None = None
        self._plays: list[PlayScene] = []
        self._faults: list[Fault] = []
        app.content = library.blueprint.content
        app.gadgets.append(_DropTarget(self))

    @property
    def library(self) -> Library:
        """Loaded again only when it is next wanted, however many things were changed."""
        if self._library is None:
            self._library = load_library(self._selection)
            self.app.content = self._library.blueprint.content
            self.app.sprites.clear()
            language.consult(self._library.catalog)
        return self._library

    def mods(self) -> Mods:
        return open_mods(self._selection.plugins)

    @property
    def plugins(self) -> tuple[Path, ...]:
        """Those that the launcher was started with."""
        return self._selection.plugins

    @property
    def overview(self) -> Overview:
        if self._overview is None:
            self._overview = self.mods().overview()
        return self._overview

    @property
    def faults(self) -> list[Fault]:
        """What has failed in play since the launcher opened, once each."""
        while self._plays and self._plays[0] not in self.app.scenes:
            play = self._plays.pop(0)
            self._faults += [it for it in play.faults if it not in play.blueprint.faults]
        return list(dict.fromkeys(self._faults))

    def name(self, id: str) -> str:
        """What players call some content. What is no longer there goes by its id."""
        catalog = self.library.catalog
        content = catalog.all.get(catalog.renamed.get(id, id))
        if isinstance(content, Mode):
            return f"{title_of(content).partition(':')[0]} · {content.name}"
        return content.name if content else id

    def progress(self) -> dict[str, Progress]:
        """That of each game, as it is now."""
        return gather(
            self.library.blueprint, self.saves.saved, lambda it: self.app.toast(str(it), theme.BAD)
        )

    def edit(self, entry: Entry) -> None:
        """Carry out a row of a page of progress."""
        if entry.edit:
            self.saves.saved.edit(entry.owner, entry.edit, self.library.blueprint.renamed)

    def play(self, mode: Mode, daily: str = "") -> None:
        """`daily` is the date of a daily run."""
        library, settings = self.library, self.saves.settings
        options = Options(mode=mode.id, seed=fresh_seed(), difficulty=settings.difficulty)
        try:
            if not daily and (key := locks(library.blueprint, self.saves.saved).get(mode.id)):
                raise UserError(f"The achievement {key.name} opens it. {key.description}")
            self.app.push(self._scene(library, as_daily(options, daily) if daily else options))
        except UserError as error:
            self.refuse("It cannot be played", error)

    def _scene(
        self, library: Library, options: Options, under_way: Recorder | None = None
    ) -> PlayScene:
        scene = PlayScene(
            self.app,
            library.blueprint,
            options,
            record=lambda run: self.saves.record(run, library),
            saved=self.saves.saved,
            under_way=under_way,
        )
        self._plays.append(scene)
        return scene

    def resume(self, path: Path) -> None:
        from prismcade.core.shell.resume import ResumeScene
        from prismcade.core.storage.resuming import Resumption, open_to_resume

        def refuse(error: UserError) -> None:
            title, *reasons = str(error).split("\n")
            words = (title.rstrip("."), reasons[:-1][:3] + reasons[-1:]) if reasons else None
            self.app.push(MessageScene(self.app, *words or ("It cannot be continued", [title])))

        def play(recorder: Recorder) -> PlayScene:
            return self._scene(library, recorder.run.options, recorder)

        try:
            playback = open_to_resume(path)
            library = load_library(playback.narrow(self._selection))
            resumption = Resumption(playback, library, self.saves.saved, self.saves.record)
        except UserError as error:
            refuse(error)
        else:
            self.app.push(ResumeScene(self.app, resumption, play, refuse))

    def watch(self, path: Path, anyway: bool = False) -> None:
        """Show a replay, or first offer to get its packs."""
        try:
            playback = Playback(path)
        except UserError as error:
            self.refuse("It cannot be shown", error)
            return
        library = load_library(playback.narrow(self._selection))
        if anyway or not lacking(playback.replay, library):
            self.app.push(ViewerScene(self.app, playback, library))
        else:
            self._offer_import(path, lambda: self.watch(path, anyway=True))

    def _offer_import(self, path: Path, watch: Callable[[], object] | None = None) -> None:
        from prismcade.core.shell.launcher.importing import offer_import

        offer_import(self, path, watch)

    def open(self, path: Path) -> None:
        """Take a file that was dropped on the window: a replay, a profile, or else a mod pack."""
        from prismcade.core.modding.profiles.bundle import is_profile

        if path.suffix.lower() == SUFFIX:
            self.watch(path)
        elif is_profile(path):
            self._offer_import(path)
        else:
            self.change(lambda mods: mods.install(path), "It was not installed", tell=True)

    def switch(self, id: str, on: bool) -> None:
        """Switch a pack, a plugin or a piece of content on or off."""
        failure = f"It cannot be switched {'on' if on else 'off'}"
        self.change(lambda mods: mods.enable(id) if on else mods.disable(id), failure)

    def change(
        self, edit: Callable[[Mods], Outcome], failure: str = "That failed", tell: bool = False
    ) -> None:
        """Change the packs. The first sentence of the outcome shows only if `tell` is set."""
        try:
            outcome = edit(self.mods())
        except UserError as error:
            self.refuse(failure, error)
            return
        self._library = self._overview = None
        self._faults.clear()
        for sentence in outcome.done[0 if tell else 1 :]:
            self.app.toast(sentence, theme.GOOD)
        for scene in self.app.scenes[-1:]:
            scene.enter()

    def refuse(self, title: str, error: UserError) -> None:
        faults: tuple[Fault, ...] = getattr(error, "faults", ())
        self.app.push(MessageScene(self.app, title, [*map(plainly, faults)] or [str(error)]))


class _DropTarget(Scene):
    """Takes dropped files, whichever of the launcher's screens is showing."""

    def __init__(self, arcade: Arcade) -> None:
        super().__init__(arcade.app)
        self._arcade = arcade

    def handle(self, event: Event) -> None:
        if event.type != "drop":
            return
        if any(isinstance(scene, PlayScene) for scene in self.app.scenes):
            self.app.toast("Leave the game first, and then drop the file again.", theme.GOLD)
        else:
            self._arcade.open(Path(event.text))


def plainly(fault: Fault) -> str:
    """A fault with its message first, and no more of the path than tells one file from another."""
    file = short_file(fault)
    place = f"{file}, line {fault.line}" if fault.line else file
    return f"{fault.message} ({place})" if place else fault.message
