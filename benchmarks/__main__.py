"""`python scripts/run.py benchmark [NAME ...]`: prints a table, and exits 1 on a shortfall."""

import os
import platform
import sys

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import numpy as np

from benchmarks import bullets, contest, crowds, games, maps, packs, processes, release
from benchmarks.report import HEADER

MEASURES = {
    "large": contest.large,
    "small": contest.small,
    "scaling": contest.scaling,
    "release": release.geo_war,
    "drawing": release.drawing,
    "geowar": games.geo_war,
    "start": processes.start_up,
    "lua": release.lua,
    "memory": processes.memory,
    "crowds": crowds.crowds,
    "maps": maps.maps,
    "bullets": bullets.bullets,
    "packs": packs.packs,
    "hours": processes.hours,
}


def main(names: list[str]) -> int:
    if unknown := [name for name in names if name not in MEASURES]:
        print(f"There is no '{unknown[0]}'. Choose from: {', '.join(MEASURES)}.", file=sys.stderr)
        return 2
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"{machine}, Python {platform.python_version()}, NumPy {np.__version__}\n\n{HEADER}")
    short = False
    for name in names or MEASURES:
        for figure in MEASURES[name]():
            print(figure.row(), flush=True)
            short |= not figure.reaches(figure.must)
    return int(short)


sys.exit(main(sys.argv[1:]))
