"""The Reaper's Mark makes up the damage that a hit falls short by."""

from prismcade import Attack, Entity, hookimpl


@hookimpl(trylast=True)
def attack(event: Attack, entity: Entity) -> None:
    target = event.target
    felt = 1 - target.armor
    left = target.health - event.amount * felt
    close = 0 < left < target.max_health * entity.tuning.share * entity.rank
    if close and event.amount * felt and target.team == "enemy" and not target.matches("boss"):
        event.amount = target.max_health / felt
