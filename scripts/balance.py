"""Lets the bot play Geo War, and prints the tables of docs/geowar.md: `python scripts/balance.py`.

A run takes about half a minute. With `--log FILE` each is kept as it ends and is not played again,
so a measurement can be stopped, and taken up or widened later. Start a new file after any tuning.
"""

import argparse
import itertools
import json
import statistics
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from prismcade.plugins.kit import evolutions
from prismcade.testing import Arena

Run = dict[str, Any]

CHARACTERS = "knight,archer,mage,gambler,tinker,valkyrie"
EARLY, FINAL_WAVE, LONGEST = 180, 600, 1200


def play(setup: Run) -> Run:
    """One run, as `prismcade sim` plays it. An evolution counts as the weapon that it was."""
    options = {key: value for key, value in setup.items() if key != "idle"}
    arena = Arena(**options)
    world, player = arena.world, arena.player
    families: dict[str, str] = {}
    held: set[str] = set()
    while not arena.over and world.outcome != "won" and world.time < LONGEST:
        while setup["idle"] and world.prompt:
            arena.choose()
        arena.step(seconds=1, bot=not setup["idle"])
        held |= {it.content.id for it in player.gear if it.content.kind == "weapon"}
        for it in evolutions(player):
            families[it.weapon.id] = families[it.into.id] = it.weapon.name
    result, damage = arena.result(), dict[str, float]()
    for id in held:
        name = families.get(id, id)
        damage[name] = damage.get(name, 0) + result["damage"].get(id, 0)
    ending = {"won": world.outcome == "won", "seconds": world.time, "cause": result["cause"]}
    return {"setup": setup, **ending, "level": result["level"], "damage": damage}


def measure(setups: Iterable[Run], log: Path | None) -> Iterator[Run]:
    lines = log.read_text("utf-8").splitlines() if log and log.exists() else []
    known = [json.loads(line) for line in lines]
    for setup in setups:
        if (run := next((it for it in known if it["setup"] == setup), None)) is None:
            run = play(setup)
            ending = f"{clock(run['seconds'])}, {run['cause'] or 'undecided'}"
            print(f"{setup['character']}, seed {setup['seed']}: {ending}", file=sys.stderr)
            if log:
                with log.open("a", encoding="utf-8") as file:
                    print(json.dumps(run), file=file)
        yield run


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])


def by_character(runs: list[Run]) -> str:
    rows = []
    for name in dict.fromkeys(it["setup"]["character"] for it in runs):
        own = [it for it in runs if it["setup"]["character"] == name]
        lost = [it["seconds"] for it in own if not it["won"]]
        spans = itertools.pairwise((0, EARLY, FINAL_WAVE, float("inf")))
        losses = [sum(start <= it < end for it in lost) for start, end in spans]
        longest = clock(max(it["seconds"] for it in own))
        rows.append((name.title(), len(own), len(own) - len(lost), *losses, longest))
    spells = f"Lost before {clock(EARLY)}", f"Before {clock(FINAL_WAVE)}", "Later"
    return table(("", "Runs", "Wins", *spells, "Longest"), rows)


def by_weapon(runs: list[Run]) -> str:
    rows, wins = [], sum(it["won"] for it in runs)
    for name in sorted({name for it in runs for name in it["damage"]}):
        own = [it for it in runs if name in it["damage"]]
        won = sum(it["won"] for it in own)
        share = statistics.mean(
            it["damage"][name] / (sum(it["damage"].values()) or 1) for it in own
        )
        rows.append((name, len(own), won, f"{won / (wins or 1):.0%}", f"{share:.0%}"))
    return table(("", "Runs", "Wins", "Share of all wins", "Share of damage"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", default="geowar")
    parser.add_argument("--characters", default=CHARACTERS, help="with commas between")
    parser.add_argument("--seed", type=int, default=0, help="the first character's first seed")
    parser.add_argument("--runs", type=int, default=10, help="for each character")
    parser.add_argument("--danger", type=int, default=1)
    parser.add_argument("--players", type=int, default=1)
    parser.add_argument("--locked", action="store_true", help="only what a new player has")
    parser.add_argument("--idle", action="store_true", help="stand still, and take the first card")
    parser.add_argument("--log", type=Path, metavar="FILE")
    given = parser.parse_args()
    shared = {key: getattr(given, key) for key in ("mode", "danger", "players", "idle")}
    shared["unlocked"] = not given.locked
    # No two runs share a seed: the bot's tastes come from it, and would count several times.
    names = given.characters.split(",") * given.runs
    setups = [{**shared, "character": it, "seed": at} for at, it in enumerate(names, given.seed)]
    runs = list(measure(setups, given.log))
    print(by_character(runs), by_weapon(runs), sep="\n\n")


if __name__ == "__main__":
    main()
