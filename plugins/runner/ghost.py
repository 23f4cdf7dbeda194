"""The ghost of the best run: where it steered, and what it had scored, at each distance."""

from __future__ import annotations

from typing import Any, NamedTuple

import attrs

from prismcade import Group, Verb, World, hookimpl
from prismcade.plugins.runner import track
from prismcade.plugins.runner.race import race_of

BEATEN = "runner:ghost_beaten"
_BEST, _OWN = "runner:ghost", "runner:path"
#: The pixels of track from one note to the next, and the most notes: a quarter of an hour's.
_SPACING, _MOST = 80, 6000


class Path(NamedTuple):
    places: list[int]
    scores: list[int]

    @property
    def length(self) -> float:
        return (len(self.places) - 1) * _SPACING

    def at(self, distance: float) -> tuple[float, float]:
        """Its x and its score."""
        index, share = divmod(min(max(distance, 0), self.length) / _SPACING, 1)
        x, score = (it[int(index) : int(index) + 2] for it in self)
        return x[0] + (x[-1] - x[0]) * share, score[0] + (score[-1] - score[0]) * share


def ghost_of(world: World) -> Path | None:
    ghost: Path | None = world.state.get(_BEST)
    return ghost


@attrs.frozen(kw_only=True)
class Ghost(Verb):
    """Keeps the mode's best run, and the day's best daily run, to race against."""

    @hookimpl
    def start(self, world: World) -> None:
        world.state[_OWN] = Path([], [])
        world.state[_BEST] = _best(world, _shelf(world).get(_slot(world)))

    def update(self, world: World, group: Group) -> None:
        own, ghost = world.state[_OWN], ghost_of(world)
        while own.length + _SPACING <= race_of(world).distance and len(own.places) < _MOST:
            own.places.append(round(world.player.x))
            own.scores.append(int(world.score))
        if ghost and not world.state.get(BEATEN) and int(world.score) > ghost.scores[-1]:
            world.state[BEATEN] = 1
            world.sound("runner:combo_sound")
            world.effect("text", track.MIDDLE, track.RUNNER_Y + 60, text="GHOST BEATEN")

    @hookimpl
    def end(self, world: World) -> None:
        own, ghost, score = world.state.get(_OWN), ghost_of(world), int(world.score)
        if own and own.places and not world.cheats and score > (ghost.scores[-1] if ghost else 0):
            # Filed by its score, so that of two windows' runs the better wins, not the later.
            run = [world.daily, own.places, [*own.scores[:-1], score]]
            world.saved["ghosts"] = {**_shelf(world), _slot(world): {str(score): run}}


def _slot(world: World) -> str:
    return f"{world.mode.id} daily" if world.daily else world.mode.id  # untranslated


def _shelf(world: World) -> dict[str, Any]:
    found = world.saved.get("ghosts")
    return found if isinstance(found, dict) else {}


def _best(world: World, runs: object) -> Path | None:
    """What is not a run, as in a file that was edited, is passed over."""
    paths = []
    for run in runs.values() if isinstance(runs, dict) else ():
        match run:
            case [world.daily, [_, *_] as places, [*scores]] if len(places) == len(scores):
                if all(type(it) is int and abs(it) <= 1e12 for it in (*places, *scores)):
                    paths.append(Path(list(places), scores))
    return max(paths, key=lambda it: it.scores[-1], default=None)
