"""What a level file holds."""

from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar

import attrs
from attrs.validators import max_len, min_len

from prismcade import Color, Content, Level
from prismcade.plugins.neo.rules import composer
from prismcade.plugins.neo.rules.waves import MOST_WAVES, Wave

#: Generated levels are first met after the three written ones, and are tried at that pace.
_FIRST_GENERATED = 4


@attrs.frozen(kw_only=True, eq=False, repr=False)
class NeoLevel(Level):
    """A level of Neo, a top-down shooter. Waves of enemies come down from the top of the screen,
    and each must be shot with its own colour before it reaches the bottom. A good level has 8 to
    14 waves of 2 to 7 enemies, starts gently, and then mixes colours."""

    played_in: ClassVar[str] = "neo:endless"
    first_at: ClassVar[int] = _FIRST_GENERATED

    color: Color = "#3040a0"
    """The colour of its sky."""
    waves: tuple[Wave, ...] = attrs.field(validator=[min_len(4), max_len(MOST_WAVES)])
    """What comes, in order."""

    @classmethod
    def invent(cls, random: Random, theme: str, cast: Sequence[Content]) -> dict[str, Any]:
        enemies = [(it, 1.0) for it in cast if it.kind == "enemy"]
        name, color, waves = composer.compose(random, enemies, _FIRST_GENERATED, theme)
        return {"name": name, "color": color, "waves": [attrs.asdict(wave) for wave in waves]}

    @classmethod
    def trial(cls, id: str) -> dict[str, Any]:
        return {"extends": cls.played_in, "neo:levels": {"only": id, "start": _FIRST_GENERATED}}
