"""A black hole takes a moment to open, and closes when it has fed or its maker is gone."""

from prismcade import STEP, Attack, Canvas, Entity, Steps, World, hookimpl
from prismcade.plugins.kit import Actor

_OPENING, _CLOSING = 1.2, 0.3
#: It does not open with Neo this close, so that there is always time to walk away.
_ELBOW_ROOM = 70


def script(self: Actor) -> Steps:
    size, maker = self.content.radius, self.owner
    self.intangible = True
    while self.age < _OPENING or self.nearest_foe(size + _ELBOW_ROOM):
        share = min(1, self.age / _OPENING)
        self.radius, self.opacity = size * (0.2 + 0.6 * share), 0.3 + 0.4 * share
        yield
    self.radius, self.opacity, self.intangible = size, 1, False
    self.world.effect("ripple", self.x, self.y, 200, self.content.color)
    while self.lifetime > _CLOSING and (maker is None or maker.alive):
        yield
    self.intangible, self.lifetime = True, _CLOSING
    while True:
        self.radius -= size * STEP / _CLOSING
        yield


@hookimpl
def spawn(entity: Entity) -> None:
    entity.intangible = True
    entity.radius *= 0.2


@hookimpl(trylast=True)
def attack(event: Attack, entity: Entity) -> None:
    if event.source is entity:
        entity.remove()


@hookimpl
def draw(world: World, canvas: Canvas) -> None:
    for hole in world.find("black_hole"):
        x, y = canvas.position(hole)
        if not hole.intangible:
            for ring in range(3):
                nearness = (canvas.time * 0.7 + ring / 3) % 1
                color = f"#c890ff{int(80 * nearness):02x}"
                canvas.below.circle(x, y, 170 - 130 * nearness, color, 2)
        elif hole.lifetime > _CLOSING:
            canvas.below.circle(x, y, 56, "#ff3b4e", 3)
