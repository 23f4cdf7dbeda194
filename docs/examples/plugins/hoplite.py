from prismcade import Attack, Entity, hookimpl


@hookimpl
def attack(event: Attack, entity: Entity) -> None:
    """Block hits that come from within 60 degrees of straight ahead."""
    if event.target is entity and event.source is not None and not event.steady:
        # A hit from dead ahead travels at 180 degrees to the way that it faces.
        off_centre = abs((event.direction - entity.angle) % 360 - 180)
        if off_centre < 60:
            event.cancel()
