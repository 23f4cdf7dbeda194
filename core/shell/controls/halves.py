"""Two players on one keyboard: which keys are whose."""

from typing import Literal

import attrs

from prismcade.core.shell.controls.labels import on_pad
from prismcade.core.sim.model.definitions import Action, Mode
from prismcade.core.storage.settings import Settings

Half = Literal["left", "right"]
HALVES: tuple[Half, Half] = "left", "right"

_LEFT = frozenset(
    [*"123456qwertasdfgzxcvb", "grave", "tab", "caps_lock", "space", "iso_backslash", "wheel"]
)
#: What an action gets that has no binding on a half: the first that is free.
_SPARE: dict[Half, dict[str, tuple[str, ...]]] = {
    "left": {
        "stick": ("w a s d",),
        "pointer": ("mouse",),
        "button": ("space", "left_shift", "f", "r", "c", "v", "x", "z"),
        "dial": ("q e", "z x"),
        "number": ("1 2 3 4 5",),
    },
    "right": {
        "stick": ("up left down right", "i j k l"),
        "pointer": ("i j k l",),
        "button": ("right_shift", "enter", "right_ctrl", "slash", "semicolon", "m", "n", "h"),
        "dial": ("u o", "comma period"),
        "number": ("7 8 9 0 minus",),
    },
}


def half_of(control: str) -> Half:
    """The side that a key lies on. The mouse goes with the left, as it does with WASD."""
    left = control in _LEFT or control.startswith(("mouse", "left_"))
    return "left" if left and control != "left_bracket" else "right"


def stored_as(action: str, half: Half) -> str:
    return f"{action}@{half}"


def half_actions(settings: Settings, mode: Mode, half: Half) -> dict[str, Action]:
    """The mode's actions with the controls of one half."""
    chosen = settings.chosen(mode)
    return {
        name: attrs.evolve(mode.actions[name], bind=tuple(chosen.get(stored_as(name, half), bind)))
        for name, bind in _defaults(mode, half).items()
    }


def _defaults(mode: Mode, half: Half) -> dict[str, list[str]]:
    def fits(binding: str) -> bool:
        sides = {half_of(control) for control in binding.split()}
        return binding == "any" or (sides == {half} and not on_pad(binding))

    found = {name: list(filter(fits, action.bind)) for name, action in mode.actions.items()}
    for name in [name for name, bind in found.items() if not bind]:
        taken = {it for bind in found.values() for it in " ".join(bind).split()}
        spare = _SPARE[half][mode.actions[name].type]
        found[name] = [it for it in spare if taken.isdisjoint(it.split())][:1]
    return found
