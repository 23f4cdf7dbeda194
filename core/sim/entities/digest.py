"""The state hash."""

import hashlib
from collections.abc import Sequence

from prismcade.core.sim.entities.columns import FLOAT_AT, Table

#: These depend on which other content is installed, or on who is watching, and not on play.
_UNHASHED = ("kind", "credit", "maker", "account", "hooks", "tracked", "recorded")


def digest(table: Table, ids: Sequence[str], rest: str) -> str:
    """Of every entity in play, and of some text that stands for the rest of the run."""
    rows, total = table.live().nonzero()[0], hashlib.blake2b(digest_size=16)
    for name, column in sorted(table.f.items()):
        values = column[rows] + 0.0  # -0 and 0 are one number
        # A field that nothing in this run uses must not tell one installation from another.
        if name in FLOAT_AT or (values != table.fields[name].default).any():
            total.update(values.tobytes())
    for name, whole in table.i.items():
        if name not in _UNHASHED:
            total.update(whole[rows].tobytes())
    total.update(" ".join([ids[kind] for kind in table.i["kind"][rows].tolist()]).encode())
    total.update(rest.encode())
    return total.hexdigest()
