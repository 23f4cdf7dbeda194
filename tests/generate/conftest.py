import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from prismcade.core.tools.generate import designers

# A whole game with levels, so small that trying one takes a few ticks. The core has never heard
# of it, so the tests that use it also show that `generate` serves any game.
TOY = '''
from typing import Annotated
import attrs
from prismcade import Level, Range, Ref, Verb, hookimpl

@attrs.frozen(kw_only=True, eq=False)
class Hill(Level):
    """A hill to climb."""
    played_in = "toy:climb"
    height: Annotated[int, Range(1, 500)] = 1
    """The ticks that it takes."""
    guard: Annotated[str, Ref("enemy")] = "toy:goat"

    @classmethod
    def invent(cls, random, theme, cast):
        guard = random.choice([it.id for it in cast if it.kind == "enemy"])
        return {"name": theme, "height": random.randint(1, 90), "guard": guard}

    @classmethod
    def trial(cls, id):
        return {"extends": "toy:climb", "toy:ascend": {"hill": id}}

@attrs.frozen
class Ascend(Verb):
    hill: Annotated[str, Ref("hill")] = ""

    def update(self, world, group):
        height = world.content(self.hill).height
        if height > 100:
            world.lose()
        elif world.tick == height:
            world.win() if height != 99 else 1 / 0

@hookimpl
def register(registry):
    registry.kind("hill", Hill)
    registry.verb("ascend", Ascend)
    registry.define("mode", "climb")
    registry.define("character", "hiker", {"appears": {"mode": "toy"}})
    registry.define("enemy", "goat", {"appears": {"mode": "toy"}, "description": "It butts."})
'''


class Server(ThreadingHTTPServer):
    """A chat API on loopback that gives prepared answers, and then its last one for ever."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answers, self.requests = [], []
        self.closing = threading.Event()

    def says(self, *contents, finish_reason="stop", **more):
        for content in contents:
            text = json.dumps(content) if isinstance(content, dict) else content
            choice = {"message": {"content": text, **more}, "finish_reason": finish_reason}
            self.sends(200, json.dumps({"choices": [choice]}))

    def sends(self, status, body, **headers):
        def answer(handler):
            handler.send_response(status)
            for name, value in {"Content-Length": len(body.encode()), **headers}.items():
                handler.send_header(name, str(value))
            handler.end_headers()
            handler.wfile.write(body.encode())

        self.answers.append(answer)

    def handle_error(self, request, client_address):
        """A client that hangs up is part of some tests."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append({"path": self.path, "key": self.headers["Authorization"], **body})
        server.answers[min(len(server.requests), len(server.answers)) - 1](self)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def make_server():
    servers = []

    def make():
        servers.append(server := Server())
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    yield make
    for server in servers:
        server.closing.set()
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(make_server):
    return make_server()


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PRISMCADE_API_KEY", raising=False)
    monkeypatch.setattr(designers, "BREATHER", 0)
    (tmp_path / "toy.py").write_text(TOY)


@pytest.fixture
def toy(cli):
    """Generates for the toy game, into `out`."""

    def generate(*more, server=None, count=1, theme="steep"):
        endpoint = ["--endpoint", server.url] if server else []
        flags = ["--plugin", "toy.py", "--out", "out", "--count", count, *endpoint, *more]
        return cli("generate", "toy", theme, *flags)

    return generate
