"""How stored runs are put into words, on the screen and in the terminal."""

from datetime import datetime

from prismcade.core.sim.model.clock import RATE
from prismcade.core.storage.replay import Replay


def clock(ticks: int) -> str:
    return "{}:{:02}".format(*divmod(ticks // RATE, 60))


def when(date: str) -> str:
    """A stored date, as the clock showed it where the run was played."""
    try:
        return datetime.fromisoformat(date).strftime("%Y-%m-%d %H:%M")
    except ValueError:
        return date[:16]


def ending(replay: Replay) -> str:
    if replay.result.outcome != "timeout":
        return replay.result.outcome
    return "stopped" if replay.complete else "cut off"


def on_danger(level: int) -> str:
    """The end of a line about a run. The first level is the plain game, and goes unsaid."""
    return f", on danger {level}" if level > 1 else ""


def summary(replay: Replay) -> list[str]:
    """A replay's result, which needs nothing but its header."""
    result = replay.result
    who = f", as {result.character}" if result.character else ""
    cause = f" ({result.cause})" if result.cause else ""
    marks = f". Marked: {', '.join(replay.marks)}" if replay.marks else ""
    lines = [
        f"{result.mode}, seed {result.seed}{who}: {ending(replay)} at {clock(result.ticks)}{cause}",
        f"Score {result.score:,}, level {result.level}{on_danger(result.danger)}{marks}",
    ]
    if replay.date:
        version = replay.setup.versions.get("prismcade", "")
        lines.append(f"Recorded {when(replay.date)} with Prismcade {version}".rstrip())
    return lines
