from prismcade import Registry, hookimpl

LAUNCHER = {
    "description": "Missiles that find their own way.",
    "appears": {"mode": "geowar"},
    "sprite": "star",
    "color": "#9dff6a",
    "damage": 10,
    "per_rank": {"extra_shots": 1},
    "shoot": {"shot": "missile", "every": 1.4, "count": 2, "aim": "around"},
}
MISSILE = {
    "sprite": "triangle",
    "color": "#9dff6a",
    "trail": True,
    "speed": 300,
    "lifetime": 3,
    "homing": {"turn": 300},
}


@hookimpl
def register(registry: Registry) -> None:
    registry.define("weapon", "launcher", LAUNCHER)
    registry.define("projectile", "missile", MISSILE)
