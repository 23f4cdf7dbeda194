"""Lives."""

from typing import Annotated, ClassVar

import attrs

from prismcade import Attack, Canvas, Death, Pixels, Range, Seconds, Verb, World, hookimpl, only

_MOST_ICONS = 7


@attrs.frozen(kw_only=True)
class Lives(Verb):
    """For a mode: empty health costs a life, and a player falls with the last one.

    A hit from anything with the tag `lethal` costs a whole life. The field `prismcade:lives` holds
    how many are left.
    """

    field: ClassVar[str] = "prismcade:lives"
    """The field that counts them."""

    count: Annotated[int, Range(1, 99)] = 3
    """How many each player starts with."""
    safety: Seconds = 2
    """How long nothing can hurt the player after losing one."""
    clears: Pixels = 320
    """Hostile shots this close vanish when one is lost."""
    icons: bool = True
    """Whether it shows them, at the left of the screen."""

    @hookimpl
    def start(self, world: World) -> None:
        for player in world.players:
            player[self.field] = self.count

    @hookimpl(tryfirst=True)
    @only("lethal")
    def attack(self, world: World, event: Attack) -> None:
        if event.source and event.source.matches("lethal") and event.target in world.players:
            # Far more than all health, so that neither armor nor an easy setting softens it.
            event.amount = event.target.max_health * 1e4

    @hookimpl(trylast=True)
    @only("character")
    def death(self, world: World, event: Death) -> None:
        player = event.entity
        if event.cancelled or player not in world.players:
            return
        player[self.field] -= 1
        if world.emit("prismcade:life_lost", player=player, left=int(player[self.field])).cancelled:
            player[self.field] += 1
        world.effect("shake", size=0.9)
        world.effect("burst", player.x, player.y, 90, "#ffffff")
        if player[self.field] <= 0:
            return
        event.cancel()
        player.health = player.max_health
        player.protect(self.safety)
        for shot in world.within(player.x, player.y, self.clears, team="enemy"):
            if shot.role == "shot" and (shot.vx or shot.vy):
                shot.remove()
        world.effect("ripple", player.x, player.y, self.clears, "#ffffff")
        world.effect("flash", size=0.5, color="#ff3050")
        left = int(player[self.field])
        world.notice("Last life" if left == 1 else f"{left} lives left", "#ff7088", 1.6)

    @hookimpl
    def draw(self, world: World, canvas: Canvas) -> None:
        if self.icons:
            self.draw_icons(world, canvas, 36, 104)

    def draw_icons(self, world: World, canvas: Canvas, x: float, y: float) -> None:
        """Draw a row of the player's picture, one for each life, with the first at a place."""
        player = world.player
        for place in range(min(_MOST_ICONS, max(self.count, int(player[self.field])))):
            opacity = 1 if place < player[self.field] else 0.18
            canvas.sprite(player.content.id, x + place * 36, y, 30, opacity=opacity)
