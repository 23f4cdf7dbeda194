"""What the results and the pause screen tell of a run."""

from __future__ import annotations

from prismcade import Summary, World
from prismcade.plugins.runner.combo import Combo, streak_of
from prismcade.plugins.runner.ghost import ghost_of
from prismcade.plugins.runner.hues import Prize
from prismcade.plugins.runner.lessons import school_of
from prismcade.plugins.runner.race import race_of, verb_of
from prismcade.plugins.runner.zones import Visit, zones_of

_MOST_ZONES = 40


def sum_up(world: World, summary: Summary) -> None:
    race, section = race_of(world), "" if summary.final else "This run"
    summary.drop("", "Damage taken")
    if race.visit:
        summary.line(section, "Zone reached", race.visit.number)
        _road(world, summary, race.visit, race.distance)
    if school := school_of(world):
        summary.line(section, "Lessons", f"{school.done} of {len(school.lessons)}")
    summary.line(section, "Gates passed", race.gates)
    if verb_of(world, Combo):
        summary.line(section, "Best combo", streak_of(summary.player).best)
        summary.line("On the way", "Near misses", world.state.get("runner:near_misses", 0))
    elif race.course and not school:
        summary.line(section, "Speed", f"{race.speed / race.course.pace.top:.0%} of top")
    for id, taken in world.tally("taken").items():
        if isinstance(prize := world.content(id), Prize):
            summary.line("On the way", prize.name, taken, id)
    if ghost := ghost_of(world):
        summary.line(
            "On the way", "Against your ghost", f"{int(world.score) - ghost.scores[-1]:+,}"
        )


def _road(world: World, summary: Summary, visit: Visit, distance: float) -> None:
    """This lap's zones, with how much of each is behind the runner."""
    zones = zones_of(world)[:_MOST_ZONES]
    here = zones.index(visit.zone) if visit.zone in zones else len(zones)
    for place, zone in enumerate(zones):
        share = visit.share(distance) if place == here else float(place < here)
        name = zone.name if visit.lap or place <= here else "???"
        value = f"{share:.0%}" if place == here else ""
        summary.line(f"Lap {visit.lap + 1}" if visit.lap else "The road", name, value, share=share)
