"""The client, against servers on loopback, and the reading of replies."""

import contextlib
import json
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prismcade.core.errors import UsageError, UserError
from prismcade.core.modding.library import Selection, load_library
from prismcade.core.tools.generate.brief import Brief, find_subject
from prismcade.core.tools.generate.chat import Chat, Rejected
from prismcade.core.tools.generate.reply import read

LIBRARY = load_library(Selection(no_mods=True))
SCHEMA = Brief(LIBRARY, find_subject(LIBRARY, "neo:classic"), ["neo"]).schema
WAVE = {"enemy": "neo:cinder_imp", "count": 2}
LEVEL = {"name": "Fine", "waves": [WAVE] * 4}


def ask(url, key="", timeout=30):
    return Chat(url, "", key, timeout).ask([], {}, 0)


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_an_endpoint_may_be_written_in_any_usual_way(server, path):
    server.says("hello")
    assert ask(server.url.removesuffix("/v1") + path) == "hello"
    [request] = server.requests
    assert (request["path"], request["key"]) == ("/v1/chat/completions", None)
    assert "model" not in request


@pytest.mark.parametrize(
    "form", ["{host}", "ftp://{host}", "http://me:pw@{host}", "http://{host}x"]
)
def test_what_is_no_plain_url_is_refused(server, form):
    with pytest.raises(UsageError, match="--endpoint takes"):
        ask(form.format(host=f"127.0.0.1:{server.server_port}"))
    assert not server.requests


def test_neither_a_redirect_nor_a_proxy_setting_leads_to_another_server(make_server, monkeypatch):
    named, other = make_server(), make_server()
    other.says("hello")
    named.sends(307, "", Location=f"{other.url}/chat/completions")
    for name in ("http_proxy", "HTTP_PROXY"):
        monkeypatch.setenv(name, other.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(UserError, match="never followed"):
        ask(named.url)
    assert (len(named.requests), other.requests) == (1, [])


def test_a_server_that_is_not_running_is_named():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(UserError, match=r"Cannot reach http://127\.0\.0\.1"):
            ask(f"http://127.0.0.1:{ours.getsockname()[1]}", timeout=5)


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [
        (401, '{"error": {"message": "Bad key open-sesame"}}', r"Bad key \[key\]\nCheck the key"),
        (404, '{"error": "model not found"}', "404: model not found\nCheck --endpoint and --model"),
        (200, "<html>Welcome</html>", "does not answer as a chat API does. It said: <html>"),
        (200, '{"choices": []}', "does not answer as a chat API does"),
    ],
)
def test_an_answer_that_no_retry_would_mend_stops_it_and_hides_the_key(server, status, body, words):
    server.sends(status, body)
    with pytest.raises(UserError, match=words):
        ask(server.url, "open-sesame")


def test_a_dropped_connection_is_a_cut_off_reply(server):
    server.sends(200, '{"choi', **{"Content-Length": 500})
    server.answers.append(lambda handler: None)
    for _ in range(2):
        with pytest.raises(Rejected, match="cut off"):
            ask(server.url)


def test_a_huge_reply_is_not_read_to_its_end(server):
    server.sends(200, " " * 2**22)
    with pytest.raises(Rejected, match="larger than 2 MB"):
        ask(server.url)


def test_a_reply_that_trickles_in_for_ever_times_out(server):
    def trickle(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        while not server.closing.wait(0.02):
            handler.wfile.write(b" ")

    server.answers.append(trickle)
    with pytest.raises(UserError, match="timed out"):
        ask(server.url, timeout=0.3)


@pytest.mark.parametrize("wrapping", ["%s", "Here:\n```json\n%s\n```", "<think>{hm}</think>%s"])
def test_a_level_is_found_in_a_chatty_reply(wrapping):
    assert read(wrapping % json.dumps(LEVEL), SCHEMA) == LEVEL


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"script": "x.lua"}, "unknown key 'script'"),
        ({"extends": "neo:ember_fields"}, "unknown key 'extends'"),
        ({"appears": {"mode": "geowar"}}, "unknown key 'appears'"),
        ({"name": "a\x1b[2Jb"}, "name holds characters that cannot be shown"),
        ({"name": "ab\ud800"}, "name holds characters that cannot be shown"),
        ({"color": "blue"}, "color must match"),
        ({"waves": [WAVE]}, "waves must have at least 4 entries"),
        ({"waves": [{"count": 1}] * 4}, "waves.1 lacks the key 'enemy'"),
        ({"waves": [{"enemy": "cinder"}] * 4}, "Did you mean 'neo:cinder_imp'"),
        ({"waves": [WAVE | {"count": {"multiply": 9}}] * 4}, "count must be a whole number"),
        ({"waves": [WAVE | {"count": float("nan")}] * 4}, "from 1 to 12, not nan"),
        ({"waves": [WAVE | {"count": 10**400}] * 4}, "from 1 to 12"),
        ({"waves": [WAVE | {"count": True}] * 4}, "not true"),
    ],
)
def test_a_reply_is_only_ever_data_within_the_schema(change, words):
    with pytest.raises(Rejected, match=words):
        read(json.dumps(LEVEL | change), SCHEMA)


PLAIN = st.none() | st.booleans() | st.integers() | st.floats() | st.text('a#0{}"\x00é', max_size=7)
VALUES = PLAIN | st.lists(PLAIN, max_size=5) | st.fixed_dictionaries({"set": PLAIN})


@given(
    st.sampled_from(["name", "color", "waves", "enemy", "side", "pause"]), VALUES, st.integers(0)
)
def test_no_damaged_reply_raises_anything_but_a_rejection(key, value, cut):
    change = {key: value} if key in SCHEMA["properties"] else {"waves": [WAVE | {key: value}] * 4}
    text = json.dumps(LEVEL | change)
    with contextlib.suppress(Rejected):
        assert read(text, SCHEMA).keys() <= SCHEMA["properties"].keys()
    with pytest.raises(Rejected):
        read(text[: cut % len(text)], SCHEMA)
