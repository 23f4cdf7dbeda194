"""Whatever a server or its index does, the cause is given and nothing changes."""

import contextlib
import hashlib
import json
import shutil
import socket
import ssl
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prismcade.core.errors import UserError
from prismcade.core.modding.index import format, transfer
from prismcade.core.modding.index.sources import Sources


def raw(data):
    return lambda handler: handler.wfile.write(data)


def moved(to):
    return raw(f"HTTP/1.0 302 Found\r\nLocation: {to}\r\n\r\n".encode())


@pytest.fixture
def sources(site, home):
    site.put("frost", "1.0", 'requires = ["lib"]')
    site.put("lib")
    sources = Sources(home)
    sources.add(site.publish())
    return sources


def download(sources, folder, id="lib"):
    sources.refresh()
    return sources.download(sources.find(id, "1")[0], folder)


def test_one_bad_download_of_two_installs_neither(sources, site, ok, refused):
    ok("disable", "neo")
    zip = site.folder / "lib-1.0.zip"
    zip.write_bytes(zip.read_bytes().replace(b"1.0", b"6.6"))
    assert "SHA-256 hash does not match" in refused("install", "frost")
    site.put("lib", files={"main.lua": "this is no Lua"})
    site.publish()
    said = refused("install", "frost")
    assert " lib-1.0.zip" in said and "Nothing was installed" in said
    site.answers["/index.json"] = raw(b"HTTP/1.0 200 OK\r\n\r\n<!DOCTYPE html>Log in")
    assert "web page" in refused("install", "frost")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (raw(b"HTTP/1.0 404 \x1b[2J\r\n\r\nGone"), r"no such file \(error 404\)"),
        (raw(b"HTTP/1.0 503 Busy\r\n\r\n"), "error 503"),
        (raw(b"HTTP/1.0 200 OK\r\nContent-Length: 140\r\n\r\nPK"), "connection was cut"),
        (raw(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n9\r\nPK"), "was cut"),
        (raw(b"HTTP/1.0 200 OK\r\n\r\nPK"), "cut short"),
        (raw(b""), "connection was cut"),
        (raw(b"HTTP/1.0 200 OK\r\n\r\n" + bytes(99_999)), "larger than the index says"),
        (moved("/lib-1.0.zip"), "more than 5 times"),
    ],
)
def test_a_failed_download_gives_its_cause(sources, site, tmp_path, answer, words):
    site.answers["/lib-1.0.zip"] = answer
    with pytest.raises(UserError, match=words):
        download(sources, tmp_path)
    assert not any(tmp_path.iterdir())


def test_a_redirect_is_followed_but_never_to_a_file(sources, site, make_site, tmp_path):
    mirror, zip = make_site(), site.folder / "lib-1.0.zip"
    shutil.copy(zip, mirror.folder / "a b.zip")
    site.answers["/lib-1.0.zip"] = moved(f"{mirror.url}/a b.zip")
    assert download(sources, tmp_path).read_bytes() == zip.read_bytes()
    site.answers["/lib-1.0.zip"] = moved(zip.as_uri())
    with pytest.raises(UserError, match="not safe to follow"):
        download(sources, tmp_path)


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\n\r\n", b"HTTP/1.0 200 OK\r\nSlow: "])
def test_a_drip_times_out_also_in_the_headers(site, home, monkeypatch, start):
    def drip(handler):
        handler.wfile.write(start)
        while not site.closing.wait(0.02):
            handler.wfile.write(b" ")

    site.answers["/index.json"] = drip
    monkeypatch.setattr(transfer, "SECONDS", 0.2)
    with pytest.raises(UserError, match="timed out"):
        Sources(home).add(site.url)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"format": 2, "packs": 3}', "newer Prismcade"),
        ('{"format": 1, "pa', "damaged"),
        pytest.param("[" * 100_000, "damaged", id="deep"),
        pytest.param(" " * (format.INDEX_LIMIT + 9), "limit of 8 MB", id="large"),
    ],
)
def test_a_source_with_no_sound_index_is_not_added(site, refused, text, words):
    (site.folder / "index.json").write_text(text)
    assert words in refused("source", "add", site.url)


def test_what_is_no_source_is_refused(site, refused, tmp_path):
    host = site.url.removeprefix("http://")
    for address, words in {
        host: "begins with https://",
        f"ftp://{host}": "begins with https://",
        f"http://me:secret@{host}": "password",
        site.url: "404",
        tmp_path.as_uri(): "no index in",
    }.items():
        assert words in refused("source", "add", address)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        deaf = f"http://127.0.0.1:{ours.getsockname()[1]}"
        assert "cannot be reached" in refused("source", "add", deaf)


