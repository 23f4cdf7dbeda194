"""Ctrl-C reaches every process of the terminal, also workers that are still starting."""

import os
import signal
import subprocess
import sys

import pytest

# Python runs this first in every process. In a worker it is the moment at which the key is pressed.
PRESS = """
import contextlib, os, signal, sys
if "--multiprocessing-fork" in sys.argv:
    with contextlib.suppress(FileExistsError):
        os.mkdir("pressed")
        os.killpg(0, signal.SIGINT)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")
@pytest.mark.parametrize("command", ["mod check demo", "sim geowar --runs 2"])
def test_ctrl_c_as_workers_start_is_a_clean_exit(make_pack, tmp_path, command):
    make_pack('[enemy.a]\nappears = { mode = "geowar" }')
    (tmp_path / "sitecustomize.py").write_text(PRESS)
    done = subprocess.run(
        [sys.executable, "-m", "prismcade", *command.split()],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=120,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert (done.returncode, done.stderr.strip()) == (130, "")


def test_a_worker_that_dies_with_many_jobs_waiting_gives_one_message(tmp_path):
    (tmp_path / "fatal.py").write_text(
        "import os, prismcade\n@prismcade.hookimpl\ndef tick(world):\n    os._exit(1)\n"
    )
    command = "sim neo --no-mods --plugin fatal.py --runs 1000"
    done = subprocess.run(
        [sys.executable, "-m", "prismcade", *command.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode and done.stderr.strip().endswith("was killed, or crashed.")
    assert "Traceback" not in done.stderr
