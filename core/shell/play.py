"""The scene in which a game is played."""

import math
import secrets
from collections.abc import Callable, Mapping
from functools import partial

import attrs
import pygame

from prismcade.core.errors import Fault, UserError
from prismcade.core.exported import program
from prismcade.core.shell import theme
from prismcade.core.shell.app import App, Scene
from prismcade.core.shell.controls.party import Party
from prismcade.core.shell.events import Event
from prismcade.core.shell.meters import Meters
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.pause import PauseScene, pauses
from prismcade.core.shell.results import ResultsScene
from prismcade.core.shell.seating import Seating
from prismcade.core.shell.session import Record, Session
from prismcade.core.shell.sources import Source
from prismcade.core.sim.model.blueprint import Blueprint, Options
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.cast import characters
from prismcade.core.sim.model.definitions import VIEW, Content
from prismcade.core.sim.model.events import Effect
from prismcade.core.sim.model.inputs import CHOOSE
from prismcade.core.sim.start import find_mode
from prismcade.core.storage.recorder import Recorder
from prismcade.core.storage.saved import SavedFiles

#: How long the last moment stays in view before the results cover it.
_AFTERMATH = 1.1
#: How long a run that is continued stands still, for the player to get their bearings.
_COUNTDOWN = 1.8
#: The button under a start screen that leads to the mode's tutorial, and what else presses it.
_OFFER, _OFFER_KEYS = (VIEW[0] / 2 - 230, 412, 460, 60), ("t", "pad:y")


def fresh_seed() -> int:
    return secrets.randbelow(1_000_000)


