"""Hits and emits that answer each other."""

from prismcade.core.sim.runtime.guard import Guard

ENDLESS = "'{}' hooks set each other off without end: check the event first"
#: The most that can be under way, each an answer to the last.
LONGEST_CHAIN = 48


class Chain:
    """What plugins have under way. Each link has who asked, the hook, and any parties."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self.links: list[tuple[object, ...]] = []
        self._cut = False

    def cuts(self, link: tuple[object, ...]) -> bool:
        """Whether listeners have answered each other for too long. From then on the chain takes
        no more answers, or one that branches would start again at every link."""
        own = [it[0] for it in self.links].count(link[0])
        if len(self.links) >= LONGEST_CHAIN or own >= self._guard.acting.nesting:
            # One that answers an event with that very event, all by itself, is simply mistaken.
            if set(self.links[1:]) == {link}:
                raise RuntimeError(ENDLESS.format(link[1]))
            self._cut = True
        return self._cut

    def pop(self) -> None:
        self.links.pop()
        self._cut &= len(self.links) > 1
