"""Finds content that makes more of itself without end."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from prismcade import Body, Lint

#: A line that is this many times larger after so many generations is taken to be endless.
_GROWTH, _GENERATIONS = 1000, 200
_MOST_COPIES = 25_000


def _offspring(body: Body) -> Iterator[tuple[str, str, float]]:
    """The key that names each thing that a piece's verbs make, its id, and how many."""
    for name, verb in body.verbs:
        key = partial(getattr, verb)
        if name in ("shoot", "orbit", "ray"):  # These go on, so one at a time is several in a life.
            yield f"{name}.shot", key("shot"), max(2, key("count", 1))
        elif name == "prismcade:burst" and key("after") <= (life := body.lifetime or 1e6):
            times = 1 + (life - key("after")) // (key("every") or math.inf)
            yield f"{name}.shot", key("shot"), key("count") * times
        elif name == "drop" and body.role == "fighter":
            yield "drop.spawn", key("spawn"), key("count") * key("chance")


def lint_broods(check: Lint) -> None:
    """Warn of each link in a circle of content that grows as it goes round."""
    bodies = [it for it in check.content.values() if isinstance(it, Body)]
    places = {body.id: place for place, body in enumerate(bodies)}
    links = [(body.id, *link) for body in bodies for link in _offspring(body) if link[1] in places]
    parents = np.array([places[link[0]] for link in links], np.intp)
    children = np.array([places[link[2]] for link in links], np.intp)
    counts = np.array([link[3] for link in links], float)
    # Only a link on such a circle has ever more behind it as well as ahead.
    ahead, behind = np.ones((2, len(bodies)))
    for _ in range(_GENERATIONS):
        ahead = np.bincount(parents, counts * ahead[children], len(bodies)).clip(0, 1e12)
        behind = np.bincount(children, counts * behind[parents], len(bodies)).clip(0, 1e12)
        if not ahead.any():
            return
    for at in ((ahead[children] > _GROWTH) & (behind[parents] > _GROWTH)).nonzero()[0]:
        id, key, child, _ = links[at]
        way = "itself" if child == id else f"{child}, which leads back to it"
        check.warn(key, f"{id} can multiply without end: it makes {way}.", id)


def lint_split(check: Lint, count: int, generations: int) -> None:
    if math.prod([count] * min(generations, 20)) > _MOST_COPIES:
        text = f"{check.piece.id} can multiply without end: one becomes over {_MOST_COPIES:,}."
        check.warn("generations", text)
