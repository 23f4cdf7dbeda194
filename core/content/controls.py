"""The names of keys, mouse buttons and gamepad controls that bindings are written in."""

import string

#: SDL's scancode for each key, named by its place on a US keyboard.
SCANCODES: dict[str, int] = {
    **dict(zip(string.ascii_lowercase + "1234567890", range(4, 40), strict=True)),
    "enter": 40,
    "escape": 41,
    "backspace": 42,
    "tab": 43,
    "space": 44,
    "minus": 45,
    "equals": 46,
    "left_bracket": 47,
    "right_bracket": 48,
    "backslash": 49,
    "semicolon": 51,
    "apostrophe": 52,
    "grave": 53,
    "comma": 54,
    "period": 55,
    "slash": 56,
    "caps_lock": 57,
    **{f"f{number}": 57 + number for number in range(1, 13)},
    "print_screen": 70,
    "scroll_lock": 71,
    "pause": 72,
    "insert": 73,
    "home": 74,
    "page_up": 75,
    "delete": 76,
    "end": 77,
    "page_down": 78,
    "right": 79,
    "left": 80,
    "down": 81,
    "up": 82,
    "num_lock": 83,
    "keypad_divide": 84,
    "keypad_multiply": 85,
    "keypad_minus": 86,
    "keypad_plus": 87,
    "keypad_enter": 88,
    **{f"keypad_{digit}": code for code, digit in enumerate("1234567890", 89)},
    "keypad_period": 99,
    "iso_backslash": 100,
    "menu": 101,
    "left_ctrl": 224,
    "left_shift": 225,
    "left_alt": 226,
    "left_meta": 227,
    "right_ctrl": 228,
    "right_shift": 229,
    "right_alt": 230,
    "right_meta": 231,
}

#: SDL's number for each mouse button.
MOUSE_BUTTONS = {
    "mouse:left": 1,
    "mouse:middle": 2,
    "mouse:right": 3,
    "mouse:back": 6,
    "mouse:forward": 7,
}

#: SDL's number for each button of a game controller.
PAD_BUTTONS = {
    "pad:a": 0,
    "pad:b": 1,
    "pad:x": 2,
    "pad:y": 3,
    "pad:back": 4,
    "pad:guide": 5,
    "pad:start": 6,
    "pad:left_stick_press": 7,
    "pad:right_stick_press": 8,
    "pad:left_shoulder": 9,
    "pad:right_shoulder": 10,
    "pad:dpad_up": 11,
    "pad:dpad_down": 12,
    "pad:dpad_left": 13,
    "pad:dpad_right": 14,
}

#: SDL's axes for each stick, across and down, and for each trigger.
PAD_STICKS = {"pad:left_stick": (0, 1), "pad:right_stick": (2, 3)}
PAD_TRIGGERS = {"pad:left_trigger": 4, "pad:right_trigger": 5}

#: Every name. `mouse` is the pointer, and `any` is any key or button.
CONTROLS = frozenset(
    (*SCANCODES, *MOUSE_BUTTONS, *PAD_BUTTONS, *PAD_STICKS, *PAD_TRIGGERS, "mouse", "wheel", "any")
)
