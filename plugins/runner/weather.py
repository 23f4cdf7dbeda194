"""Darkness, wind and ice."""

from __future__ import annotations

from typing import NamedTuple

from prismcade import World, exact
from prismcade.plugins.runner.track import RUNNER_Y

#: The wind turns about once in this many pixels.
_GUST = 1500


class Weather(NamedTuple):
    dark: float = 0
    wind: float = 0
    slip: float = 0

    @property
    def sight(self) -> float:
        """How far ahead the runner sees."""
        return RUNNER_Y * (1 - self.dark)

    def gust(self, distance: float) -> float:
        """The wind's speed to the right."""
        return self.wind and self.wind * min(max(2 * exact.sin(3 * distance / _GUST), -1), 1)

    def felt(self, world: World) -> Weather:
        """With what the players bring along. No wind is too strong to steer against."""
        players = world.players or [world.player]
        dark, wind, slip = (
            max(own, *(it[f"runner:{name}"] for it in players))
            for name, own in zip(self._fields, self, strict=True)
        )
        return Weather(dark, min(wind, *(it.speed / 2 for it in players)), slip)


CALM = Weather()
