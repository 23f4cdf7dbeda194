"""Enemies that change or mix their colours."""

from typing import Annotated, ClassVar

import attrs
from attrs.validators import max_len, min_len

from prismcade import STEP, Attack, Death, Entity, Group, Range, Ref, Seconds, Verb, World, hookimpl
from prismcade.plugins.neo.rules import hues
from prismcade.plugins.neo.rules.hues import ALSO, COMING, HUE, Hue, HueId, hue_of, wear
from prismcade.plugins.neo.rules.matching import caster_of

_STEP, _STARED = "neo:hue_step", "neo:stared_at"
Period = Annotated[float, Range(0.4, 1e6)]


def _step_to(enemy: Entity, step: int, now: str, coming: tuple[str, ...]) -> None:
    """Only a new step changes its colour, so one that a spell has dyed stays so until then."""
    if (before := enemy.state.get(_STEP)) == step:
        return
    enemy.state[_STEP] = step
    enemy.state[COMING] = [it for it in map(enemy.world.content, coming) if isinstance(it, Hue)]
    wear(enemy, now)
    if before is not None:
        enemy.world.effect("ripple", enemy.x, enemy.y, enemy.radius * 2.4, enemy.tint)


@attrs.frozen(kw_only=True)
class Shift(Verb):
    """For an enemy: it goes round some colours. Draw it in greys, since they tint it."""

    ticks_per_update: ClassVar[int] = 3

    hues: tuple[HueId, ...] = attrs.field(validator=min_len(2))
    """Its colours, in order."""
    every: Period = 3
    """The seconds that each lasts."""

    @hookimpl
    def spawn(self, entity: Entity) -> None:
        self._turn(entity, 0)

    def update(self, world: World, group: Group) -> None:
        for enemy in group:
            self._turn(enemy, int(enemy.age / self.every))

    def _turn(self, enemy: Entity, step: int) -> None:
        now, coming = (self.hues[at % len(self.hues)] for at in (step, step + 1))
        _step_to(enemy, step, now, (coming,))


@attrs.frozen(kw_only=True)
class Shells(Verb):
    """For an enemy: its health is in shells of several colours, which break one by one."""

    hues: tuple[HueId, ...] = attrs.field(validator=min_len(2))
    """Their colours, from the outside."""

    @hookimpl
    def spawn(self, entity: Entity) -> None:
        _step_to(entity, 0, self.hues[0], self.hues[1:])

    def update(self, world: World, group: Group) -> None:
        count = len(self.hues)
        for enemy in group:
            step = min(count - 1, max(0, int((1 - enemy.health / enemy.max_health) * count + 1e-6)))
            if step > enemy.state.get(_STEP, 0):
                world.effect("burst", enemy.x, enemy.y, 40, enemy.tint)
                world.sound("neo:shell_sound")
                enemy.radius *= 0.86
            _step_to(enemy, step, self.hues[step], self.hues[step + 1 :])


@attrs.frozen(kw_only=True)
class Blend(Verb):
    """For an enemy: it is two colours at once, and either hurts it. The other is left behind."""

    hues: tuple[HueId, ...] = attrs.field(validator=[min_len(2), max_len(2)])
    """Its two colours."""
    leaves: tuple[Annotated[str, Ref("enemy", needed=False)], ...] = ()
    """For each of them, the enemy that is left when the other has killed it."""

    @hookimpl
    def spawn(self, world: World, entity: Entity) -> None:
        first, second = map(world.content, self.hues)
        if isinstance(first, Hue) and isinstance(second, Hue):
            entity[HUE], entity.state[ALSO] = first.degrees, second

    @hookimpl(tryfirst=True)
    def attack(self, event: Attack, entity: Entity) -> None:
        """It counts as whichever of the two hit it last, for the match and for the chain."""
        other, source = entity.state.get(ALSO), event.source
        if event.target is entity and source and other and hue_of(caster_of(source)) == other:
            entity.state[ALSO], entity[HUE] = hue_of(entity), other.degrees

    @hookimpl(trylast=True)
    def death(self, world: World, event: Death, entity: Entity) -> None:
        if event.entity is entity and not event.cancelled and (other := entity.state.get(ALSO)):
            for hue, id in zip(self.hues, self.leaves, strict=False):
                if hue == other.id and id:
                    world.spawn(id, entity.x, entity.y)


@attrs.frozen(kw_only=True)
class Shy(Verb):
    """For an enemy: once a player has worn its colour for a while, it takes the wheel's next."""

    hue: HueId = "neo:red"
    """The colour that it starts with."""
    after: Seconds = 1.5
    """How long that takes."""

    @hookimpl
    def spawn(self, entity: Entity) -> None:
        wear(entity, self.hue)

    def update(self, world: World, group: Group) -> None:
        if not (palette := hues.palette(world)):
            return
        worn = [hue_of(player) for player in world.players]
        for enemy in group.where(group["y"] > 0):
            now = hues.nearest(palette, enemy[HUE])
            coming = palette[(palette.index(now) + 1) % len(palette)]
            stared = enemy.state[_STARED] = (enemy.state.get(_STARED, 0) + STEP) * (now in worn)
            enemy.state[COMING] = [coming] if stared else []
            if stared > self.after:
                enemy.state[_STARED] = 0
                wear(enemy, coming.id)
                world.effect("ripple", enemy.x, enemy.y, enemy.radius * 2.4, coming.color)
