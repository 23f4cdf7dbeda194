"""When Python's garbage collector runs. It stops the game, so a run makes few cycles."""

import gc

#: How many more objects may be made than freed before a collection. A tick with hundreds of hits
#: passes Python's own 700 with objects that soon go by themselves.
_IN_PLAY = 20_000
_AT_START = 500_000


def starting() -> None:
    """What a process makes until its first library is loaded stays for good."""
    if 0 < gc.get_threshold()[0] < _IN_PLAY:
        gc.set_threshold(_AT_START)


def loaded() -> None:
    """Collect seldom from here on, and never among what the start made."""
    if gc.get_threshold()[0] == _AT_START:
        gc.freeze()
        gc.set_threshold(_IN_PLAY)
