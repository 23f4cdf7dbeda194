from prismcade import Attack, Entity, Steps, hookimpl
from prismcade.plugins.kit import Actor


def script(self: Actor) -> Steps:
    yield self.phases(lumber, self.tuning.phase_2_at, crumble)


def lumber(self: Actor) -> Steps:
    for _ in range(self.tuning.throws):
        self.fan("stone", count=3, spread=40)
        yield self.wait(1)
    yield self.dash(distance=350)
    yield self.blast(radius=140)


def crumble(self: Actor) -> Steps:
    self.tint = "#ff9a6a"
    yield self.shockwave(gaps=3)
    yield self.during(self.beam(seconds=2, sweep=90), shed_stones)
    yield self.stand(1.5)


def shed_stones(self: Actor) -> Steps:
    while True:
        self.ring("stone", count=8, speed=110)
        yield self.wait(self.tuning.shed_every)


@hookimpl
def attack(event: Attack, entity: Entity) -> None:
    """Once it has cracked, it takes half as much damage again."""
    if event.target is entity and entity["phase"] == 2:
        event.amount *= 1.5
