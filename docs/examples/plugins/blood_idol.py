from prismcade import Death, Entity, Steps, hookimpl

PAID = "blood_idol:ranks paid for"


def script(self: Entity) -> Steps:
    """Runs while it is held. Each new rank brings the curse back."""
    while holder := self.owner:
        yield 0.5
        if self.rank > self.state.get(PAID, 0):
            self.world.hurt(holder, 1, steady=True)


@hookimpl(trylast=True)
def death(event: Death, entity: Entity) -> None:
    """Last, since another listener may still cancel the death."""
    if event.killer is entity.owner and not event.cancelled:
        entity.state[PAID] = entity.rank
