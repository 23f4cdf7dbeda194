"""From keys, mouse and gamepads to the actions that a mode declares."""
