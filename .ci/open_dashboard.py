"""Serve an installed dashboard on the given mart, and run each of its pages."""

import os
import secrets
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection, HTTPResponse

from streamlit.testing.v1 import AppTest

from genizah_mart.support.resources import DASHBOARD_FOLDER


def get(port: int, path: str, **headers: str) -> HTTPResponse:
    request = HTTPConnection("127.0.0.1", port, timeout=30)
    request.request("GET", path, headers=headers)
    return request.getresponse()


def check_server(mart: str) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "genizah_mart", "dashboard", "--mart", mart, f"--port={port}"]
    token = secrets.token_hex()
    environment = os.environ | {"GENIZAH_DASHBOARD_TOKEN": token}
    server = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    try:
        for _ in range(300):
            try:
                assert get(port, "/").status == 403
                cookie = get(port, f"/?token={token}").headers["Set-Cookie"].partition(";")[0]
                assert get(port, "/", Cookie=cookie).status == 200
                return
            except ConnectionRefusedError:
                time.sleep(0.2)
        sys.exit("The dashboard did not start.")
    finally:
        server.terminate()
        server.wait()


def check_pages(mart: str) -> None:
    os.environ["GENIZAH_MART"] = mart
    pages = sorted(DASHBOARD_FOLDER.glob("views/*.py"))
    assert pages and "site-packages" in DASHBOARD_FOLDER.parts
    app = AppTest.from_file(DASHBOARD_FOLDER / "app.py", default_timeout=60).run()
    for page in pages:
        app.switch_page(f"views/{page.name}").run()
        assert app.title and not app.exception, page.name
    print(f"The installed dashboard serves, and its {len(pages)} pages run.")


check_server(sys.argv[1])
check_pages(sys.argv[1])
