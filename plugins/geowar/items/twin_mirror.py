"""The mirror adds shots to each weapon, also to those that come later."""

from prismcade import Entity, Modifier, Steps


def script(self: Entity) -> Steps:
    given: dict[Entity, tuple[int, Modifier]] = {}
    while holder := self.owner:
        for weapon in [it for it in holder.gear if it.matches("weapon")]:
            rank, old = given.get(weapon, (0, None))
            if rank != self.rank:
                if old:
                    old.remove()
                more = self.tuning.shots * self.rank
                given[weapon] = self.rank, weapon.modify("extra_shots", add=more, by=self)
        yield 0.25
