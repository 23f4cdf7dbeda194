"""Times that do not end on a tick."""

from collections.abc import Iterator

#: Times that are closer than this are the same one, but for rounding.
INSTANT = 1e-7


def slices(seconds: float, most: float) -> Iterator[float]:
    """A time in pieces of a length, of which the last may be shorter. There is always one."""
    while seconds > most + INSTANT:
        yield most
        seconds -= most
    yield seconds
