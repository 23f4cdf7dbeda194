"""Neo: The Rainbow Sorcerer. A top-down shooter in which only its own colour hurts an enemy."""

from prismcade import Registry, hookimpl
from prismcade.plugins.kit import Scaling
from prismcade.plugins.neo.rules import (
    bot,
    bottom,
    casting,
    hud,
    hues,
    level,
    lives,
    matching,
    motion,
    rewards,
    stages,
    story,
    wheel,
)


@hookimpl
def register(registry: Registry) -> None:
    registry.kind("hue", hues.Hue)
    registry.kind("level", level.NeoLevel)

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
    }.items():
        registry.verb(name, verb)
    registry.script_verb("wear", hues.wear)

    registry.field(hues.HUE, -1, low=-1, high=360)
    registry.field(hues.RAINBOW, low=0)
    registry.field(lives.NeoLives.field, low=0, high=99)
    registry.field(rewards.ELIXIRS, low=0)
