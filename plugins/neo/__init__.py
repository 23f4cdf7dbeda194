"""Neo: The Rainbow Sorcerer. A top-down shooter in which only its own colour hurts an enemy."""

from prismcade import Registry, hookimpl
from prismcade.plugins.kit import Scaling
from prismcade.plugins.neo.campaign import absorbing, chain, dash, director, grades, magic, stage
from prismcade.plugins.neo.rules import (
    bot,
    bottom,
    bounds,
    casting,
    changing,
    hud,
    hues,
    level,
    lives,
    matching,
    motion,
    results,
    rewards,
    shackles,
    spray,
    stages,
    story,
    wheel,
)

_show_grades = grades.show


@hookimpl
def register(registry: Registry) -> None:
    registry.kind("hue", hues.Hue)
    registry.kind("level", level.NeoLevel)
    registry.kind("neo:stage", stage.CampaignStage)
    registry.kind("neo:spell", magic.Spell)

    for name, verb in {
        "match": matching.Match,
        "wheel": wheel.Wheel,
        "cast": casting.Cast,
        "lives": lives.NeoLives,
        "bottom": bottom.Bottom,
        "drops": rewards.Drops,
        "ultimate": rewards.Ultimate,
        "pace": Scaling,
        "levels": stages.Levels,
        "flood": stages.Flood,
        "story": story.Story,
        "hud": hud.Hud,
        "bot": bot.Autoplay,
        "descend": motion.Descend,
        "billow": casting.Billow,
        "pull": motion.Pull,
        "charge": rewards.Charge,
        "fade": rewards.Fade,
        # Names that came after the first release keep the namespace, and so shadow no plugin's own.
        "neo:bounds": bounds.Bounds,
        "neo:results": results.Results,
        "neo:stages": director.Stages,
        "neo:absorb": absorbing.Absorb,
        "neo:chain": chain.Chain,
        "neo:dash": dash.Dash,
        "neo:spells": magic.Spells,
        "neo:shift": changing.Shift,
        "neo:shells": changing.Shells,
        "neo:blend": changing.Blend,
        "neo:shy": changing.Shy,
        "neo:spray": spray.Spray,
        "neo:shackled": shackles.Shackled,
    }.items():
        registry.verb(name, verb)
    registry.script_verb("wear", hues.wear)

    registry.field(hues.HUE, -1, low=-1, high=360)
    registry.field(hues.RAINBOW, low=0)
    registry.field(lives.NeoLives.field, low=0, high=99)
    registry.field(rewards.ELIXIRS, low=0)
    registry.field(chain.LINKS, low=0, description="The links of a player's chain.")
    registry.field(absorbing.ABSORBED, low=0, description="The shots that a player has absorbed.")
