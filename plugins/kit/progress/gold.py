"""Gold: what runs pay, to buy upgrades with."""

from typing import Annotated

import attrs

from prismcade import (
    VIEW,
    Amount,
    Canvas,
    Count,
    Death,
    Entity,
    Pickup,
    Pixels,
    Ref,
    Verb,
    World,
    hookimpl,
    only,
)

GAIN, FOUND = "prismcade:gold_gain", "prismcade:gold_found"
#: In `world.state`: what has been found so far, and all that the run has earned.
PURSE, EARNED = "prismcade:purse", "prismcade:gold"
_KILLS = "prismcade:kills to a coin"
COLOR = "#ffd24a"


@attrs.frozen(kw_only=True)
class Gold(Verb):
    """For a mode: its runs pay gold, whether they are won, lost or left. All of it is multiplied by
    the players' highest `prismcade:gold_gain`."""

    per_point: Amount = 0
    """For each point of the score."""
    per_minute: Amount = 0
    """For each minute that the run lasts."""
    victory: Amount = 0
    """For winning."""
    coin: Annotated[str, Ref("pickup", needed=False)] = ""
    """What enemies leave now and then. Give it the verb `give_gold`."""
    every: Count = 50
    """How many of them die for each coin."""
    x: Pixels = VIEW[0] - 20
    """Where on the screen the run's gold ends; 0 to show none."""
    y: Pixels = 90
    """How far down that is."""

    def pay(self, world: World) -> float:
        wages = self.per_point * world.score + self.per_minute * world.time / 60
        return wages + self.victory * (world.outcome == "won")

    @hookimpl(trylast=True)
    @only("enemy")
    def death(self, world: World, event: Death) -> None:
        dead = event.entity
        if self.coin and self.every and not event.cancelled and dead.team == "enemy":
            kills = world.state[_KILLS] = (world.state.get(_KILLS, 0) + 1) % self.every
            if not kills:
                world.spawn(self.coin, dead.x - 12, dead.y)

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        if self.x and not world.cheats:
            canvas.circle(self.x - 8, self.y, 8, COLOR)
            canvas.circle(self.x - 8, self.y, 4.5, "#8a5a00", 1.5)
            canvas.text(f"{world.state.get(EARNED, 0):,}", self.x - 24, self.y, 18, COLOR, "right")


@attrs.frozen(kw_only=True)
class GiveGold(Verb):
    """For a pickup: its `value` is gold."""

    @hookimpl(trylast=True)
    def pickup(self, world: World, event: Pickup, entity: Entity) -> None:
        if event.item is entity and not event.cancelled:
            world.emit(FOUND, amount=event.value, player=event.collector)


def earned(world: World) -> int:
    """What the run has earned so far."""
    total = world.state.get(PURSE, 0)
    for _, verb in world.mode.verbs:
        total += verb.pay(world) if isinstance(verb, Gold) else 0
    return int(max(0, min(1e12, total * max(it[GAIN] for it in world.party))))
