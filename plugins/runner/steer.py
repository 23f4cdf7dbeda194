"""Moving the runner, by a person or by the bot."""

from __future__ import annotations

import attrs

from prismcade import STEP, Bot, Entity, Group, Verb, World, exact, hookimpl
from prismcade.plugins.runner import track
from prismcade.plugins.runner.race import race_of, runner_of


@attrs.frozen(kw_only=True)
class Steer(Verb):
    """Moves players only left and right: by `move`, or toward `point` while `follow` is held."""

    def update(self, world: World, group: Group) -> None:
        for player in world.players:
            self._steer(world, player)

    def _steer(self, world: World, player: Entity) -> None:
        race, given = race_of(world), world.input_of(player)
        if player.y != track.RUNNER_Y:
            player.y = track.RUNNER_Y
        if race.state != "play":
            return
        x, y = given.vector("move")
        # Up or down, held by habit, turns a key's direction aside but must not slow the runner.
        push = x / max(abs(x), abs(y)) * exact.hypot(x, y) if x else 0
        if not push and given.held("follow"):
            push = _toward(player, given.vector("point")[0])
        room = track.WIDTH / 2 - player.radius
        goal = player.x + push * player.speed * STEP
        goal = min(max(goal, track.MIDDLE - room), track.MIDDLE + room)
        player.vx = (goal - player.x) / STEP
        runner_of(player).trail.append((goal, race.distance, player.tint))

    @hookimpl
    def autoplay(self, world: World, bot: Bot) -> None:
        race, x = race_of(world), bot.player.x
        if race.course and race.course.rows:
            lanes = map(track.lane_x, race.course.rows[0].ways(runner_of(bot.player).slots))
            goal = min(lanes, key=lambda middle: abs(middle - x), default=x)
            bot.actions["move"] = (_toward(bot.player, goal), 0)


def _toward(player: Entity, x: float) -> float:
    """How hard to push, from -1 to 1, to reach a place without overshooting it."""
    reach = max(player.speed * STEP, 1e-6)
    return min(max((x - player.x) / reach, -1), 1)
