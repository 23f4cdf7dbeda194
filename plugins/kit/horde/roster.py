"""Which enemies a stage favours."""

from collections.abc import Mapping

import attrs

from prismcade import Amount, Content, Label, Verb, World


@attrs.frozen(kw_only=True)
class Roster(Verb):
    """For a mode with `waves`: change the mix of the enemies that it has from another mode."""

    weights: Mapping[Label, Amount] = attrs.field(factory=dict)
    """Multiplies the weight of those with an id or tag: `{ undead = 2, "geowar:bat" = 0 }`."""


def horde(world: World) -> list[tuple[Content, float]]:
    """The pool `waves`, as the mode's roster leaves it."""
    pool = world.pool("waves")
    for _, verb in world.mode.verbs:
        if type(verb) is Roster:
            for label, factor in verb.weights.items():
                pool = [
                    (it, weight * factor if it.matches(label) else weight) for it, weight in pool
                ]
            pool = [entry for entry in pool if entry[1]]
    return pool
