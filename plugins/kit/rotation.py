"""When bosses come, how strong they are, and the final wave that decides the run."""

import math
from typing import Annotated

import attrs

from prismcade import (
    Amount,
    Content,
    Count,
    Death,
    Entity,
    Group,
    Option,
    Range,
    Ref,
    Seconds,
    Share,
    Verb,
    World,
    hookimpl,
    only,
)
from prismcade.plugins.kit.deck import draw_drop, draw_lots
from prismcade.plugins.kit.horde.elites import is_elite
from prismcade.plugins.kit.players import for_party, top_level
from prismcade.plugins.kit.scaling import Factor, ramp, scale
from prismcade.plugins.kit.waves import out_of_sight

_SCHEDULE = "prismcade:boss schedule"
_ALARM, _GOLD = "#ff4d6d", "#ffd54a"


@attrs.define
class Schedule:
    """Where a run stands with its bosses."""

    due: float
    """When the next one arrives, or the final wave."""
    final: bool = False
    """Whether what is due is the final wave."""
    announced: bool = False
    coming: list[Content] = attrs.field(factory=list)
    met: list[Content] = attrs.field(factory=list)
    wave: list[Entity] = attrs.field(factory=list)


def schedule(world: World) -> Schedule | None:
    """The run's schedule, if its mode has a boss rotation."""
    found: Schedule | None = world.state.get(_SCHEDULE)
    return found


def _of_the_horde(world: World, entity: Entity) -> bool:
    """Whether it came with the waves: it is no elite, and was neither summoned nor split off."""
    if entity.owner or entity["generation"] or is_elite(entity):
        return False
    return any(content is entity.content for content, _ in world.pool("waves"))


