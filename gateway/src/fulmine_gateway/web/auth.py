"""The gate in front of every route: the token, or a login."""

import time
from pathlib import Path
from urllib.parse import parse_qs

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fulmine_gateway.web.logins import Login, Logins, same

HEALTH_PATH = "/healthz"

# The dashboard's key. Another site cannot make a browser send this header, so every change needs
# it. An image or a download cannot have it either, and gives the key in its query.
KEY_HEADER = "x-fulmine-dashboard"
KEY_PARAMETER = "login"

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
    """ASGI middleware. It denies by default, so a new route cannot be left open by mistake.

    An endless answer must ask `request.state.is_welcome()` whether to go on.
    """

    def __init__(self, app: ASGIApp, token: str, ended_logins: Path) -> None:
        self._app = app
        self._token = token
        self._logins = Logins(token, ended_logins)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        jar = Response()

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                for cookie in jar.headers.getlist("set-cookie"):
                    headers.append("set-cookie", cookie)
            await send(message)

        app = await self._choose(Request(scope, receive), jar)
        await app(scope, receive, send_with_headers)

    async def _choose(self, request: Request, jar: Response) -> ASGIApp:
        """What answers a request. Cookies that are set in `jar` go out with the answer."""
        path, method = request.scope["path"], request.method
        # The form posts to its own address, and the browser carries the #fragment along.
        if path == "/login" or (path, method) == ("/", "POST"):
            return await self._log_in(request, jar)
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if path == HEALTH_PATH or (scheme.lower() == "bearer" and same(token.strip(), self._token)):
            request.state.is_welcome = lambda: True
            return self._app

        login = self._login_of(request)
        key = request.headers.get(KEY_HEADER)
        if login is None or (key is None and method not in ("GET", "HEAD")):
            return _form() if path == "/" else _refusal()
        request.state.is_welcome = lambda: self._logins.lasts(login)
        if key is None:
            holds_no_data = path in ("/", "/openapi.json") or path.startswith("/static/")
            has_key = login.opens_with(request.query_params.get(KEY_PARAMETER, ""))
            return self._app if holds_no_data or has_key else _refusal()

        is_logout = (path, method) == ("/logout", "POST")
        # A browser with another key has logged out while no gateway could hear it.
        if is_logout or not login.opens_with(key):
            self._logins.end(login)
            jar.delete_cookie(self._cookie_name(request))
            return Response(status_code=204) if is_logout else _refusal()
        if not login.lock:
            self._give(login.locked_to(key), request, jar)
        return self._app

    async def _log_in(self, request: Request, jar: Response) -> Response:
        token = request.query_params.get("token")
        if request.method == "POST":
            form = b""
            async for piece in request.stream():
                form += piece
                if len(form) > _MAX_FORM:
                    return Response(status_code=413)
            token = parse_qs(form.decode("latin-1")).get("token", [""])[0]
        if token is None or not same(token.strip(), self._token):
            return _form(was_wrong=token is not None)
        # The browser forgets its earlier cookie now, and so could never log that one out.
        if earlier := self._login_of(request):
            self._logins.end(earlier)
        self._give(Login.new(), request, jar)
        return RedirectResponse("./", status_code=303)

    def _give(self, login: Login, request: Request, jar: Response) -> None:
        jar.set_cookie(
            self._cookie_name(request),
            self._logins.write(login),
            max_age=login.expiry - int(time.time()),
            httponly=True,
            secure=request.scope["scheme"] == "https",
        )

    def _login_of(self, request: Request) -> Login | None:
        return self._logins.read(request.cookies.get(self._cookie_name(request), ""))

    def _cookie_name(self, request: Request) -> str:
        return self._logins.cookie_name(request.headers.get("host", ""))


def _form(*, was_wrong: bool = False) -> Response:
    page = _LOGIN_PAGE.read_text(encoding="utf-8")
    policy = f"default-src 'none'; style-src 'unsafe-inline'; {_POLICY}"
    return HTMLResponse(
        page.replace('"alert" hidden', '"alert"') if was_wrong else page,
        401,
        {"www-authenticate": "Bearer", "content-security-policy": policy},
    )


def _refusal() -> Response:
    detail = "this needs the gateway's token or a login"
    return JSONResponse({"detail": detail}, 401, {"www-authenticate": "Bearer"})
