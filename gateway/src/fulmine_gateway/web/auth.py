"""The gate in front of every route: the token, or a session cookie that a login gave."""

import hmac
import time
from pathlib import Path
from urllib.parse import parse_qs

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEALTH_PATH = "/healthz"
SESSION_S = 14 * 24 * 3600

# Another site cannot make a browser send this header. A cookie alone would not show who asks,
# since browsers count every port of a host as the same site.
INTENT_HEADER = "x-fulmine-dashboard"

_LOGIN_PAGE = Path(__file__).with_name("login.html")
_MAX_FORM = 4096
_POLICY = "frame-ancestors 'none'; base-uri 'none'; form-action 'self'"
_HEADERS = {
    "content-security-policy": f"default-src 'self'; {_POLICY}",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
}


class Gate:
    """ASGI middleware. It denies by default, so a new route cannot be left open by mistake."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token
        # Cookies ignore ports, so two gateways on one host need different names.
        self._cookie = f"fulmine-{self._sign('cookie name')[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        app = await self._choose(Request(scope, receive)) if scope["type"] == "http" else None
        if app:
            await app(scope, receive, send_with_headers)

    async def _choose(self, request: Request) -> ASGIApp:
        path = request.scope["path"]
        if path == "/login":
            return await self._log_in(request)
        if path != HEALTH_PATH and not self._is_allowed(request):
            return _refusal(wants_page=path == "/")
        if path == "/logout" and request.method == "POST":
            response = Response(status_code=204)
            response.delete_cookie(self._cookie)
            return response
        return self._app

    def _is_allowed(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return _same(token.strip(), self._token)
        if request.method not in ("GET", "HEAD") and INTENT_HEADER not in request.headers:
            return False
        expiry, _, signature = request.cookies.get(self._cookie, "").partition(".")
        return _same(signature, self._sign(expiry)) and int(expiry) > time.time()

    async def _log_in(self, request: Request) -> Response:
        token = request.query_params.get("token", "")
        if request.method == "POST":
            form = b""
            async for piece in request.stream():
                form += piece
                if len(form) > _MAX_FORM:
                    return Response(status_code=413)
            token = parse_qs(form.decode("latin-1")).get("token", [""])[0]
        if not _same(token.strip(), self._token):
            return _refusal(wants_page=True)
        expiry = str(int(time.time()) + SESSION_S)
        response = RedirectResponse("./", status_code=303)
        response.set_cookie(
            self._cookie,
            f"{expiry}.{self._sign(expiry)}",
            max_age=SESSION_S,
            httponly=True,
            secure=request.scope["scheme"] == "https",
        )
        return response

    def _sign(self, text: str) -> str:
        return hmac.new(self._token.encode(), text.encode(), "sha256").hexdigest()


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


def _refusal(*, wants_page: bool) -> Response:
    headers = {"www-authenticate": "Bearer"}
    if wants_page:
        policy = f"default-src 'none'; style-src 'unsafe-inline'; {_POLICY}"
        headers["content-security-policy"] = policy
        return HTMLResponse(_LOGIN_PAGE.read_bytes(), 401, headers)
    return JSONResponse({"detail": "this needs the gateway's token or a login"}, 401, headers)
