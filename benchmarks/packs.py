"""How loading grows with the number of installed packs.

Each pack requires the one before, adds five enemies with a picture and patches a stock enemy. A
figure is the median CPU time of loading the library in a fresh process, the homes taking turns.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import Figure
from prismcade.core.modding.packs.install import changing, put_in_place, staging_folder
from prismcade.core.modding.packs.pack import read_pack

COUNTS = (0, 20, 200)
ROUNDS = 7
#: What 200 packs may take, over what 20 take.
MOST = 10

_SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8"><circle r="3"/></svg>'
_MEASURE = """
import sys, time
from prismcade.core.modding.library import load_library, Selection
load_library(Selection(no_mods=True))
start = time.process_time()
library = load_library()
print(time.process_time() - start)
assert not library.faults and len(library.packs) == int(sys.argv[1]), library.faults
"""


def write_pack(root: Path, number: int) -> None:
    requires = f'requires = {{ pack{number - 1} = ">=1" }}' if number else ""
    enemies = "".join(
        f'[enemy.beast{n}]\nextends = "geowar:zombie"\nhealth = {number + 1}\n'
        f'sprite = "beast.svg"\nappears = {{ mode = "geowar", after = {n} }}\n'
        for n in range(5)
    )
    files = {
        "mod.toml": f'id = "pack{number}"\nversion = "1.0"\napi = 1\n{requires}',
        "content/main.toml": f'{enemies}[patch."geowar:zombie"]\nspeed = {{ add = 0.01 }}',
        "assets/beast.svg": _SVG,
    }
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def fill(home: Path, count: int) -> None:
    with changing(home) as state:
        for number in range(count):
            write_pack(staging := staging_folder(state), number)
            put_in_place(pack := read_pack(staging), staging, state)
            state.packs[pack.id]["enabled"] = True


def seconds(home: Path, count: int) -> float:
    command = [sys.executable, "-c", _MEASURE, str(count)]
    return float(subprocess.check_output(command, env={**os.environ, "PRISMCADE_HOME": str(home)}))


def packs() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        homes = {count: Path(scratch, str(count)) for count in COUNTS}
        for count, home in homes.items():
            fill(home, count)
        rounds = [[seconds(home, count) for count, home in homes.items()] for _ in range(ROUNDS)]
    none, few, many = (1000 * statistics.median(column) for column in zip(*rounds, strict=True))
    detail = f"{many:.0f} and {few:.0f} ms; {none:.0f} ms with none"
    yield Figure("Loading 200 packs, over 20", many / few, "×", "at most", MOST, None, detail)
