import functools
import gc
import itertools
import json
import math
import os
import subprocess
import sys
import textwrap
import threading
import zipfile
from dataclasses import dataclass
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import HealthCheck, settings

from prismcade.core import language
from prismcade.core.tools.check import checker
from prismcade.testing import Arena

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ["LANGUAGE"] = "en"
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
# Nothing uses BLAS, whose threads would keep the other workers' cores busy as each process starts.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# With no deadline, and no complaint of slow data, the machine's speed decides nothing.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """No collection of garbage need look among the tests' modules."""
    gc.freeze()


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """To number a folder, pytest lists all those before it, which is slow for thousands."""
    parent = tmp_path_factory.mktemp("homes")
    return (parent / f"home{number}" for number in itertools.count())


@pytest.fixture(autouse=True)
def home(homes, monkeypatch):
    """No test sees the real user's files, or another test's."""
    (folder := next(homes)).mkdir()
    monkeypatch.setenv("PRISMCADE_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def english():
    """No test leaves its language to the next."""
    yield
    language.choose("en")


@pytest.fixture(autouse=True)
def any_speed(monkeypatch):
    """`mod check` warns of slow ticks, which on a slow machine are everybody's."""
    monkeypatch.setattr(checker, "SLOW", math.inf)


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


PIECES = """
[enemy.post]
health = 100
speed = 0
damage = 0

[enemy.biter]
health = 100
damage = 10
chase = true

[projectile.dart]
team = "player"
radius = 2
speed = 600
damage = 10

[obstacle.block]
shape = "rect"
width = 200
height = 60

[obstacle.rock]
radius = 50

[pickup.coin]
value = 7
give_score = true

[item.charm]
boost.percent = { power = 50 }
"""


@pytest.fixture
def lab(tmp_path):
    """Makes an arena with a plugin `lab`: a few plain pieces, and any more TOML and Python."""

    def make(toml="", python="", files=None, **options):
        (tmp_path / "lab.toml").write_text(PIECES + textwrap.dedent(toml))
        (tmp_path / "lab.py").write_text("from prismcade import *\n" + textwrap.dedent(python))
        extra = []
        for name, text in (files or {}).items():
            (tmp_path / name).write_text(textwrap.dedent(text))
            extra += [tmp_path / name] * name.endswith(".py")
        return Arena(plugins=[tmp_path / "lab.py", *extra], **options)

    return make


class Files:
    """A folder whose files a test writes and edits."""

    def __init__(self, root):
        self.root = root

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def edit(self, name, old, new):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        self.write(name, text.replace(old, new))


@pytest.fixture
def make_pack(tmp_path):
    """Writes a pack: `content` is its TOML, and other keywords name Lua files."""

    def make(content="", id="demo", manifest="", **lua):
        pack = Files(tmp_path / id)
        pack.write("mod.toml", f'id = "{id}"\nversion = "1.0"\napi = 1\n{manifest}\n')
        pack.write("content/all.toml", content)
        for name, code in lua.items():
            pack.write(f"{name}.lua", code)
        return pack

    return make


class Site(ThreadingHTTPServer):
    """A folder of packs' zips with its index, and a static web host for it on loopback."""

    daemon_threads = True

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), functools.partial(SiteHandler, directory=folder))
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.answers = {}
        """By path, a function of the handler that answers in the file's place."""
        self.closing = threading.Event()

    def put(self, id, version="1.0", manifest="", files=None, name=""):
        path = self.folder / (name or f"{id}-{version}.zip")
        path.parent.mkdir(exist_ok=True)
        api = "" if "api =" in manifest else "api = 1"
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("mod.toml", f'id = "{id}"\nversion = "{version}"\n{api}\n{manifest}')
            for file, data in (files or {}).items():
                archive.writestr(file, data)
        return path

    def publish(self, edit=None):
        """`edit` changes the list of entries afterwards, as a stranger might."""
        from prismcade.core.modding.index.publishing import index_folder

        assert not index_folder(self.folder).left_out
        if edit:
            index = json.loads((self.folder / "index.json").read_bytes())
            edit(index["packs"])
            (self.folder / "index.json").write_text(json.dumps(index))
        return self.url

    def drip(self, handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        while not self.closing.wait(0.05):
            handler.wfile.write(b" ")

    def handle_error(self, request, client_address):
        """A client that hangs up is part of some tests."""


class SiteHandler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.answers.get(self.path, SimpleHTTPRequestHandler.do_GET)(self)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def make_site(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    sites = []

    def make(tls=None):
        sites.append(site := Site(tmp_path_factory.mktemp("site")))
        if tls:
            site.socket = tls.wrap_socket(site.socket, server_side=True)
            site.url = site.url.replace("http", "https")
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        return site

    yield make
    for site in sites:
        site.closing.set()
        site.shutdown()
        site.server_close()


@pytest.fixture
def site(make_site):
    return make_site()
