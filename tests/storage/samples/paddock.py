"""A game that uses every type of action, and in which each of them changes the state."""

import math

from prismcade import Option, hookimpl

ACTIONS = {"move": "stick", "look": "pointer", "graze": "button", "turn": "dial", "ask": "number"}
GATES = [Option("Left"), Option("Right")]


def rules(self):
    world, controls = self.world, self.world.input
    while True:
        x, y = controls.vector("look")
        world.player.angle = math.degrees(math.atan2(y, x)) + controls.number("turn")
        world.score += controls.held("graze")
        if controls.number("ask"):
            world.ask("Which gate?", GATES, lambda gate: world.spawn("goat", gate, 0))
        yield


@hookimpl
def register(registry):
    actions = {name: {"type": type, "bind": ["g"]} for name, type in ACTIONS.items()}
    actions["move"]["bind"], actions["look"]["bind"] = ["w a s d"], ["mouse"]
    registry.define("mode", "field", {"actions": actions, "walk": {}}, script=rules)
    registry.define("character", "sheep", {"speed": 100, "appears": {"mode": "paddock"}})
    registry.define("enemy", "goat", {"speed": 40, "damage": 0, "chase": {}})
