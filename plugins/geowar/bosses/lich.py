"""The Lich takes the ground away: his frost slows you, and his warriors do the rest."""

from prismcade import Steps
from prismcade.plugins.kit import Actor, nearest_player

MOST_WARRIORS = 10


def script(self: Actor) -> Steps:
    yield self.phases(frost, 0.5, blizzard)


def frost(self: Actor) -> Steps:
    yield self.wait(1.5)
    yield call_the_guard(self, 3)
    yield self.wait(1.5)
    yield frost_nova(self, shards=7)


def blizzard(self: Actor) -> Steps:
    """Small novas follow your steps, one after another, and drive you toward the great one."""
    self.world.sound("prismcade:roar_sound")
    yield call_the_guard(self, 5)
    for _ in range(4):
        player = nearest_player(self)
        yield self.blast(56, player.x, player.y, warn=1.4, shot="frost_nova")
    yield frost_nova(self, shards=11)
    yield self.wait(1.5)


def frost_nova(self: Actor, shards: int) -> Steps:
    """A burst of cold round him, and shards of ice that fly on beyond it."""
    yield self.together(
        self.blast(150, warn=2, shot="frost_nova"),
        self.volley("frost_shard", shards, spread=360, warn=2),
    )
    self.world.sound("prismcade:explosion_sound", 0.6)


def call_the_guard(self: Actor, count: int) -> Steps:
    if self.world.count("skeleton_warrior") + count <= MOST_WARRIORS:
        yield self.warn(1, size=self.radius + 30)
        self.world.sound("prismcade:summon_sound")
        self.summon("skeleton_warrior", count, distance=15)
