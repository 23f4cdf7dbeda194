"""What the results and the pause screen say of a run."""

import attrs

from prismcade import Attack, Death, Summary, Verb, World, hookimpl
from prismcade.plugins.neo.rules.casting import Cast
from prismcade.plugins.neo.rules.lookup import is_foe, player_behind, rule
from prismcade.plugins.neo.rules.stages import Flood, Levels
from prismcade.plugins.neo.rules.tally import hurts_player, tally_of


@attrs.frozen(kw_only=True)
class Results(Verb):
    """For a mode: the results show the level reached, the share of mana that hurt an enemy, and
    the most kills in a row with no hit taken."""

    @hookimpl(trylast=True)
    def attack(self, world: World, event: Attack) -> None:
        if event.cancelled:
            return
        if (source := event.source) and source.team == "player":
            if (cast := rule(world, Cast)) and source.content.id == cast.particle:
                tally_of(player_behind(source)).landed += 1
        elif hurts_player(event):
            tally = tally_of(event.target)
            tally.hits_taken, tally.streak = tally.hits_taken + 1, 0

    @hookimpl(trylast=True)
    def death(self, world: World, event: Death) -> None:
        if not event.cancelled and event.killer and is_foe(event.entity):
            tally = tally_of(player_behind(event.killer))
            tally.streak += 1
            tally.best_streak = max(tally.best_streak, tally.streak)

    @hookimpl
    def summary(self, world: World, summary: Summary) -> None:
        tally = tally_of(summary.player)
        for label in ("Level", "Damage taken"):
            summary.drop("", label)
        if rule(world, Levels) or rule(world, Flood):
            summary.line("", "Level reached", int(summary.player.level))
        if tally.cast:
            summary.line("", "Accuracy", f"{min(1, tally.landed / tally.cast):.0%}")
        summary.line("", "Best chain", f"{tally.best_streak} kills unhurt")
