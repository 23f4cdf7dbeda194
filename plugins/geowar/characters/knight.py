"""Shield Bash: the Knight meets the horde head on."""

from prismcade import Attack, Canvas, Entity, World, exact, hookimpl
from prismcade.plugins.geowar.arms import is_blow, players_like

_READY_AT = "geowar:bash ready at"


def _raised(knight: Entity) -> bool:
    return bool(knight.vx or knight.vy) and knight.world.time >= knight.state.get(_READY_AT, 0)


@hookimpl
def attack(world: World, event: Attack, entity: Entity) -> None:
    foe = event.source if is_blow(event, entity) and _raised(entity) else None
    if foe is None or not foe.matches("enemy"):
        return
    tuning = entity.tuning
    if abs((entity.angle_to(foe) - entity.angle + 180) % 360 - 180) <= tuning.bash_arc / 2:
        event.cancel()
        entity.state[_READY_AT] = world.time + tuning.bash_every
        entity.protect(entity.safety)
        world.spawn("shield_bash", entity.x, entity.y, entity, angle=entity.angle)


@hookimpl
def draw(world: World, canvas: Canvas) -> None:
    for knight in filter(_raised, players_like(world, "bash_arc")):
        (x, y), size = canvas.position(knight), exact.hypot(knight.vx, knight.vy)
        dx, dy = knight.vx / size, knight.vy / size
        for side in (-12, 12):
            end = x + dx * 27 - dy * side, y + dy * 27 + dx * side
            canvas.above.line(x + dx * 33, y + dy * 33, *end, "#bdf0ff", 3)
