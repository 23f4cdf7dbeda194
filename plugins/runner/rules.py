"""What touching a colour does."""

from __future__ import annotations

import attrs

from prismcade import Collision, Death, Entity, Pickup, Verb, World, hookimpl
from prismcade.plugins.runner import track
from prismcade.plugins.runner.hues import Barrier, Hue, HueId
from prismcade.plugins.runner.race import count, hue_named, hue_of, mixtures, race_of, runner_of

_TAKEN_BY = "runner:taken by"


@attrs.frozen(kw_only=True)
class HueRules(Verb):
    """Primary fields fill a player's slots, and only its own colour lets it through the rest."""

    starts_as: HueId = ""
    """The primary that each player starts with. By default the slots are empty."""

    @hookimpl
    def start(self, world: World) -> None:
        if hue := hue_named(world, self.starts_as):
            for player in world.players:
                _take(player, hue)

    @hookimpl(trylast=True)
    def pickup(self, world: World, event: Pickup) -> None:
        hue, player = hue_of(event.item), event.collector
        if hue is None or hue.mixes or event.cancelled:
            return
        if _take(player, hue):
            runner_of(player).changed_at = world.time
            world.effect("ripple", player.x, player.y, 70, player.tint)
            worn = runner_of(player).worn or hue
            world.emit("runner:hue_changed", player=player, hue=worn.id)
        # The course can be passed only with its fields, so one stays until all have had it.
        taken_by = event.item.state.setdefault(_TAKEN_BY, [])
        taken_by.append(player)
        if any(it not in taken_by for it in world.players):
            event.cancel()

    @hookimpl
    def collide(self, world: World, event: Collision) -> None:
        piece, hue, players = event.source, hue_of(event.source), world.players
        if hue is None:
            return
        if piece.role != "shot":
            if event.target in piece.state.get(_TAKEN_BY, ()):
                event.cancel()
        elif event.target not in players:
            event.cancel()
        elif _passes(event.target, hue):
            event.cancel()
            # It stays whole while there is anyone whom it would stop.
            if not piece.intangible and all(_passes(it, hue) for it in players):
                pass_gate(event.target, piece, hue)

    @hookimpl(trylast=True)
    def death(self, world: World, event: Death) -> None:
        piece, player = event.source, event.entity
        hue = hue_of(piece) if piece else None
        if player not in world.players or event.cancelled or not piece or not hue:
            return
        worn = runner_of(player).worn
        if worn and bool(worn.mixes) == bool(hue.mixes):
            state = f"you were {worn.name.lower()}"
        else:
            state = "you had mixed no colour" if hue.mixes else "you had no colour"
        world.effect("burst", player.x, player.y, 110, hue.color)
        world.effect("shake", size=0.7)
        name = piece.content.name.lower()
        if world.players == [player]:
            world.lose(f"Hit {'an' if name[:1] in 'aeiou' else 'a'} {name}: {state}")


def threat(piece: Entity, player: Entity) -> Hue | None:
    """The colour of a piece that this player must not touch; None for anything else."""
    hue = hue_of(piece) if piece.role == "shot" and not piece.intangible else None
    return None if hue is None or _passes(player, hue) else hue


def _passes(player: Entity, hue: Hue) -> bool:
    return runner_of(player).slots.passes(hue.primaries)


def _take(player: Entity, primary: Hue) -> bool:
    """Put a primary in the slots, and say whether that changed them."""
    runner = runner_of(player)
    before, runner.slots = runner.slots, runner.slots.take(primary.id)
    merged = (hue for hue in mixtures(player.world) if _passes(player, hue))
    runner.worn = next(merged, primary)
    player.tint = runner.worn.color
    return runner.slots != before


def pass_gate(player: Entity, piece: Entity, hue: Hue) -> None:
    world = player.world
    shatter(world, piece, hue)
    race_of(world).gates += 1
    count(world, "runner:gates")
    runner_of(player).glad_at = world.time
    world.effect("shake", size=0.1)
    world.sound("runner:pass_sound")
    passed = {"player": player, "piece": piece, "hue": hue.id}
    world.emit("runner:gate_passed", passed, gates=race_of(world).gates)


def shatter(world: World, piece: Entity, hue: Hue) -> None:
    """The piece shatters, and with a barrier all of its colour in that row."""
    broken = [piece]
    if isinstance(piece.content, Barrier):
        row = (it for it in world.find("runner:barrier") if abs(it.y - piece.y) < 1)
        broken = [it for it in row if hue_of(it) is hue]
    for part in broken:
        part.intangible = True
        if track.LEFT < part.x < track.RIGHT:
            world.effect("burst", part.x, part.y, 40 if part is piece else 16, hue.color)
