"""Moving the runner, by a person or by the bot."""

from __future__ import annotations

import attrs

from prismcade import STEP, Bot, Group, Verb, World, exact, hookimpl
from prismcade.plugins.runner import track
from prismcade.plugins.runner.race import race_of


@attrs.frozen(kw_only=True)
class Steer(Verb):
    """Moves the player only left and right: by `move`, or toward `point` while `follow` is held."""

    def update(self, world: World, group: Group) -> None:
        player, race = world.player, race_of(world)
        if player.y != track.RUNNER_Y:
            player.y = track.RUNNER_Y
        if race.state != "play":
            return
        x, y = world.input.vector("move")
        # Up or down, held by habit, turns a key's direction aside but must not slow the runner.
        push = x / max(abs(x), abs(y)) * exact.hypot(x, y) if x else 0
        if not push and world.input.held("follow"):
            push = _toward(world, world.input.vector("point")[0])
        room = track.WIDTH / 2 - player.radius
        goal = player.x + push * player.speed * STEP
        goal = min(max(goal, track.MIDDLE - room), track.MIDDLE + room)
        player.vx = (goal - player.x) / STEP
        race.trail.append((goal, race.distance, player.tint))

    @hookimpl
    def autoplay(self, world: World, bot: Bot) -> None:
        race, x = race_of(world), world.player.x
        if race.course and race.course.rows:
            lanes = map(track.lane_x, race.course.rows[0].ways(race.slots))
            goal = min(lanes, key=lambda middle: abs(middle - x), default=x)
            bot.actions["move"] = (_toward(world, goal), 0)


def _toward(world: World, x: float) -> float:
    """How hard to push, from -1 to 1, to reach a place without overshooting it."""
    reach = max(world.player.speed * STEP, 1e-6)
    return min(max((x - world.player.x) / reach, -1), 1)
