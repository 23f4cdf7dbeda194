"""Everyone at the screen, as one source of actions."""

from collections.abc import Callable, Sequence
from random import Random

from prismcade.core.shell.controls.devices import Devices
from prismcade.core.shell.controls.labels import either
from prismcade.core.shell.controls.person import Device, Person
from prismcade.core.shell.events import Event
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.definitions import Mode
from prismcade.core.sim.model.inputs import CHOOSE, Actions, Bot
from prismcade.core.sim.run import Run
from prismcade.core.storage.settings import Settings


def share_out(devices: Devices, count: int) -> list[Device]:
    """Pads for as many as there are, and the keyboard for up to two. Other seats are `vacant`."""
    if count <= 1:
        return ["all"]
    devices.open_pads()
    pads = devices.pads[:count]
    keyboard: list[list[Device]] = [[], ["keys"], ["left", "right"]]
    seated: list[Device] = [*keyboard[min(2, count - len(pads))], *pads]
    return seated + ["vacant"] * (count - len(seated))


class Party:
    """A person for each seat. Bots play those whose device is `bot`."""

    def __init__(
        self, mode: Mode, settings: Settings, devices: Devices, seats: Sequence[Device]
    ) -> None:
        self.people = [Person(mode, settings, devices, it, seat) for seat, it in enumerate(seats)]
        self._bot = Bot(Random(0))

    @property
    def seats(self) -> list[Device]:
        return [person.device for person in self.people]

    def look_through(self, to_world: Callable[[float, float], Point]) -> None:
        for person in self.people:
            person.to_world = to_world

    def uses(self, control: str) -> bool:
        return any(person.uses(control) for person in self.people)

    def describe(self, action: str) -> str:
        spelt = (it.describe(action) for it in self.people if it.device not in ("bot", "vacant"))
        return either(dict.fromkeys(spelt))

    def forget(self) -> None:
        for person in self.people:
            person.forget()

    def handle(self, event: Event) -> None:
        for person in self.people:
            if person.owns(event.pad, event.control):
                person.handle(event)

    def may_answer(self, seat: int, event: Event) -> bool:
        """Whether an event counts in a seat's prompt. Nobody steers with the mouse or a digit, so
        those always do: a pad that has died must not hold the others up."""
        if not seat or self.people[seat - 1].owns(event.pad, event.control):
            return True
        shared = event.type in ("move", "wheel") or event.click or event.control.isdigit()
        return shared and self.people[seat - 1].device != "bot"

    def actions(self, run: Run) -> Actions:
        bots = [seat for seat, device in enumerate(self.seats) if device == "bot"]
        if prompt := run.world.prompt:
            if prompt.seat - 1 not in bots:
                return {}
            if run.player is None:  # Each bot takes another character.
                free = [at for at, it in enumerate(prompt.options) if not it.disabled]
                return {CHOOSE: free[(prompt.seat - 1) % len(free)]}
        actions = dict(run.autoplay(self._bot, bots)) if bots else {}
        for person in self.people:
            actions |= person.actions(run)
        return actions
