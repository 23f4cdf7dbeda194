"""Stacked Deck: levels bring the Gambler rerolls."""

from prismcade import Entity, LevelUp, World, hookimpl


@hookimpl(trylast=True)
def level_up(world: World, event: LevelUp, entity: Entity) -> None:
    if not event.cancelled and event.level % max(1, entity.tuning.levels_per_reroll) == 0:
        entity["prismcade:rerolls"] += 1
        world.sound("gambler_sound")
