"""What is counted of a player's run, for the results and the grades."""

from prismcade import Attack, Entity

_TALLY = "neo:tally"


class Tally:
    def __init__(self) -> None:
        self.cast = 0
        """Particles of mana."""
        self.landed = 0
        """Those that hurt an enemy."""
        self.hits_taken = 0
        self.streak = 0
        """Kills since the last hit that was taken."""
        self.best_streak = 0


def tally_of(player: Entity) -> Tally:
    if _TALLY not in player.state:
        player.state[_TALLY] = Tally()
    tally: Tally = player.state[_TALLY]
    return tally


def hurts_player(event: Attack) -> bool:
    return not event.cancelled and event.amount > 0 and event.target in event.target.world.players
