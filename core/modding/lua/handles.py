"""The Python objects that a mod holds handles on, by the numbers that stand for them in Lua."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, cast

from prismcade.core.errors import UserError
from prismcade.core.modding.lua import api, limits
from prismcade.core.modding.lua.crossing import Makers
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.definitions import Content
from prismcade.core.sim.physics.layout import SEATS

if TYPE_CHECKING:
    from prismcade.core.sim.model.inputs import Input
    from prismcade.core.sim.run import Run

_KINDS = {kind.python: kind for kind in api.KINDS}
_SWEEP_FROM = 1024
_CONTENT = SEATS + 1
_LASTING = 2**24
"""The world, its inputs and content have the numbers down to minus this."""


class Handles:
    """An entity's number is its id. Everything else has a negative one.

    Numbers show in the order of table keys, so what drawing asks for must not shift the others:
    the lasting objects are numbered at the start, and pens from a range of their own.
    """

    def __init__(self, run: Run) -> None:
        self.objects: dict[int, Any] = {0: run.world}
        self._inputs = {it.input: -1 - seat for seat, it in enumerate(run.players.controls)}
        self.objects.update({number: it for it, number in self._inputs.items()})
        self.makers: Makers = {kind.letter[0]: self.find for kind in api.KINDS}
        self._content = {id: -place for place, id in enumerate(run.blueprint.content, _CONTENT)}
        self._last = -_LASTING
        self._views: list[int] = []
        self._sweep_at = _SWEEP_FROM

    def find(self, number: int) -> Any:
        try:
            return self.objects[number]
        except KeyError:
            raise UserError("This was only lent for the hook that it was handed to.") from None

    def name(self, value: object) -> tuple[bytes, int] | None:
        """The letter and number of the handle for a value, if it is of a kind that has one."""
        if type(value) is Entity:
            self.objects[number := value.id] = value
            return b"e", number
        if isinstance(value, Content):
            # Reloading can change a piece, or add one.
            number = self._content.setdefault(value.id, -_CONTENT - len(self._content))
            self.objects[number] = value
            return api.CONTENT.letter, number
        if type(value) is View:
            return self._lend(value.kind, value.target)
        kind = _KINDS.get(type(value))
        if kind is None:
            return None
        if kind.only_in:
            return self._lend(kind, value)
        if kind is api.GAME or kind is api.INPUT:
            return kind.letter, 0 if kind is api.GAME else self._inputs[cast("Input", value)]
        self._last -= 1
        self.objects[self._last] = value
        return kind.letter, self._last

    def _lend(self, kind: api.Kind, value: object) -> tuple[bytes, int]:
        # The same few numbers serve every frame, one for each kind and object.
        for number in self._views:
            if self.objects[number] is value and -number % 256 == kind.letter[0]:
                return kind.letter, number
        number = -(2**40) - 256 * len(self._views) - kind.letter[0]
        self._views.append(number)
        self.objects[number] = value
        return kind.letter, number

    def take_back(self) -> None:
        """End the loan of the canvas, its pens and the bot."""
        while self._views:
            del self.objects[self._views.pop()]

    def sweep(self, unheld: Callable[[Sequence[int], bool], Sequence[int]]) -> int:
        """Forget finished things that Lua can no longer reach, and count the others.

        The count is exact only where it is over the limit, so the collector's timing never shows.
        """
        if len(self.objects) < self._sweep_at:
            return 0
        for thorough in (False, True):
            finished = [
                number
                for number, it in self.objects.items()
                if number < -_LASTING or (number > 0 and not it.alive)
            ]
            forgotten = unheld(finished, thorough)
            for number in forgotten:
                del self.objects[number]
            if (held := len(finished) - len(forgotten)) <= limits.KEPT:
                break
        self._sweep_at = 2 * len(self.objects) + _SWEEP_FROM
        return held


class View:
    """Says which kind a canvas or pen is, since any class can be one."""

    def __init__(self, kind: api.Kind, target: object) -> None:
        self.kind = kind
        self.target = target
