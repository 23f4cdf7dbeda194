"""What a control is called, as it is printed on the player's own keyboard or pad."""

from collections.abc import Callable, Sequence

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
    **{f"pad:dpad_{way}": f"D-pad {way}" for way in ("up", "down", "left", "right")},
}
_GROUPS = {
    "up left down right": "Arrows",
    "pad:dpad_up pad:dpad_left pad:dpad_down pad:dpad_right": "D-pad",
}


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


def describe(
    bindings: Sequence[str], label: Callable[[str], str] = us_label, pad: bool = False
) -> str:
    """The first binding on the device in use, or else the first of all."""
    fitting = [it for it in bindings if on_pad(it) == pad or it == "any"] or bindings
    if not fitting:
        return "(unbound)"
    return "Any button" if pad and fitting[0] == "any" else spell(fitting[0], label)
