import hashlib
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from mdbench import InputError, Source
from mdbench.core import download
from mdbench.core.sources import fetch_all

CONTENT = b"mir-1,Gout\n" * 500
SHA256 = hashlib.sha256(CONTENT).hexdigest()
ANSWERS = {
    "/whole": (200, CONTENT, len(CONTENT)),
    "/missing": (404, b"gone", 4),
    "/broken": (500, b"", 0),
    "/cut": (200, CONTENT[:100], len(CONTENT)),
    "/cut-with-no-length": (200, CONTENT[:100], None),
    "/wrong": (200, b"<html>Sign in</html>", 20),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.server.refusals:
            self.send_response(self.server.refusals.pop(0))
            self.end_headers()
        elif self.path in ANSWERS:
            status, body, length = ANSWERS[self.path]
            self.send_response(status)
            if length is not None:
                self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("MDBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("MDBENCH_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.refusals, running.pauses = [], [], []
        monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=running.pauses.append))
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def source(server, path):
    return Source("set/pairs.csv", f"http://127.0.0.1:{server.server_port}{path}", SHA256)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/missing", "404 Client Error"),
        ("/broken", "500 Server Error"),
        ("/cut", "100 bytes read, 5400 more expected"),
        ("/wrong", "does not match the known hash"),
        ("/cut-with-no-length", "does not match the known hash"),
        ("/hangs-up", "closed connection without response"),
    ],
)
def test_a_bad_download_leaves_nothing_and_says_what_to_do(server, tmp_path, path, cause):
    wanted = source(server, path)
    with pytest.raises(InputError) as raised:
        wanted.fetch()
    for part in (cause, wanted.url, "set/pairs.csv", "MDBENCH_DATA", SHA256):
        assert part in str(raised.value)
    assert not [each for each in tmp_path.rglob("*") if each.is_file()]
    assert server.pauses == [1, 2]


def test_a_busy_server_is_tried_again(server):
    server.refusals = [429, 503]
    assert source(server, "/whole").fetch().read_bytes() == CONTENT


def test_a_silent_server_is_named_as_a_time_out(server, monkeypatch):
    monkeypatch.setattr(download, "_SILENT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        wanted = Source("a.csv", f"http://127.0.0.1:{silent.getsockname()[1]}/", SHA256)
        with pytest.raises(InputError, match="timed out"):
            wanted.fetch()


def test_a_failed_handshake_is_named_as_tls(server):
    plain = source(server, "/whole")
    with pytest.raises(InputError, match="SSL"):
        replace(plain, url=plain.url.replace("http:", "https:")).fetch()


@pytest.mark.parametrize(("terminal", "shown"), [("1", "5.5/5.5 kB"), ("", "0.0 of 0.0 MB")])
def test_a_download_shows_its_progress(server, monkeypatch, capsys, terminal, shown):
    monkeypatch.setenv("FORCE_COLOR", terminal)
    monkeypatch.setattr(download, "_LARGE_BYTES", 1000)
    source(server, "/whole").fetch()
    printed = capsys.readouterr()
    assert "Downloading pairs.csv" in printed.err and shown in printed.err and not printed.out


def test_a_download_is_quiet_happens_once_and_mends_damage(server, capfd):
    assert not source(server, "/whole").at_hand()
    path = source(server, "/whole").fetch()
    assert source(server, "/whole").at_hand()
    assert source(server, "/whole").fetch() == path and len(server.requests) == 1
    path.write_bytes(b"damaged")
    assert source(server, "/whole").fetch().read_bytes() == CONTENT
    assert capfd.readouterr() == ("", "")


def test_a_local_copy_comes_first_and_is_checked(server, tmp_path):
    local = tmp_path / "data/set/pairs.csv"
    local.parent.mkdir(parents=True)
    local.write_bytes(CONTENT)
    assert source(server, "/whole").fetch() == local
    local.write_bytes(CONTENT[1:])
    with pytest.raises(InputError, match="not the pinned"):
        source(server, "/whole").fetch()
    assert not server.requests


def test_a_failure_lists_every_other_file_that_is_missing(server):
    first, second = source(server, "/missing"), replace(source(server, "/whole"), file="set/b.csv")
    with pytest.raises(InputError) as raised:
        fetch_all([first, second])
    assert f"set/b.csv from {second.url}" in str(raised.value)
