"""What changes a run from its start: upgrades that were bought, and the twists of a daily run."""

import hashlib
from collections.abc import Iterable
from typing import Annotated, ClassVar

import attrs

from prismcade import Body, Content, Count, Entity, Gear, Lint, Range, Ref, World
from prismcade.plugins.kit.figures import replace_modifiers
from prismcade.plugins.kit.kinds import Team
from prismcade.plugins.kit.rewards import Boost
from prismcade.plugins.kit.scaling import UNCHANGED, Factors, scale_by

#: How many twists of a day help, and how many hinder.
_GOOD, _BAD = 1, 2


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Perk(Body):
    """What each player has from the start of a run. Its `boost` changes them, for each rank. With a
    script or other verbs it follows them unseen: they are its `owner`, and its `level` is the rank.
    With no `appears`, it is in every game."""

    everywhere: ClassVar[bool] = True

    team: Team = "player"
    gives: tuple[Annotated[str, Ref(needed=False)], ...] = ()
    """Weapons and items, of which each rank gives a rank."""

    def lint(self, check: Lint) -> None:
        """Warn of a gift that cannot be held."""
        for id in self.gives:
            if id in check.content and not isinstance(check.content[id], Gear):
                check.warn("gives", f"{id} is no weapon or item, so it is not given.")


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Upgrade(Perk):
    """Bought with gold between runs, rank by rank. A daily run does without."""

    pool: ClassVar[str] = "prismcade:upgrades"

    price: Count = 100
    """The gold that its first rank costs."""
    price_per_rank: Count = 0
    """How much more each further rank costs."""
    max_rank: Annotated[int, Range(1, 1000)] = 5
    """How many ranks can be bought."""


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Twist(Perk):
    """A rule that a daily run may have. The date picks one that is `good`, and two that are not."""

    pool: ClassVar[str] = "prismcade:twists"

    good: bool = False
    """Whether it helps the player."""
    enemies: Factors = UNCHANGED
    """Multiplies the figures of enemies."""
    bosses: Factors = UNCHANGED
    """The same for bosses."""


def twists_of(date: str, among: Iterable[Content]) -> list[Twist]:
    """Each twist draws its own lot, so one more changes only the days on which it wins."""
    twists = [it for it in among if isinstance(it, Twist)]
    twists.sort(key=lambda it: hashlib.blake2b(f"{date} {it.id}".encode()).digest())
    return [it for it in twists if it.good][:_GOOD] + [it for it in twists if not it.good][:_BAD]


def effects(perk: Perk, rank: int) -> list[str]:
    """What reaching a rank changes, in short lines."""
    return [line for _, verb in perk.verbs for line in verb.describe(rank) if line]


def grant(player: Entity, perk: Perk, rank: int) -> None:
    world, boosts = player.world, [it for _, it in perk.verbs if isinstance(it, Boost)]
    for boost in boosts:
        add = {field: step * rank for field, step in boost.add.items()}
        factors = {field: 1 + percent * rank / 100 for field, percent in boost.percent.items()}
        replace_modifiers(player, (), add, factors)
    for id in filter(None, perk.gives):
        if isinstance(world.content(id), Gear):
            player.give(id, rank)
    acts = len(perk.verbs) > len(boosts) or perk.provenance.lua or perk.provenance.code
    if acts and (entity := world.spawn(perk.id, player.x, player.y, player, True, level=rank)):
        entity.hidden = True


def twist_enemies(world: World, twists: list[Twist], seen: float = 0) -> None:
    """It looks in every tick, since to listen for spawns would cost every game something."""
    group = world.group("", "enemy")
    for enemy in group.where(group["id"] > seen):
        for twist in twists if enemy.role == "fighter" else ():
            scale_by(enemy, twist.bosses if enemy.matches("boss") else twist.enemies)
    latest = float(group["id"].max(initial=seen))
    world.after(0, lambda: twist_enemies(world, twists, latest))
