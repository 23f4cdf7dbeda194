import json
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the real user's files, or another test's."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PRISMCADE_HOME", str(folder))
    return folder


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process, which is quick."""
    from prismcade.core.commands.app import run

    def call(*arguments):
        capsys.readouterr()
        status = run([str(word) for word in arguments])
        outcome = Outcome(status, *capsys.readouterr())
        assert "This is a bug" not in outcome.err, outcome.err
        return outcome

    return call


@pytest.fixture
def cli_process():
    """Runs the command line in a process of its own. Keywords set environment variables."""

    def call(*arguments, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "prismcade", *map(str, arguments)],
            env={key: it for key, it in {**os.environ, **environment}.items() if it is not None},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=120,
            check=False,
        )
        assert "Traceback" not in done.stderr and "This is a bug" not in done.stderr, done.stderr
        return Outcome(done.returncode, done.stdout, done.stderr)

    return call
