"""The anvil raises each player's weakest weapon. Whoever has none left to raise gets cards."""

from prismcade import Event, World, hookimpl
from prismcade.plugins.kit import Weapon


@hookimpl(specname="prismcade:shrine_used")
def shrine_used(world: World, event: Event) -> None:
    for player in world.players if event.shrine.matches("master_anvil") else ():
        unfinished = [
            it
            for it in player.gear
            if isinstance(it.content, Weapon) and it.rank < it.content.max_rank
        ]
        if weakest := min(unfinished, key=lambda it: it.rank, default=None):
            player.give(weakest.content.id)
            text = f"{weakest.content.name} {weakest.rank}"
            world.effect("text", player.x, player.y - 30, color=weakest.content.color, text=text)
        else:
            player["bonus_cards"] += 1
