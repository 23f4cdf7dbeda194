"""A progress bar over slow work, which runs in another thread so that the window stays alive."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from prismcade.core.errors import UserError
from prismcade.core.modding.index.transfer import Cancelled, amount
from prismcade.core.shell import theme
from prismcade.core.shell.app import Scene
from prismcade.core.shell.events import Event
from prismcade.core.shell.launcher.arcade import Arcade
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.widgets import Button, Menu
from prismcade.core.sim.model.definitions import VIEW

T = TypeVar("T")
_WIDTH, _TOP = 720, 236
_LEFT, _INNER = (VIEW[0] - _WIDTH) / 2 + 28, _WIDTH - 56


class Job:
    """What the work and the window share. It is a `Watch`."""

    def __init__(self) -> None:
        self.state = "", 0, 0
        self.cancelled = self.committed = False

    def __call__(self, what: str, done: int, total: int) -> None:
        if self.cancelled and not self.committed:
            raise Cancelled
        self.state = what, done, total

    def commit(self) -> None:
        """The last chance to cancel has come: what follows changes the player's files."""
        self("", 0, 0)
        self.committed = True


class WaitingScene(Scene, Generic[T]):
    """Runs `work`, which must not touch the window, and then gives its result to `done`.

    A UserError is shown under the title `failure`.
    """

    overlay = True

    def __init__(
        self,
        arcade: Arcade,
        title: str,
        work: Callable[[Job], T],
        done: Callable[[T], object],
        failure: str,
    ) -> None:
        super().__init__(arcade.app)
        self._arcade, self._title, self._done, self._failure = arcade, title, done, failure
        self.job = Job()
        self._result: Future[T] = Future()
        self.menu = Menu(self.app, [Button("Cancel", self._cancel)], _LEFT, _TOP + 160, _INNER, 48)
        self.thread = threading.Thread(target=self._work, args=(work,), name="waiting")
        self.thread.start()

    def _work(self, work: Callable[[Job], T]) -> None:
        try:
            self._result.set_result(work(self.job))
        except BaseException as error:
            self._result.set_exception(error)

    def _cancel(self) -> None:
        self.job.cancelled = True

    def least_width(self) -> float:
        return _WIDTH + 40

    def leave(self) -> None:
        self._cancel()
        self.thread.join()

    def handle(self, event: Event) -> None:
        if event.command == "back":
            self._cancel()
        elif not self.job.committed:
            self.menu.handle(event)

    def update(self, dt: float) -> None:
        if not self._result.done():
            return
        self.app.pop(self)
        try:
            result = self._result.result()
        except Cancelled:
            self.app.toast("Cancelled. Nothing was changed.", theme.GOLD)
        except UserError as error:
            self._arcade.refuse(self._failure, error)
        else:
            self._done(result)

    def draw(self, pen: Painter) -> None:
        what, done, total = self.job.state
        pen.dim(0.75)
        pen.panel(_LEFT - 28, _TOP, _WIDTH, 164 if self.job.committed else 228, theme.ACCENT)
        pen.title(self._title, _LEFT, _TOP + 42, 28, align="left", width=_INNER)
        pen.text(what, _LEFT, _TOP + 92, 20, width=_INNER - 200)
        pen.text(amount(done, total), _LEFT + _INNER, _TOP + 92, 18, theme.MUTED, "right", 190)
        pen.bar(_LEFT, _TOP + 118, _INNER, 16, done / total if total else 0, theme.ACCENT)
        if not total:
            swing = (1 - math.cos(self.app.time * 2.5)) / 2
            pen.rect(_LEFT + swing * (_INNER - 120), _TOP + 118, 120, 16, theme.ACCENT, 0, 5)
        if not self.job.committed:
            self.menu.draw(pen)
