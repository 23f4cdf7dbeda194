"""What touching a colour does."""

from __future__ import annotations

import attrs

from prismcade import Collision, Death, Entity, Pickup, Verb, World, hookimpl
from prismcade.plugins.runner import track
from prismcade.plugins.runner.hues import Barrier, Hue, HueId
from prismcade.plugins.runner.race import hue_named, hue_of, mixtures, race_of


@attrs.frozen(kw_only=True)
class HueRules(Verb):
    """Primary fields fill the player's slots, and only its own colour lets it through the rest."""

    starts_as: HueId = ""
    """The primary that the player starts with. By default the slots are empty."""

    @hookimpl
    def start(self, world: World) -> None:
        if hue := hue_named(world, self.starts_as):
            _take(world, hue)

    @hookimpl(trylast=True)
    def pickup(self, world: World, event: Pickup) -> None:
        hue, player = hue_of(event.item), world.player
        if hue and not hue.mixes and not event.cancelled and _take(world, hue):
            race_of(world).changed_at = world.time
            world.effect("ripple", player.x, player.y, 70, player.tint)

    @hookimpl
    def collide(self, world: World, event: Collision) -> None:
        piece, hue = event.source, hue_of(event.source)
        if hue is None or piece.role != "shot":
            return
        if event.target is not world.player:
            event.cancel()
        elif race_of(world).slots.passes(hue.primaries):
            event.cancel()
            if not piece.intangible:
                _break_through(world, piece, hue)

    @hookimpl(trylast=True)
    def death(self, world: World, event: Death) -> None:
        piece, player = event.source, world.player
        hue = hue_of(piece) if piece else None
        if event.entity is not player or event.cancelled or not piece or not hue:
            return
        worn = race_of(world).worn
        if worn and bool(worn.mixes) == bool(hue.mixes):
            state = f"you were {worn.name.lower()}"
        else:
            state = "you had mixed no colour" if hue.mixes else "you had no colour"
        world.effect("burst", player.x, player.y, 110, hue.color)
        world.effect("shake", size=0.7)
        name = piece.content.name.lower()
        world.lose(f"Hit {'an' if name[:1] in 'aeiou' else 'a'} {name}: {state}")


def _take(world: World, primary: Hue) -> bool:
    """Put a primary in the slots, and say whether that changed them."""
    race = race_of(world)
    before, race.slots = race.slots, race.slots.take(primary.id)
    merged = (hue for hue in mixtures(world) if race.slots.passes(hue.mixes))
    race.worn = next(merged, primary)
    world.player.tint = race.worn.color
    return race.slots != before


def _break_through(world: World, piece: Entity, hue: Hue) -> None:
    """The piece shatters, and with a barrier all of its colour in that row."""
    broken = [piece]
    if isinstance(piece.content, Barrier):
        row = (it for it in world.find("runner:barrier") if abs(it.y - piece.y) < 1)
        broken = [it for it in row if hue_of(it) is hue]
    for part in broken:
        part.intangible = True
        if track.LEFT < part.x < track.RIGHT:
            world.effect("burst", part.x, part.y, 40 if part is piece else 16, hue.color)
    race_of(world).gates += 1
    world.effect("shake", size=0.1)
    world.sound("runner:pass_sound")
