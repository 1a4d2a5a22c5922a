"""Serve the dashboard on this machine, to those who have its token."""

import os
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from html import escape
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from genizah_mart.errors import GenizahError
from genizah_mart.support.resources import DASHBOARD_FOLDER
from genizah_mart.support.system import has_desktop
from genizah_mart.web import authentication, palette

_ADDRESS = "127.0.0.1"
_HOSTS = [_ADDRESS, "localhost"]

# Options given here win over every config.toml and STREAMLIT_ variable.
# Streamlit's own defaults serve every interface and any Host, and send telemetry.
_OPTIONS = {
    "server.address": _ADDRESS,
    "server.allowedHosts": _HOSTS,
    "server.baseUrlPath": "",
    "server.enableCORS": True,
    "server.enableXsrfProtection": True,
    "server.enableStaticServing": False,
    "server.enableAgentApi": False,
    "server.headless": True,
    "server.fileWatcherType": "none",
    "browser.gatherUsageStats": False,
    "logger.hideWelcomeMessage": True,  # Its address has no token.
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "client.disableDataExport": True,  # Its CSV leaves =1+1 a formula.
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,  # It would run in full each time an open page looks for changes.
}

# Fonts are Streamlit's own, so none is fetched from elsewhere.
_THEME = {
    "base": "light",
    "font": "sans-serif",
    "headingFont": "serif",
    "codeFont": "monospace",
    "headingFontSizes": ["2.1rem", "1.5rem", "1.25rem", "1.1rem"],
    "headingFontWeights": [600, 600, 600, 600],
    "metricValueFontSize": "1.7rem",
    "baseRadius": "0.35rem",
    "primaryColor": palette.JOIN,
    "linkColor": palette.JOIN,
    "blueColor": palette.JOIN,
    "yellowBackgroundColor": "#f7ebcd",
    "yellowTextColor": "#6f4a10",
    "textColor": palette.INK,
    "backgroundColor": palette.PAPER,
    "secondaryBackgroundColor": palette.PANEL,
    "codeBackgroundColor": palette.PANEL,
    "dataframeHeaderBackgroundColor": palette.PANEL,
    "borderColor": palette.RULE,
    "showWidgetBorder": True,
    "chartCategoricalColors": palette.SERIES,
}


def serve(mart: Path, port: int, *, open_browser: bool = False) -> None:
    """Print the address to open, and run until interrupted."""
    try:
        socket.create_server((_ADDRESS, port)).close()
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise GenizahError(
            f"Port {port} cannot be used ({cause}). Choose another with --port."
        ) from error
    secret = authentication.token()

    @asynccontextmanager
    async def announce(_: st.App) -> AsyncIterator[None]:
        address = f"http://{_ADDRESS}:{port}/?{urlencode({'token': secret})}"
        print(f"Open this address. Ctrl+C stops the dashboard.\n\n    {address}\n", flush=True)
        if open_browser:
            threading.Timer(1, _open_in_browser, [address]).start()
        yield

    os.environ["GENIZAH_MART"] = str(mart.absolute())
    guards = [
        Middleware(TrustedHostMiddleware, _HOSTS),
        Middleware(authentication.same_origin_only),
        Middleware(authentication.token_required, secret),
    ]
    theme = {f"theme.{name}": value for name, value in _THEME.items()}
    app = st.App(DASHBOARD_FOLDER / "app.py", lifespan=announce, middleware=guards)
    app.run(config=_OPTIONS | theme | {"server.port": port})


def _open_in_browser(address: str) -> None:
    """Through a private file, since other accounts could read the token in a command line."""
    if has_desktop():
        with suppress(OSError):
            page = f'<meta http-equiv="refresh" content="0;url={escape(address)}">'
            webbrowser.open(authentication.write_private("open-dashboard.html", page).as_uri())
