"""Runs a command in a copy of a home for each point at which it could be cut short.

Arguments: `kill` or `fill`, the home, a folder for the homes that result, and the command.
"""

import errno
import itertools
import os
import shutil
import sys
from pathlib import Path

from prismcade.core.commands.app import run

how, home, results, *command = sys.argv[1:]
GROWS = ("open", "os.mkdir")
CHANGES = (*GROWS, "os.rename", "os.remove", "os.rmdir")
watch = None


def audit(event, arguments):
    global watch
    reads = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if watch and event in CHANGES and not reads and "__pycache__" not in str(arguments[0]):
        paused, watch = watch, None
        try:
            paused(event)
        finally:
            watch = paused


def fill_after(room):
    def spend(event):
        nonlocal room
        room -= event in GROWS
        if room < 0 and event in GROWS:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    return spend


sys.addaudithook(audit)
numbers = itertools.count()
if how == "kill":
    # What is on the disk just before a change is what a kill at that point would leave.
    def watch(event):
        shutil.copytree(home, Path(results, str(next(numbers))))

    sys.exit(run(command))
for room in numbers:
    watch = None
    os.environ["PRISMCADE_HOME"] = str(shutil.copytree(home, Path(results, str(room))))
    watch = fill_after(room)
    if run(command) == 0:
        break
