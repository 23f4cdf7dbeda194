"""What the objects of a mode's map mean in a run."""

from collections.abc import Mapping

from prismcade.core.sim.model.blueprint import STOCK
from prismcade.core.sim.model.definitions import Body, Content, Mode
from prismcade.core.sim.model.tilemap import PLAYER, Marker


def markers(mode: Mode) -> list[Marker]:
    """In the arena's pixels."""
    map, scale = mode.provenance.map, mode.provenance.map_scale
    return [it._replace(x=it.x * scale, y=it.y * scale) for it in map.markers] if map else []


def body_of(
    type: str, mode: Mode, content: Mapping[str, Content], renamed: Mapping[str, str]
) -> Body | None:
    """What an object's class names. A bare id is of the map's own pack, or else of the mode's or
    of a game that the mode extends."""
    map, ids = mode.provenance.map, (mode.id, *mode.provenance.parents)
    homes = [map.source if map else "", *(id.partition(":")[0] for id in ids), STOCK]
    for id in () if type == PLAYER else (type, *(f"{home}:{type}" for home in homes)):
        found = content.get(renamed.get(id, id))
        if isinstance(found, Body) and not isinstance(found, Mode):
            return found
    return None
