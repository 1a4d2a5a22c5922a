"""Start the dashboard, and visit it as a browser does but without drawing."""

import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

TOKEN = secrets.token_hex()
_PATIENCE_SECONDS = 120


class Visit(NamedTuple):
    """How long a page took, and its tables and descriptions."""

    seconds: float
    content: list[bytes]


@contextmanager
def serving(mart: Path, folder: Path | None = None, token: str = TOKEN) -> Iterator[int]:
    """Run `genizah-mart dashboard` from `folder`, and yield its port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        sys.executable,
        "-m",
        "genizah_mart",
        "dashboard",
        "--mart",
        mart,
        "--port",
        str(port),
    ]
    environment = os.environ | {"GENIZAH_DASHBOARD_TOKEN": token}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.DEVNULL
    ) as server:
        try:
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while not _is_listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError("The dashboard did not start")
                time.sleep(0.1)
            yield port
        finally:
            server.terminate()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _session(port: int) -> ClientConnection:
    return connect(f"ws://127.0.0.1:{port}/_stcore/stream?token={TOKEN}", max_size=None, proxy=None)


def empty_caches(port: int) -> None:
    """Make the server forget every result, as a refresh does."""
    with _session(port) as session:
        session.send(BackMsg(clear_cache=True).SerializeToString())
        session.send(BackMsg(app_heartbeat=True).SerializeToString())
        while not ForwardMsg.FromString(session.recv(_PATIENCE_SECONDS, False)).heartbeat_ack:
            pass


def visit(port: int, page: str, **url: str) -> Visit:
    """Open a page in a new session, and wait for its last element. It must not raise."""
    request = BackMsg()
    request.rerun_script.page_name = "" if page == "overview" else page
    request.rerun_script.query_string = urlencode(url)
    start = time.perf_counter()
    with _session(port) as session:
        session.send(request.SerializeToString())
        content = []
        while True:
            message = ForwardMsg.FromString(session.recv(_PATIENCE_SECONDS, decode=False))
            element = message.delta.new_element
            if shown := element.dataframe.arrow_data.data or element.html.body.encode():
                content.append(shown)
            if element.HasField("exception"):
                raise RuntimeError(f"The page {page} raised, given {url}")
            if message.HasField("script_finished"):
                return Visit(time.perf_counter() - start, content)


def visit_together(port: int, page: str, urls: Sequence[dict[str, str]]) -> float:
    """The time until users who come at once are all served. Each must get what they would alone."""
    start = time.perf_counter()
    with ThreadPoolExecutor(len(urls)) as users:
        answers = list(users.map(lambda url: visit(port, page, **url).content, urls))
    seconds = time.perf_counter() - start
    alone = [visit(port, page, **url).content for url in urls]
    if answers != alone or len(set(map(tuple, answers))) < len(urls):
        raise RuntimeError(f"Users of the page {page} did not each get their own answer")
    return seconds
