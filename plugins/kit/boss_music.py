"""The music changes while a boss is about."""

from typing import Annotated, ClassVar

import attrs

from prismcade import Group, Ref, Verb, World, hookimpl
from prismcade.plugins.kit.rotation import schedule

Tune = Annotated[str, Ref("music", needed=False)]

_PLAYING = "prismcade:boss music"
_FADE_IN, _FADE_OUT = 1, 3


@attrs.frozen(kw_only=True)
class BossMusic(Verb):
    """For a mode: play a tune from when a boss arrives until none is left.

    It starts before the boss's script does, so a script that asks for a tune of its own has it.
    """

    ticks_per_update: ClassVar[int] = 30

    music: Tune = ""
    """For any boss."""
    final: Tune = ""
    """For the final wave of `boss_rotation`; by default the same."""

    @hookimpl(specname="prismcade:boss_arrived")
    def begin(self, world: World) -> None:
        plan = schedule(world)
        tune = (plan and plan.final and plan.wave and self.final) or self.music
        if tune and tune != world.state.get(_PLAYING):
            world.state[_PLAYING] = tune
            world.music(tune, _FADE_IN)

    def update(self, world: World, group: Group) -> None:
        if _PLAYING in world.state and not world.count("boss"):
            del world.state[_PLAYING]
            world.music(fade=_FADE_OUT)
