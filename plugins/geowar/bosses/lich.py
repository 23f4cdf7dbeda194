"""The Lich takes the ground away: his frost slows you, and his warriors do the rest."""

from prismcade import Steps
from prismcade.plugins.kit import Actor, nearest_player


def script(self: Actor) -> Steps:
    yield self.phases(frost, self.tuning.phase_2_at, blizzard)


def frost(self: Actor) -> Steps:
    tuning = self.tuning
    yield self.wait(tuning.frost_rest)
    yield call_the_guard(self, tuning.frost_warriors)
    yield self.wait(tuning.frost_rest)
    yield frost_nova(self, tuning.frost_shards)


def blizzard(self: Actor) -> Steps:
    """Small novas follow your steps, one after another, and drive you toward the great one."""
    tuning = self.tuning
    self.world.sound("prismcade:roar_sound")
    yield call_the_guard(self, tuning.blizzard_warriors)
    for _ in range(tuning.blizzard_small_novas):
        yield small_nova(self)
    yield frost_nova(self, tuning.blizzard_shards)
    yield self.wait(tuning.blizzard_rest)


def small_nova(self: Actor) -> Steps:
    player, tuning = nearest_player(self), self.tuning
    radius, warning = tuning.small_nova_radius, tuning.small_nova_warning
    yield self.blast(radius, player.x, player.y, warn=warning, shot="frost_nova")


def frost_nova(self: Actor, shards: int) -> Steps:
    """A burst of cold round him, and shards of ice that fly on beyond it."""
    tuning = self.tuning
    yield self.together(
        self.blast(tuning.nova_radius, warn=tuning.nova_warning, shot="frost_nova"),
        self.volley("frost_shard", shards, spread=360, warn=tuning.nova_warning),
    )
    self.world.sound("prismcade:explosion_sound", 0.6)


def call_the_guard(self: Actor, count: int) -> Steps:
    tuning = self.tuning
    if self.world.count("skeleton_warrior") + count <= tuning.most_warriors:
        yield self.warn(tuning.guard_warning, size=self.radius + tuning.guard_warning_margin)
        self.world.sound("prismcade:summon_sound")
        self.summon("skeleton_warrior", count, tuning.guard_distance)