class PlayScene(Scene):
    """Run after run of one mode, until the player leaves."""

    def __init__(
        self,
        app: App,
        blueprint: Blueprint,
        options: Options,
        source: Source | None = None,
        record: Record | None = None,
        again: Callable[[], Options] | None = None,
        saved: SavedFiles | None = None,
        under_way: Recorder | None = None,
    ) -> None:
        """With no `source` the person plays. `again` sets up each later run; by default it is
        the first with a new seed. With no `saved`, runs start with no saved data and keep none.
        The first run is that of `under_way`, if one is given."""
        super().__init__(app)
        self.blueprint = blueprint
        self.faults: list[Fault] = []
        """Those of the runs that have ended."""
        self.problems: list[str] = []
        """Why a recording could not be saved, or a run could not start."""
        self._source, self._record, self._saved = source, record, saved
        self._again = again or (
            lambda: attrs.evolve(options, seed=options.seed if options.daily else fresh_seed())
        )
        self.meters: Meters | None = None
        self.pauses_on_blur = True
        self.toasts_faults = True
        self._open = False
        self._learning = ""
        """The tutorial that the player has turned aside for."""
        self._seating = Seating(app, self._reseat, self._quit)
        app.audio.load(blueprint.content.values())
        self.start(options, under_way)

    def start(self, options: Options, under_way: Recorder | None = None) -> None:
        """Close the present run and begin another, from `blueprint` as it is now."""
        self._close(give_up=True)
        app = self.app
        if self._saved and not under_way:
            options = self._saved.start(self.blueprint, options)
        mode = find_mode(self.blueprint, options.mode)
        party = self._seating.party(mode, options.players)
        source = self._source or party
        session = Session(
            self.blueprint, options, source, app.settings, app.sprites, self._record, under_way
        )
        if self._saved and session.recorder:
            self._saved.follow(session.recorder)
        self._countdown = _COUNTDOWN if under_way and not session.prompt else 0
        self.session, self._open = session, True
        self._seat(party)
        session.run.listeners.append(self._hear)
        for effect in session.opening_effects:
            self._hear(effect)
        self.meters = self.meters and Meters(session, app.pacing)
        self._over_for, self._has_chosen = 0.0, False
        self._surface()

    def _seat(self, party: Party) -> None:
        session = self.session
        self.party, session.source = party, self._source or party
        session.stage.control = party.describe
        party.look_through(session.stage.to_world)

    def _reseat(self) -> None:
        run = self.session.run
        if len(self._seating.seats) == run.options.players:
            self._seat(self._seating.party(run.mode, run.options.players))
            self._surface()
        else:
            self.restart(same_character=False)

    def restart(self, same_character: bool = True) -> None:
        options = attrs.evolve(self._again(), players=len(self._seating.seats))
        if self._learning and self.session.run.outcome != "won":
            options = Options(mode=self._learning, seed=options.seed, players=options.players)
        elif self._learning:
            self._learning, same_character = "", False
        character = ",".join(it.content.id for it in self.session.run.world.party * same_character)
        options = attrs.evolve(options, character=character, retry=bool(character))
        if character:
            options = attrs.evolve(options, danger=self.session.run.danger)
        try:
            self.start(attrs.evolve(options, difficulty=self.app.settings.difficulty))
        except UserError as error:
            self._complain(error)
            self._quit()

    @property
    def _offer(self) -> str:
        """The tutorial that is on offer now."""
        prompt, recorder = self.session.prompt, self.session.recorder
        at_start = prompt and prompt.prompt.style == "start" and not self._source
        return recorder.tutorial if at_start and recorder else ""

    def _complain(self, error: UserError) -> None:
        self.problems.append(str(error))
        self.app.toast(str(error), theme.BAD)

    def refresh(self, blueprint: Blueprint) -> None:
        """Take in reloaded content: pictures and sounds at once, the rest from the next run."""
        self.blueprint = blueprint
        self.app.sprites.clear()
        self.app.audio.load(blueprint.content.values())
        self.session.stage.refresh()

    def playing(self) -> tuple[Mapping[str, Content], str]:
        return self.blueprint.content, self.session.run.mode.id

    def _surface(self) -> None:
        """Take off whatever covers this scene."""
        if self in self.app.scenes[:-1]:
            self.app.pop(self.app.scenes[self.app.scenes.index(self) + 1])

    def _hear(self, effect: Effect) -> None:
        if effect.type == "achieve" and "guest" not in self.session.marks:
            self.app.toast(f"Achievement: {effect.text}", theme.GOLD)
            self.app.audio.play("achievement")
        elif effect.type != "fault":
            self.app.audio.hear(self.session.run.world, effect)
        elif self.toasts_faults:
            self.app.toast(f"Switched off: {effect.text}", theme.BAD)

    def _close(self, give_up: bool = False) -> None:
        if not self._open:
            return
        self._open = False
        try:
            self.session.close()
        except UserError as error:
            self._complain(error)
        finally:
            if self._saved:
                if give_up and self.session.recorder:
                    self._saved.kept.discard(self.session.recorder.id)
                self._saved.finish(self.session.run)
        self.faults += self.session.run.guard.faults

    def enter(self) -> None:
        mode = self.session.run.mode
        self.party.forget()
        titles = dict.fromkeys((mode.game or mode.name, program().title))
        self.app.window.native.title = " - ".join(titles)
        self.app.audio.duck(False)
        self.app.audio.follow(self.session.run)

    def leave(self) -> None:
        self._close()
        self.app.window.native.title = program().title
        self.app.audio.duck(False)
        self.app.audio.music("")

    def handle(self, event: Event) -> None:
        session = self.session
        if session.done:
            return
        pressed = event.control if event.type == "press" else ""
        spare = pressed and not self.party.uses(pressed)
        if spare and pressed == "f3":
            self._toggle_meters()
            return
        if not self._source and (
            self._seating.handle(session.run, event) or self._goes_back(event)
        ):
            return
        if self._offer and (pressed in _OFFER_KEYS or (event.click and event.inside(*_OFFER))):
            self.app.audio.play("menu_select")
            self._learning = self._offer
            self.restart(same_character=False)
            return
        asked = pauses(self.app, session.run, event, in_menu=bool(session.prompt))
        away = (
            event.type == "blur" and self.pauses_on_blur and not (session.prompt or session.paused)
        ) or (event.type == "unplug" and event.pad in self.party.seats)
        heard = session.prompt and self.party.may_answer(session.prompt.prompt.seat, event)
        leaves = not self._source and heard and session.prompt and session.prompt.leaves(event)
        if not leaves and ((asked and spare) or pressed == "escape" or away):
            self.pause()
        elif self._source or (session.prompt and not heard):
            return
        elif prompt := session.prompt:
            focus, choice = prompt.focus, prompt.handle(event)
            if choice is not None and prompt.prompt.options[choice].disabled:
                self.app.audio.play("menu_back")
            elif choice is not None:
                self.app.audio.play("menu_select")
                if prompt.prompt.style != "start":
                    self.party.forget()
                self._has_chosen = True
                session.apply({CHOOSE: choice})
            elif prompt.focus != focus:
                self.app.audio.play("menu_move")
        else:
            self.party.handle(event)

    def _goes_back(self, event: Event) -> bool:
        """From the choices before a run: to the first of them, and from there out."""
        if self.session.run.player or event.command != "back":
            return False
        self.app.audio.play("menu_back")
        if self._has_chosen:
            self.restart(same_character=False)
        else:
            self._quit()
        return True

    def _toggle_meters(self) -> None:
        if self.meters:
            self.meters.close()
        self.meters = None if self.meters else Meters(self.session, self.app.pacing)

    def pause(self) -> None:
        self.app.audio.duck(True)
        run, seat = self.session.run, partial(self._seating.open, self.session.run)
        self.app.push(PauseScene(self.app, run, self.party, self.restart, seat, self._quit))

    def _quit(self) -> None:
        self.app.pop(self)

    def update(self, dt: float) -> None:
        session = self.session
        if self._source is None and "vacant" in self.party.seats:
            self._seating.open(session.run)
            return
        if self._source is None:
            session.speed = self.app.settings.game_speed
        session.stage.quality = self.app.pacing.quality
        if self._countdown > 0:
            self._countdown -= min(dt, 0.1)
            session.stage.advance(dt, 0)
            return
        session.advance(dt)
        self.app.audio.follow(session.run)
        if self._saved and self._open:
            self._saved.autosave(session.run)
        if self.meters:
            self.meters.update(dt)
        if session.done:
            self._close()
            before, self._over_for = self._over_for, self._over_for + dt
            if before < _AFTERMATH <= self._over_for:
                self.finished()

    def finished(self) -> None:
        """The run has ended, and its last moment has been shown."""
        session = self.session
        locks = session.run.locks
        cast = [
            it
            for it in characters(self.blueprint.content, session.run.mode)
            if it.id not in locks.locked or locks.has(locks.locked[it.id].id)
        ]
        change = (lambda: self.restart(same_character=False)) if len(cast) > 1 else None
        self.app.audio.duck(True)
        label = "Play the game" if self._learning and session.run.outcome == "won" else "Play again"
        self.app.push(ResultsScene(self.app, session, self.restart, change, self._quit, label))

    def draw(self, pen: Painter) -> None:
        covered = self.app.scenes[-1] is not self
        pad = self._seating.hint(self.party, self.session.prompt)
        self.session.draw(pen, not covered, pad)
        if self._offer and not covered:
            x, y, width, height = _OFFER
            key = self.app.devices.label(_OFFER_KEYS[any(pad)])
            pen.panel(*_OFFER, theme.GOOD, True)
            words = f"New here? Press {key} for the tutorial"
            pen.text(words, x + width / 2, y + height / 2, 22, theme.TEXT, "center", width - 24)
        if self._countdown > 0 and not covered:
            number = math.ceil(3 * self._countdown / _COUNTDOWN)
            pen.title(str(number), VIEW[0] / 2, VIEW[1] / 3, 96, theme.GOLD)
        if not (covered or self._source):
            self._seating.draw(pen, self.session.run)
        if self.meters and not covered:
            self.meters.draw(pen)

    def least_width(self) -> float:
        return VIEW[0] if self.meters else self.session.least_width

    def view_within(self, size: Point) -> Point:
        return self.session.stage.view.within(size)

    def cursor(self) -> int | None:
        if self.session.prompt or self._source or all(it.on_pad for it in self.party.people):
            return super().cursor()
        return pygame.SYSTEM_CURSOR_CROSSHAIR if self.party.uses("mouse") else None
