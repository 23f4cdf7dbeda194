"""Records the runs that every machine must play alike: `python scripts/recordings.py`.

Run it after a change that makes them play differently. tests/storage/test_same_everywhere.py
verifies them, and docs/contributing.md says how to do so elsewhere.
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "tests" / "storage" / "recordings"
GEAR = "--give sword=4 --give spinning_axe=3 --give magic_wand=3 --give laser_gun=2"
RUNS = {
    # The last two minutes of the horde, then all the bosses at once.
    "geowar": f"geowar --character archer --start-at 480 --level 20 {GEAR}",
    "neo": "neo",
    "runner": "runner",
    "the_hive": "geowar --character mage --mod mods/the_hive --spawn the_hive:hive_queen=2",
}

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, flags in RUNS.items():
        command = [sys.executable, "-m", "prismcade", "sim", *flags.split(), "--no-mods"]
        command += ["--seed", "1", "--seconds", "180", "--invincible"]
        subprocess.run([*command, "--record", FOLDER / f"{name}.replay"], cwd=ROOT, check=True)
