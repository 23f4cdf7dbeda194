"""What kills leave behind."""

from typing import Annotated

import attrs

from prismcade import Amount, Count, Death, Entity, Ref, Share, Verb, World, hookimpl
from prismcade.plugins.kit.deck import draw_drop
from prismcade.plugins.kit.horde.danger import danger_of
from prismcade.plugins.kit.players import nearest_player

_TALLY, _POOLED = "prismcade:gems", "prismcade:pooled gem"
#: A pooled gem that is further than this from every player moves to the latest kill.
_OUT_OF_SIGHT = 700


@attrs.frozen(kw_only=True)
class Loot(Verb):
    """For a mode: kills score, drop their experience as gems, and now and then drop more."""

    gem: Annotated[str, Ref("pickup", needed=False)] = ""
    """What experience drops as. With none, the killer or the nearest player gets it at once."""
    big_gem: Annotated[str, Ref("pickup", needed=False)] = ""
    """What it pools into. By default, an ordinary gem."""
    most_gems: Count = 400
    """With this many on the ground, new experience pools into one."""
    chance: Share = 0.01
    """How often a kill also drops something from the pool `drops`."""
    score: Amount = 10
    """Points for each point of experience."""

    @hookimpl(trylast=True)
    def death(self, world: World, event: Death) -> None:
        dead = event.entity
        if event.cancelled or dead.team != "enemy":
            return
        if experience := dead["experience"]:
            world.score += experience * self.score * danger_of(world).score
            if not self._drop_gem(world, dead, experience):
                killer = event.killer
                earner = killer if killer and killer in world.players else nearest_player(dead)
                earner["experience"] += experience * earner["experience_gain"]
        if world.random.random() < self.chance:
            for content in draw_drop(world, "drops"):
                world.spawn(content.id, dead.x + 12, dead.y)

    def _drop_gem(self, world: World, dead: Entity, experience: float) -> bool:
        if not self.gem:
            return False
        # Gems dropped in this tick are not in play yet, so they are counted as they fall.
        tick, count = world.state.get(_TALLY, (-1, 0))
        count = count if tick == world.tick else world.count(self.gem)
        world.state[_TALLY] = world.tick, count + 1
        if count < self.most_gems:
            return world.spawn(self.gem, dead.x, dead.y, value=experience) is not None
        pooled = world.state.get(_POOLED)
        if pooled is None or not pooled.alive:
            id = self.big_gem if self.big_gem and world.content(self.big_gem) else self.gem
            pooled = world.state[_POOLED] = world.spawn(id, dead.x, dead.y, value=experience)
            return pooled is not None
        pooled.value += experience
        if pooled.distance_to(nearest_player(pooled)) > _OUT_OF_SIGHT:
            pooled.x, pooled.y = world.free_place(dead.x, dead.y)
        return True
