"""The tutorial: each lesson comes round again until the player has done what it asks."""

from __future__ import annotations

import math
from typing import ClassVar

import attrs

from prismcade import Collision, Count, Group, Verb, World, hookimpl
from prismcade.plugins.runner.course import Course, Leg
from prismcade.plugins.runner.hues import HueId
from prismcade.plugins.runner.patterns import Pattern
from prismcade.plugins.runner.powers import spare
from prismcade.plugins.runner.race import race_of
from prismcade.plugins.runner.rules import threat

_SCHOOL = "runner:school"


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Lesson(Pattern):
    """A pattern that is laid as it is written, until it is passed with no wrong touch.

    Its `name` says what to do, and its `description` why. In both, an action's name in braces
    stands for its control.
    """

    pool: ClassVar[str] = "runner:lessons"

    order: Count = 100
    """Its place among the lessons, lowest first."""
    ends_as: HueId = ""
    """The colour that the runner must have after it."""


class School:
    """The course's guide. It lays one lesson, and then open track until that is over."""

    def __init__(self, lessons: list[Lesson]) -> None:
        self.lessons, self.done = lessons, 0
        self.laid = False
        self.mistake = ""

    def __call__(self, world: World, course: Course) -> Leg:
        due, self.laid = not self.laid and self.done < len(self.lessons), True
        return Leg(self.lessons[self.done] if due else None, as_written=True)

    def teach(self, world: World) -> None:
        race, lesson = race_of(world), self.lessons[self.done]
        race.banner = lesson.name, f"{self.mistake} {lesson.description}".strip(), math.inf
        race.goal, self.laid, self.mistake = lesson.ends_as, False, ""


def school_of(world: World) -> School | None:
    school: School | None = world.state.get(_SCHOOL)
    return school


@attrs.frozen(kw_only=True)
class Lessons(Verb):
    """Lays the mode's lessons in place of patterns. No colour kills, and the last lesson wins."""

    @hookimpl(trylast=True)
    def start(self, world: World) -> None:
        lessons = [it for it, _ in world.pool(Lesson.pool) if isinstance(it, Lesson)]
        if lessons and (course := race_of(world).course):
            school = School(sorted(lessons, key=lambda it: it.order))
            course.guide = world.state[_SCHOOL] = school
            school.teach(world)

    @hookimpl
    def collide(self, world: World, event: Collision) -> None:
        piece, player, school = event.source, event.target, school_of(world)
        if school and player in world.players and (hue := threat(piece, player)):
            event.cancel()
            spare(player, piece, hue)
            school.mistake = f"You were not {hue.name.lower()}. Once more!"

    def update(self, world: World, group: Group) -> None:
        race, school = race_of(world), school_of(world)
        if not (school and race.course and school.laid) or race.course.rows:
            return
        if race.goal and not (race.worn and race.worn.id == race.goal):
            school.mistake = school.mistake or "Missed. Once more!"
        # With its colour switched off, a lesson could never be passed.
        if not school.mistake or (race.goal and not world.content(race.goal)):
            school.done, school.mistake = school.done + 1, ""
            world.sound("runner:combo_sound")
        if school.done < len(school.lessons):
            school.teach(world)
        else:
            world.win("You can mix. The road is yours.")
