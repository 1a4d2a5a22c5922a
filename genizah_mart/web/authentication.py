"""Admit only those who know a secret, and only from the dashboard's own pages."""

import hmac
import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_state_path
from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from genizah_mart.errors import GenizahError
from genizah_mart.support.system import others_may_read

VARIABLE = "GENIZAH_DASHBOARD_TOKEN"

_COOKIE_SECONDS = 400 * 86_400  # The longest that browsers allow.
_REFUSAL = (
    "This dashboard needs its token. Open the whole address that `genizah-mart dashboard` "
    "printed, with its ?token=. After that, this browser opens links and bookmarks without it."
)


def token() -> str:
    """The variable's secret, or else the user's own, which is made at first use."""
    if given := os.environ.get(VARIABLE, "").strip():
        return given
    path = _folder() / "dashboard-token"
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"):
            if not (secret := _kept(path)):
                write_private(path.name, f"{(secret := secrets.token_hex(24))}\n")
            return secret
    except OSError as error:
        raise GenizahError(
            f"The dashboard's token cannot be kept in {path}: {error.strerror}. Make that folder "
            f"writable, or set {VARIABLE} to a long secret."
        ) from error


def _kept(path: Path) -> str:
    """What the file holds, unless others could have read it."""
    if not path.exists() or others_may_read(path):
        return ""
    return path.read_text("utf-8-sig", "replace").strip()


def _folder() -> Path:
    return user_state_path("genizah-mart", appauthor=False)


def write_private(name: str, text: str) -> Path:
    """A new file that only the user can read."""
    path = _folder() / name
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.touch(0o600, exist_ok=False)
    path.write_text(text, "utf-8")
    return path


def token_required(app: ASGIApp, secret: str) -> ASGIApp:
    """Refuse every request that has neither `?token=` nor the cookie which that sets."""
    proof = hmac.new(secret.encode(), b"cookie", "sha256").hexdigest()

    def answer(request: HTTPConnection) -> ASGIApp:
        # Browsers share cookies between ports, so each port has a name of its own.
        cookie = f"genizah-mart-{request.url.port}"
        offered = request.query_params.get("token")
        if not (_same(offered, secret) or _same(request.cookies.get(cookie), proof)):
            return PlainTextResponse(_REFUSAL, 403)
        if offered is None or request.scope.get("method") != "GET":
            return app
        onward: Response = RedirectResponse(request.url.remove_query_params("token"), 303)
        onward.set_cookie(cookie, proof, _COOKIE_SECONDS, httponly=True, samesite="lax")
        return onward

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        handler = app if scope["type"] == "lifespan" else answer(HTTPConnection(scope))
        await handler(scope, receive, send)

    return guarded


def _same(offered: str | None, wanted: str) -> bool:
    return hmac.compare_digest((offered or "").encode(), wanted.encode())


def same_origin_only(app: ASGIApp) -> ASGIApp:
    """Refuse requests from other sites' pages.

    Streamlit would first ask an outside service whether that site is this machine.
    """

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            origin = headers.get("origin")
            if origin is not None and origin.partition("://")[2] != headers.get("host"):
                return await PlainTextResponse("Foreign origin", 403)(scope, receive, send)
        return await app(scope, receive, send)

    return guarded
