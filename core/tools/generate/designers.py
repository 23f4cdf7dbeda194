"""Where a draft comes from: a language model, or the game's seeded generator."""

import time
from collections.abc import Sequence
from random import Random
from typing import Any, Protocol

from prismcade.core.content.shapes import plain
from prismcade.core.errors import CONTAINED, UserError, fault_from
from prismcade.core.sim.model.definitions import Level
from prismcade.core.tools.generate import reply
from prismcade.core.tools.generate.brief import Brief
from prismcade.core.tools.generate.chat import Busy, Chat, Rejected

#: The seconds that a busy server is left alone for, unless it says how long.
BREATHER = 2.0
_NAMES_TOLD, _ECHOED = 12, 6000


class Designer(Protocol):
    def draft(self, random: Random, taken: Sequence[str], last: Rejected | None) -> dict[str, Any]:
        """A level's table. `taken` names those so far, and `last` is why the last draft failed."""


class Seeded:
    def __init__(self, definition: type[Level], brief: Brief, theme: str) -> None:
        self._definition, self._brief, self._theme = definition, brief, theme

    def draft(self, random: Random, taken: Sequence[str], last: Rejected | None) -> dict[str, Any]:
        try:
            return dict(plain(self._definition.invent(random, self._theme, self._brief.cast)))
        except NotImplementedError:
            raise UserError("This game has no seeded generator: name an --endpoint.") from None
        except CONTAINED as error:
            raise UserError(str(fault_from(self._definition.played_in, error))) from None


class Model:
    def __init__(self, chat: Chat, brief: Brief, theme: str) -> None:
        self._chat, self._brief, self._theme = chat, brief, theme
        self._reply = ""

    def draft(self, random: Random, taken: Sequence[str], last: Rejected | None) -> dict[str, Any]:
        request = f"Design a level on this theme: {self._theme}"
        if taken:
            request += f"\nMake it and its name unlike these: {'; '.join(taken[-_NAMES_TOLD:])}"
        turns = [("system", self._brief.instructions()), ("user", request)]
        if isinstance(last, Busy):
            time.sleep(BREATHER if last.seconds is None else last.seconds)
        elif last and self._reply:
            again = f"That was rejected: {last}. Send the whole level again, mended."
            turns += [("assistant", self._reply[:_ECHOED]), ("user", again)]
        elif last:
            turns[-1] = ("user", f"{request}\nKeep it short: the last time, {last}.")
        messages = [{"role": role, "content": text} for role, text in turns]
        self._reply = ""
        self._reply = self._chat.ask(messages, self._brief.strict_schema(), random.getrandbits(31))
        return reply.read(self._reply, self._brief.schema)
