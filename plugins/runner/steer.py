"""Moving the runner, by a person or by the bot."""

from __future__ import annotations

import attrs

from prismcade import STEP, Bot, Entity, Group, Verb, World, exact, hookimpl
from prismcade.plugins.runner import track
from prismcade.plugins.runner.bot import Skill, perfect_aim, person_aim
from prismcade.plugins.runner.race import race_of, runner_of


@attrs.frozen(kw_only=True)
class Steer(Verb):
    """Moves players only left and right: by `move`, or toward `point` while `follow` is held."""

    bot: Skill = attrs.field(factory=Skill)
    """How well the bot plays."""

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
        runner, weather, wanted = runner_of(player), race.weather, push * player.speed
        kept = 1 - STEP / weather.slip if weather.slip > STEP else 0
        runner.glide = wanted + (runner.glide - wanted) * kept
        free = player.x + (runner.glide + weather.gust(race.distance)) * STEP
        goal = min(max(free, track.MIDDLE - room), track.MIDDLE + room)
        if goal != free:
            runner.glide = 0
        player.vx = (goal - player.x) / STEP
        runner.trail.append((goal, race.distance, player.tint))

    @hookimpl
    def autoplay(self, world: World, bot: Bot) -> None:
        aim = perfect_aim(world, bot) if self.bot.perfect else person_aim(world, bot, self.bot)
        if aim is not None:
            bot.actions["move"] = (_toward(bot.player, aim), 0)


def _toward(player: Entity, x: float) -> float:
    """How hard to push, from -1 to 1, to reach a place without overshooting it."""
    reach = max(player.speed * STEP, 1e-6)
    skid = runner_of(player).glide * race_of(player.world).weather.slip
    return min(max((x - player.x - skid) / reach, -1), 1)
