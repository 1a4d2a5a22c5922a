"""Who the real server lets in."""

import http.client
import re
import socket
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.dashboard_client import TOKEN
from genizah_mart.errors import GenizahError
from genizah_mart.web import authentication
from tests.dashboard.browsing import settle
from tests.support import cli, command_line

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's folders")


def ask(port, path, method="GET", **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as client:
        client.request(method, path, headers=headers)
        return client.getresponse()


@pytest.fixture
def cookie(port):
    return ask(port, f"/?token={TOKEN}").headers["Set-Cookie"].partition(";")[0]


@pytest.fixture
def token_file(tmp_path, monkeypatch):
    monkeypatch.delenv(authentication.VARIABLE, raising=False)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    return tmp_path / "genizah-mart/dashboard-token"


@pytest.mark.parametrize(
    "path", ["/", "/sql?token=", "/?token=%D7%90", "/media/a.csv", "/_stcore/upload_file/a/b"]
)
def test_nothing_is_served_without_the_token(port, cookie, path):
    for method in "GET", "PUT":
        assert ask(port, path, method).status == 403
        assert ask(port, path, method, Cookie=f"{cookie}0").status == 403


def test_the_token_is_traded_for_a_cookie_and_leaves_the_address(port, cookie):
    answer = ask(port, f"/pairs?tab=List&token={TOKEN}&low=1")
    assert answer.headers["Location"] == f"http://127.0.0.1:{port}/pairs?tab=List&low=1"
    assert "HttpOnly" in answer.headers["Set-Cookie"] and TOKEN not in cookie
    assert ask(port, "/pairs", Cookie=cookie).status == 200
    assert "token" not in ask(port, "/?token=old", Cookie=cookie).headers["Location"]


def test_a_session_needs_the_cookie_and_our_own_origin(port, cookie):
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    admitted = {"additional_headers": {"Cookie": cookie}}
    with connect(address, proxy=None, **admitted):
        pass
    for options in {}, admitted | {"origin": "http://localhost:1"}:
        with pytest.raises(InvalidStatus, match="403"), connect(address, proxy=None, **options):
            pass


def test_only_its_own_host_and_origin_are_served(port, cookie):
    assert ask(port, "/", Cookie=cookie, Host="elsewhere.invalid").status == 400
    assert ask(port, "/", Cookie=cookie, Origin="http://localhost:1").status == 403


@linux_only
def test_it_listens_on_loopback_only(port):
    listening = rf": (\w+):{port:04X} \w+:0000 0A"
    sockets = "".join(path.read_text() for path in Path("/proc/net").glob("tcp*"))
    assert re.findall(listening, sockets) == [socket.inet_aton("127.0.0.1")[::-1].hex().upper()]


def test_a_busy_port_is_named(served_link, port):
    with pytest.raises(GenizahError, match=f"Port {port} cannot be used"):
        cli("dashboard", "--mart", served_link, "--port", port)


@linux_only
def test_the_token_lasts_in_a_private_file_until_others_can_read_it(token_file, monkeypatch):
    first = authentication.token()
    assert authentication.token() == first == token_file.read_text().strip()
    token_file.chmod(0o644)
    assert authentication.token() != first
    assert stat.S_IMODE(token_file.stat().st_mode) == 0o600
    monkeypatch.setenv(authentication.VARIABLE, "mine")
    assert authentication.token() == "mine"


@linux_only
def test_the_printed_address_of_a_second_dashboard_keeps_both_open(page, token_file, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        other = probe.getsockname()[1]
    command = command_line("dashboard", "--mart", tmp_path / "none.duckdb", "--port", other)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(line.strip() for line in server.stdout if "http://" in line)
            assert address.endswith(f"?token={token_file.read_text().strip()}")
            tab = page.context.new_page()
            tab.goto(address)
            settle(tab, "There is no mart here yet")
            assert tab.url == f"http://127.0.0.1:{other}/"
        finally:
            server.terminate()
    assert page.request.get("/").ok
