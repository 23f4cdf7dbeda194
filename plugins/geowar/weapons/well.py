"""A well's knockback is a pull, which never carries a foe past its centre."""

from prismcade import Attack, Entity, hookimpl


@hookimpl
def attack(event: Attack, entity: Entity) -> None:
    if event.source is entity:
        # A shot that moves pushes along its way, so it only pulls once it is at rest.
        resting = not (entity.vx or entity.vy)
        event.knockback = -min(event.knockback, entity.distance_to(event.target)) * resting
