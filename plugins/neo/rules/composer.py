"""The seeded generator of levels."""

import re
from collections.abc import Sequence
from random import Random
from typing import get_args

from prismcade import Body, Content, exact
from prismcade.plugins.neo.rules.waves import MOST_WAVES, Formation, Side, Wave

Cast = Sequence[tuple[Content, float]]

#: For each elemental, the words that name its levels, and more that call for it in a theme.
_MOODS = {  # untranslated
    "neo:cinder_imp": ("Ashen Burning Molten Smouldering", "fire flame ember lava volcan red hot"),
    "neo:crystal_automaton": ("Frozen Glass Silent Wintry", "ice icy frost snow cold glaci cyan"),
    "neo:storm_whispling": ("Thundering Restless Golden Howling", "storm lightning wind yellow"),
    "neo:entropic_wraith": ("Hollow Starless Fading Haunted", "void dark shadow night purple"),
}
_PLACES = (  # untranslated
    "Reach",
    "Spires",
    "Hollows",
    "Causeway",
    "Gardens",
    "Steps",
    "Vault",
    "Marsh",
    "Gate",
)


def compose(  # untranslated
    random: Random, cast: Cast, number: int, theme: str = ""
) -> tuple[str, str, tuple[Wave, ...]]:
    """A name, a colour and waves for the level with this number. One enemy leads it."""
    if not cast:
        return "Stillness", "#3040a0", ()
    suited = [it for it in cast if _suits(it[0], theme)]
    cast = [*cast, *suited * 3]
    lead = _draw(random, suited or cast)
    cast = [(enemy, weight * (2.5 if enemy is lead else 1)) for enemy, weight in cast]
    length, waves = min(16, 8 + number), list[Wave]()
    for place in range(length):
        # A level swells toward its end, and so does each level over the last.
        strength = (0.75 + 0.5 * place / length) * (1 + 0.1 * number)
        paired = place > 1 and random.random() < 0.3 + 0.04 * number
        first = _draw(random, cast) if place else lead
        sides: list[Side] = random.sample(get_args(Side), 2)
        if paired:
            second = _draw(random, [it for it in cast if it[0] is not first] or cast)
            waves.append(wave_of(random, second, strength * 0.7, sides[1], 0))
        share, pause = (0.7, random.randint(5, 7)) if paired else (1, random.randint(4, 5))
        waves.append(wave_of(random, first, strength * share, sides[0], pause))
    mood = random.choice(_MOODS.get(lead.id, ("Strange Lost Forgotten",))[0].split())
    color = lead.color if isinstance(lead, Body) else "#3040a0"
    return f"The {mood} {random.choice(_PLACES)}", color, tuple(waves[:MOST_WAVES])


def wave_of(random: Random, enemy: Content, strength: float, side: Side, pause: int) -> Wave:
    """A wave in which the tough come in smaller numbers. A strength of 1 is four imps."""
    health = enemy.health if isinstance(enemy, Body) else 1
    count = strength * min(4.5, 4 * exact.pow(14 / health, 0.65))
    return Wave(
        enemy=enemy.id,
        count=max(1, min(12, int(count + random.random()))),
        formation=random.choice(get_args(Formation)),
        side=side,
        pause=pause,
    )


def _draw(random: Random, cast: Cast) -> Content:
    return random.choices([enemy for enemy, _ in cast], [weight for _, weight in cast])[0]


def _suits(enemy: Content, theme: str) -> bool:
    stems = " ".join((enemy.name, *_MOODS.get(enemy.id, ()))).lower().split()
    words = re.findall(r"\w+", theme.lower())
    return any(word.startswith(stem[:5]) for word in words for stem in stems if stem != "the")
