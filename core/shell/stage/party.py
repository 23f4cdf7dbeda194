"""Several players in one picture: where the view rests, and the marks that tell them apart."""

from prismcade.core.shell.badges import draw_badge
from prismcade.core.shell.paint import Painter
from prismcade.core.shell.stage.camera import position
from prismcade.core.sim.entities.entity import Entity
from prismcade.core.sim.model.canvas import Point
from prismcade.core.sim.model.inputs import SEAT_COLORS
from prismcade.core.sim.run import Run

#: The share of a glide that is left after a second.
_GLIDE = 0.02
#: The badge of one who is out of view keeps this far inside the view, clear of the HUD.
_INSET = 20, 100


class Middle:
    """The middle of the players who stand. When one falls or rises, it glides to the new one."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._framed: list[Entity] = []
        self._lag = 0j

    def advance(self, seconds: float) -> None:
        self._lag *= _GLIDE**seconds

    def focus(self, between: float) -> Point | None:
        """None until there are players."""
        standing = self._run.world.players or self._framed or self._run.world.party
        if self._framed and standing != self._framed:
            self._lag += _middle(self._framed, between) - _middle(standing, between)
        self._framed = standing
        if not standing:
            return None
        place = _middle(standing, between) + self._lag
        return place.real, place.imag


def _middle(players: list[Entity], between: float) -> complex:
    xs, ys = zip(*(position(it, between) for it in players), strict=True)
    return complex(min(xs) + max(xs), min(ys) + max(ys)) / 2


def draw_marks(run: Run, world: Painter, between: float) -> None:
    """A ring and a badge for each of several. That of one who is out of view waits at the edge."""
    party = run.world.party
    for seat, player in enumerate(party if len(party) > 1 else (), 1):
        if not player.alive or player.hidden:
            continue
        (x, y), radius = position(player, between), player.radius * player.content.sprite_scale + 5
        world.circle(x, y, radius, SEAT_COLORS[seat - 1], 2.5)
        across = zip((x, y - radius - 14), world.origin, world.view, _INSET, strict=True)
        axes = [(at - start, start, size, gap) for at, start, size, gap in across]
        out = not all(0 < at < size for at, _, size, _ in axes)
        x, y = (start + min(max(at, gap * out), size - gap * out) for at, start, size, gap in axes)
        draw_badge(world, seat, x, y, 17)
