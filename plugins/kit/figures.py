"""Stats that step up with a rank or level: applying the steps, and putting them into words."""

from collections.abc import Iterable, Mapping

from prismcade import Entity, Modifier

_LABELS = {"power": "Damage", "armor": "Damage reduction", "max_health": "Health", "area": "Size"}
_SHARES = ("power", "attack_speed", "armor", "area", "experience_gain", "luck", "gold_gain")


def replace_modifiers(
    entity: Entity,
    old: Iterable[Modifier],
    add: Mapping[str, float],
    multiply: Mapping[str, float],
    by: Entity | None = None,
) -> list[Modifier]:
    """Swap one set of modifiers for another. Health rises only by what the maximum gains."""
    health, maximum = entity.health, entity.max_health
    for modifier in old:
        modifier.remove()
    new = [entity.modify(field, add=step, by=by) for field, step in add.items()]
    new += [entity.modify(field, multiply=max(0, it), by=by) for field, it in multiply.items()]
    if health > 0:
        entity.health = health + max(0, entity.max_health - maximum)
    return new


def _label(name: str) -> str:
    return _LABELS.get(name, name.replace("_", " ").capitalize())


def figure(field: str, value: float) -> tuple[str, str]:
    """What players call a field, and a value of it."""
    name = field.rpartition(":")[2]
    if name in _SHARES:
        return _label(name), f"{round(value * 100, 1):,.10g}%"
    return _label(name), f"{round(value, 2 if abs(value) < 10 else 1):,.10g}"


def change_line(field: str, step: float, steps: int, share: bool = False) -> str:
    """Such as `Speed +10% → +20%`, for the last of some equal steps. Empty if it does nothing."""
    name = field.rpartition(":")[2]
    label = _label(name)
    before, after = step * (steps - 1), step * steps
    if name in ("extra_shots", "pierce"):
        before, after = int(before + 1e-3), int(after + 1e-3)
    if before == after:
        return ""

    def show(value: float) -> str:
        return f"{value * 100:+.4g}%" if share or name in _SHARES else f"{value:+.4g}"

    return f"{label} {show(before)} → {show(after)}" if before else f"{label} {show(after)}"
