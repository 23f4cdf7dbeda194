"""What a control is called, as it is printed on the player's own keyboard or pad."""

import functools
from collections.abc import Callable, Iterable, Sequence

import pygame

from prismcade.core.content.controls import SCANCODES

_NAMES = {
    "any": "Any key",
    "mouse": "Mouse",
    "wheel": "Wheel",
    "mouse:left": "Left click",
    "mouse:middle": "Middle click",
    "mouse:right": "Right click",
    "mouse:back": "Mouse back",
    "mouse:forward": "Mouse forward",
    "escape": "Esc",
    "pad:left_shoulder": "LB",
    "pad:right_shoulder": "RB",
    "pad:left_trigger": "LT",
    "pad:right_trigger": "RT",
    "pad:dpad_up": "D-pad up",
    "pad:dpad_down": "D-pad down",
    "pad:dpad_left": "D-pad left",
    "pad:dpad_right": "D-pad right",
}
_GROUPS = {
    "up left down right": "Arrows",
    "pad:dpad_up pad:dpad_left pad:dpad_down pad:dpad_right": "D-pad",
}
_PLAYSTATION = {
    "pad:a": "Cross",
    "pad:b": "Circle",
    "pad:x": "Square",
    "pad:y": "Triangle",
    "pad:left_shoulder": "L1",
    "pad:right_shoulder": "R1",
    "pad:left_trigger": "L2",
    "pad:right_trigger": "R2",
    "pad:start": "Options",
}
#: Latin, Greek and Cyrillic: the letters that the font can show.
_PRINTED = range(0x21, 0x500)


def layout_labels() -> dict[str, str]:
    """The keys that print a letter or sign, by their place, in the layout that is active now."""
    names = {code: name for name, code in SCANCODES.items() if not name.isdigit()}
    # Indexed by a key, this gives the entry at the key's scancode: here, the scancode itself.
    place_of = pygame.key.ScancodeWrapper(range(512))  # type: ignore[arg-type]
    found: dict[int, str] = {place_of[key]: chr(key) for key in _PRINTED if chr(key).isprintable()}
    return {
        names[code]: letter.upper() if len(letter.upper()) == 1 else letter
        for code, letter in found.items()
        if code in names
    }


def pad_labels(name: str) -> dict[str, str]:
    """Where a gamepad's own labels differ from the usual ones."""
    sony = ("ps3", "ps4", "ps5", "dualsense", "dualshock", "playstation")
    return _PLAYSTATION if any(word in name.lower() for word in sony) else {}


def us_label(control: str) -> str:
    """The label on a US keyboard, and on the commonest kind of pad."""
    return _NAMES.get(control) or control.removeprefix("pad:").replace("_", " ").capitalize()


def on_pad(binding: str) -> bool:
    return binding.startswith("pad:")


def spell(binding: str, label: Callable[[str], str] = us_label) -> str:
    """One binding, which may be several controls: `WASD`, `Q / E`, `1–4`."""
    if binding in _GROUPS:
        return _GROUPS[binding]
    controls = binding.split()
    if len(controls) > 2 and all(it.isdigit() for it in controls):
        return f"{controls[0]}–{controls[-1]}"
    labels = [label(control) for control in controls]
    return ("" if len(labels) == 4 and max(map(len, labels)) == 1 else " / ").join(labels)


def either(labels: Iterable[str]) -> str:
    return functools.reduce(lambda one, other: f"{one} or {other}" if one else other, labels, "")


def describe(
    bindings: Sequence[str], label: Callable[[str], str] = us_label, pad: bool = False
) -> str:
    """The first binding on the device in use, or else the first of all."""
    fitting = [it for it in bindings if on_pad(it) == pad or it == "any"] or bindings
    if not fitting:
        return "(unbound)"
    return "Any button" if pad and fitting[0] == "any" else spell(fitting[0], label)