def test_no_path_leaves_the_source(sources, site, tmp_path):
    zip = shutil.copy(site.folder / "lib-1.0.zip", tmp_path / "lib.zip")
    entry = json.loads((site.folder / "index.json").read_bytes())["packs"][1]
    for path in ("../lib.zip", str(zip), zip.as_uri(), "a\\..\\..\\b.zip", f"{site.url}/a.zip"):
        with pytest.raises(UserError, match="not one inside"):
            format.read_entry(entry | {"zip": entry["zip"] | {"path": path}})
    sources.remove(site.url)
    sources.add(str(site.folder))
    (site.folder / "lib-1.0.zip").unlink()
    try:
        (site.folder / "lib-1.0.zip").symlink_to(zip)
    except OSError:
        pytest.skip("This system makes no links.")
    with pytest.raises(UserError, match="leaves the source's folder"):
        download(sources, tmp_path)


@pytest.mark.parametrize(
    ("pack", "words"),
    [
        (("other",), "promised lib 1.0, but the zip holds other 1.0"),
        (("lib", "0.9"), "holds lib 0.9"),
        (("lib", "1.0", 'requires = ["more"]'), "not as the index describes"),
        (("lib", "1.0", "", {"plugin.py": ""}), "Python"),
    ],
)
def test_a_zip_must_be_what_was_promised(sources, site, make_site, tmp_path, pack, words):
    data = make_site().put(*pack).read_bytes()

    def swap(packs):
        del packs[1]["hash"]
        packs[1]["zip"] |= {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
        (site.folder / "lib-1.0.zip").write_bytes(data)

    site.publish(swap)
    with pytest.raises(UserError, match=words):
        download(sources, tmp_path)


def test_an_index_stays_text_and_cannot_replace_a_game(sources, site, ok, refused):
    def edit(packs):
        packs[0] |= {"name": "\x1b[2J[bold]Hi\ud800", "description": "a\nb\u202e\x9b[/]"}
        packs.append(packs[1] | {"id": "geowar"})

    site.publish(edit)
    lines = ok("search").out.splitlines()
    assert len(lines) == 3 and all(map(str.isprintable, lines)) and "[bold]Hi" in lines[1]
    assert "plugin geowar is switched off" in refused("install", "geowar")
    ok("enable", "geowar")
    assert "never installed" in refused("install", "geowar")


ZIP = {"path": "a.zip", "size": 1, "sha256": "0" * 64}
ENTRY = {"id": "a", "version": "1", "api": 1, "zip": ZIP}
PLAIN = st.none() | st.booleans() | st.integers() | st.floats() | st.text("a1>=/.\x1b", max_size=6)
VALUES = PLAIN | st.lists(PLAIN) | st.dictionaries(st.sampled_from([*ZIP, "\x1b"]), PLAIN)


@given(st.sampled_from([*ENTRY, "name", "authors", "requires", "icon", "hash"]), VALUES)
def test_no_damaged_entry_raises_anything_but_a_message(key, value):
    with contextlib.suppress(UserError):
        [release] = format.read_index(format.write_index([ENTRY | {key: value}]), "")
        assert "\\x1b" not in repr(release)


def test_a_proxy_is_used_unless_the_host_is_exempt(sources, site, make_site, monkeypatch):
    proxy = make_site()
    monkeypatch.setenv("http_proxy", proxy.url)
    sources.refresh()
    assert proxy.requests == []
    monkeypatch.setenv("no_proxy", "")
    sources.refresh()
    assert proxy.requests == [f"{site.url}/index.json"]


@pytest.mark.skipif(not shutil.which("openssl"), reason="It needs openssl for a certificate.")
@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the system judges certificates.")
def test_https_needs_a_trusted_certificate(make_site, site, home, tmp_path, monkeypatch):
    pem, key = tmp_path / "site.pem", tmp_path / "site.key"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=site -addext"
    words = [*make.split(), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", pem]
    subprocess.run(words, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem, key)
    secure = make_site(tls)
    secure.put("lib")
    with pytest.raises(UserError, match="certificate is not trusted"):
        Sources(home).add(secure.publish())
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    (sources := Sources(home)).add(secure.url)
    assert download(sources, tmp_path).exists()
    secure.answers["/lib-1.0.zip"] = moved(f"{site.url}/lib-1.0.zip")
    with pytest.raises(UserError, match="not safe to follow"):
        download(sources, tmp_path)