@attrs.frozen(kw_only=True)
class BossRotation(Verb):
    """For a mode: the pool `bosses` comes one by one, then all at once. Beating that wave wins."""

    every: Annotated[float, Range(1, 1e6)] = 90
    """Seconds between bosses. None repeats until all have come."""
    final_wave: Seconds = 600
    """When they all come."""
    warning: Seconds = 3
    """How long before its arrival a boss is announced."""
    levels_ahead: Count = 5
    """A boss's level is the best player's plus this, fixed on arrival."""
    size: Factor = 2
    """Multiplies a boss's radius."""
    health: Factor = 5
    """Multiplies its health."""
    health_per_level: Amount = 0.2
    """The share that its health grows by with each of its levels after the first."""
    power_per_level: Amount = 0.02
    """The same for its damage."""
    health_ramp: tuple[Amount, ...] = ()
    """Multiplies the share for health by the minute of its arrival, as in `waves`."""
    health_per_player: Amount = 0
    """The share that its health grows by for each standing player after the first."""
    final_strength: Factor = 2
    """Multiplies health, damage and experience in the final wave."""
    final_speed: Annotated[float, Range(0.01, 1.5)] = 1.5
    """Multiplies speed in the final wave. Any faster, and nobody could dodge."""
    final_horde: Share = 0.3
    """The share of the waves that still comes then. A full horde would soak up every shot."""
    reward: Annotated[str, Ref(needed=False)] = ""
    """What each boss leaves, besides something from the pool `boss_drops`."""

    @hookimpl
    def start(self, world: World) -> None:
        # A run that starts on the very second of a boss still meets it.
        turn = max(1, math.ceil(world.time / self.every))
        plan = world.state[_SCHEDULE] = Schedule(0)
        self._plan(world, plan, turn * self.every)

    def outlook(self, world: World) -> str:
        """A line for a HUD: when the next boss comes, or how many of the final wave are left."""
        plan = schedule(world)
        if plan is None:
            return ""
        if plan.wave and plan.final:
            left = [boss for boss in plan.wave if boss.alive]
            return f"Final wave: {len(left)} of {len(plan.wave)} left"
        what = "Final wave" if plan.final else "Endless: boss" if world.outcome == "won" else "Boss"
        minutes, seconds = divmod(max(0, int(plan.due - world.time + 0.999)), 60)
        return f"{what} in {minutes}:{seconds:02}"

    def _plan(self, world: World, plan: Schedule, due: float) -> None:
        plan.final = due >= self.final_wave and world.outcome != "won"
        plan.due = self.final_wave if plan.final else due
        plan.announced = False

    def update(self, world: World, group: Group) -> None:
        plan: Schedule = world.state[_SCHEDULE]
        if world.time < plan.due - self.warning:
            return
        if not plan.announced:
            self._announce(world, plan)
        if world.time < plan.due:
            return
        self._bring(world, plan)
        if not plan.final:
            self._plan(world, plan, plan.due + self.every)
        elif not plan.coming and not any(boss.alive for boss in plan.wave):
            self._victory(world, plan)

    def _announce(self, world: World, plan: Schedule) -> None:
        plan.announced = True
        pool = world.pool("bosses")
        if plan.final:
            plan.coming = [boss for boss, _ in pool]
            world.notice("The final wave: every boss at once", _ALARM, self.warning + 1)
        else:
            if all(boss in plan.met for boss, _ in pool):
                # A new round, which does not open with the boss that closed the last.
                latest, plan.met = plan.met[-1:], []
                pool = [entry for entry in pool if entry[0] not in latest] or pool
            plan.coming = draw_lots(world, [entry for entry in pool if entry[0] not in plan.met])
            plan.met += plan.coming
            for boss in plan.coming:
                world.notice(f"{boss.name} approaches", _ALARM, self.warning)
        if plan.coming:
            world.sound("prismcade:warning_sound")
        for boss in plan.coming:
            world.emit("prismcade:boss_announced", id=boss.id, final=plan.final)

    def _bring(self, world: World, plan: Schedule) -> None:
        if not plan.coming:
            return
        coming, plan.coming = plan.coming, []
        start = world.random.uniform(0, 360)
        for place, content in enumerate(coming):
            boss = world.spawn(content.id, *out_of_sight(world, start + 360 * place / len(coming)))
            if boss is None:
                # A full world only delays it: victory must not come by default.
                plan.coming += [content] if world.content(content.id) else []
            elif plan.final:
                strength = self.final_strength
                scale(boss, health=strength, power=strength, speed=self.final_speed)
                boss["experience"] *= strength
                plan.wave.append(boss)
        if len(plan.coming) < len(coming):
            world.sound("prismcade:roar_sound")
            world.effect("shake", size=0.9 if plan.final else 0.5)

    def _victory(self, world: World, plan: Schedule) -> None:
        world.win("The final wave is beaten", go_on=True)
        self._plan(world, plan, world.time + self.every)
        text = "The last boss has fallen. You may fight on without end, and your victory stands."

        def answer(index: int) -> None:
            if index == 0:
                world.win("The final wave is beaten")

        world.ask("Victory", [Option("Finish"), Option("Go on")], answer, text, "story")

    @hookimpl
    @only("boss", "enemy")
    def spawn(self, world: World, entity: Entity) -> None:
        plan = schedule(world)
        wave = plan.wave if plan and plan.final else None
        if entity.matches("boss"):
            # The copies of a boss that splits are already scaled, and must fall as it did.
            if not entity["generation"]:
                self._scale(world, entity)
            elif wave:
                wave.append(entity)
        elif wave and _of_the_horde(world, entity) and world.random.random() >= self.final_horde:
            entity.remove()

    def _scale(self, world: World, entity: Entity) -> None:
        entity.level = top_level(world) + self.levels_ahead
        gained = entity.level - 1
        growth = self.health_per_level * gained * ramp(self.health_ramp, world.time / 60)
        health = self.health * (1 + growth) * for_party(world, self.health_per_player)
        scale(entity, health=health, power=1 + self.power_per_level * gained, size=self.size)

    @hookimpl(trylast=True)
    @only("boss")
    def death(self, world: World, event: Death) -> None:
        boss = event.entity
        if event.cancelled or not boss.matches("boss"):
            return
        if self.reward:
            world.spawn(self.reward, boss.x - 30, boss.y)
        for content in draw_drop(world, "boss_drops"):
            world.spawn(content.id, boss.x + 30, boss.y)
        world.notice(f"{boss.content.name} is defeated", _GOLD, 2)
        world.effect("burst", boss.x, boss.y, boss.radius * 4, boss.content.color)
        world.effect("ripple", boss.x, boss.y, boss.radius * 9, boss.content.color)
        world.effect("shake", size=0.7)
        world.sound("prismcade:explosion_sound")
