"""What the player gains: pickups, and Rainbow God."""

import math
from typing import Annotated

import attrs

from prismcade import (
    VIEW,
    Canvas,
    Entity,
    Group,
    Pickup,
    Pixels,
    Range,
    Verb,
    World,
    exact,
    hookimpl,
)
from prismcade.plugins.kit import draw_lots
from prismcade.plugins.neo.rules import hues
from prismcade.plugins.neo.rules.hues import RAINBOW
from prismcade.plugins.neo.rules.lookup import rule

ELIXIRS = "neo:elixirs"
_ENDS_AT, _DROP_AT = "neo:rainbow_ends_at", "neo:drop_at"
#: The last stretch of Rainbow God, in which its ring closes in as a warning.
_WANING = 1.5
GAUGE = 238
"""The width of the gauge."""
_DIM, _ELIXIR = "#9aa6d0", "#5cf59a"


@attrs.frozen(kw_only=True)
class Drops(Verb):
    """For a mode: things from the pool `drops` turn up at random places around the players."""

    every: Annotated[float, Range(0.1, 1e6)] = 4
    """The usual time between two."""

    def update(self, world: World, group: Group) -> None:
        if world.time < world.state.setdefault(_DROP_AT, world.time + self.every):
            return
        random, mode = world.random, world.mode
        world.state[_DROP_AT] += self.every * random.uniform(0.6, 1.4)
        player = random.choice(players) if len(players := world.players) > 1 else world.player
        for drop in draw_lots(world, world.pool("drops")):
            # Never at the very top, where enemies come in unseen, nor under the HUD.
            x = random.uniform(max(70, player.x - 600), min(mode.width - 70, player.x + 600))
            y = random.uniform(max(230, player.y - 450), min(mode.height - 90, player.y + 450))
            if thing := world.spawn(drop.id, *world.free_place(x, y)):
                world.effect("ripple", thing.x, thing.y, 60, thing.content.color)


@attrs.frozen(kw_only=True)
class Charge(Verb):
    """For a pickup: taking it adds its `value` to the gauge of `neo:ultimate`."""

    @hookimpl(trylast=True)
    def pickup(self, world: World, event: Pickup) -> None:
        if event.cancelled or not (ultimate := rule(world, Ultimate)):
            return
        player, item = event.collector, event.item
        now = ultimate.fill(player, event.value)
        world.effect(
            "text", item.x, item.y - 40, 1, item.content.color, f"{int(now)} / {ultimate.cost}"
        )


@attrs.frozen(kw_only=True)
class Fade(Verb):
    """For anything with a `lifetime`: it fades away at the end of it."""

    seconds: Annotated[float, Range(0.01, 1e6)] = 2
    """How long that takes."""

    def update(self, world: World, group: Group) -> None:
        for entity in group:
            entity.opacity = min(1, 0.15 + entity.lifetime / self.seconds)


@attrs.frozen(kw_only=True)
class Ultimate(Verb):
    """For a mode: with a full gauge, the button `ultimate` starts Rainbow God. The player cannot
    be hurt, and hurts every colour."""

    cost: Annotated[int, Range(1, 20)] = 7
    """The Elixirs that fill the gauge."""
    seconds: Annotated[float, Range(0.1, 3600)] = 7
    """How long it lasts."""
    x: Pixels = 24
    """The gauge's left edge on the screen."""
    y: Pixels = 698
    """Its top edge."""

    def left(self, player: Entity) -> float:
        """The seconds of Rainbow God that remain."""
        ends_at: float = player.state.get(_ENDS_AT, 0)
        return max(0, round(ends_at - player.world.time, 7))

    def ready(self, player: Entity) -> bool:
        return player[ELIXIRS] >= self.cost and not self.left(player)

    def fill(self, player: Entity, elixirs: float) -> float:
        """Add to a player's gauge, and return what it holds."""
        before = player[ELIXIRS]
        player[ELIXIRS] = now = min(self.cost, before + elixirs)
        if before < self.cost <= now:
            player.world.sound("neo:ready_sound")
        return now

    def update(self, world: World, group: Group) -> None:
        for player in world.players:
            if _ENDS_AT in player.state and not self.left(player):
                del player.state[_ENDS_AT]
                world.sound("neo:ultimate_end_sound")
            if world.input_of(player).pressed("ultimate") and self.ready(player):
                self._unleash(world, player)

    def _unleash(self, world: World, player: Entity) -> None:
        event = world.emit("neo:ultimate", player=player, seconds=self.seconds)
        if event.cancelled:
            return
        seconds = min(max(event.seconds, 0.1), 3600)
        player[ELIXIRS] = 0
        player.modify(RAINBOW, add=1, seconds=seconds)
        player.protect(seconds)
        player.state[_ENDS_AT] = world.time + seconds
        for ring in range(6):
            world.effect("ripple", player.x, player.y, 140 + ring * 70, hues.spectrum(ring * 56))
        world.effect("shake", size=0.5)
        world.sound("neo:ultimate_sound")
        world.notice("Rainbow God", "#ffffff", 1.2)

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        party = world.party
        for place, player in enumerate(party):
            across = (VIEW[0] - 2 * self.x - GAUGE) * place / max(1, len(party) - 1)
            _gauge(player, canvas, self, self.x + across)
        for player in world.players:
            if left := self.left(player):
                _halo(player, canvas, left)


def _halo(player: Entity, canvas: Canvas, left: float) -> None:
    x, y = canvas.position(player)
    inner, outer = 40, 50 + 34 * min(1, left / _WANING)
    for ray in range(15):
        turn, half = ray * math.tau / 15 + canvas.time, math.pi / 15
        corners = ((turn - half, inner), (turn, outer), (turn + half, inner))
        points = [(x + exact.cos(at) * far, y + exact.sin(at) * far) for at, far in corners]
        canvas.below.polygon(points, hues.spectrum(ray * 24) + "d0")


def _gauge(player: Entity, canvas: Canvas, ultimate: Ultimate, start: float) -> None:
    left, ready, y = ultimate.left(player), ultimate.ready(player), ultimate.y
    step = GAUGE / ultimate.cost
    filled = min(1, left / ultimate.seconds) * ultimate.cost if left else player[ELIXIRS]
    for place in range(ultimate.cost):
        x, share = start + place * step, min(1, filled - place)
        color = hues.spectrum(place / ultimate.cost * 330) if left or ready else _ELIXIR
        canvas.rect(x, y, step - 5, 14, "#05060fc0", corner=4)
        if share > 0:
            canvas.rect(x, y, max(2, (step - 5) * share), 14, color, corner=4)
        canvas.rect(x, y, step - 5, 14, color if share > 0 else "#4a5590", 1.5, 4)
    several = len(player.world.party) > 1
    if several:
        canvas.badge(player, start + 9, y - 13, 17)
        start += 26
    if left:
        canvas.text(f"Rainbow God  {left:.1f}", start, y - 13, 18)
    elif ready:
        key = canvas.control("ultimate")
        canvas.text("Rainbow God is ready" if several else f"Rainbow God: {key}", start, y - 13, 18)
        x, y = canvas.position(player)
        for place in range(7):
            turn = (canvas.time / 4 + place / 7) * math.tau
            spot = x + 42 * exact.cos(turn), y + 42 * exact.sin(turn)
            canvas.above.circle(*spot, 3.5, hues.spectrum(place * 48))
    else:
        canvas.text(f"Elixir {int(player[ELIXIRS])} / {ultimate.cost}", start, y - 13, 16, _DIM)
