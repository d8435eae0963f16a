"""Checks Host, Origin and the token before any route sees a request."""

import ipaddress
from collections.abc import Collection
from hmac import compare_digest
from urllib.parse import quote, unquote, urlsplit

from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

HEALTH = "/healthz"
_WRONG_TOKEN = "This token is wrong. Use the one that the preview was started with."


def _ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _ip_address(host)
    return address.is_loopback if address else host == "localhost"


def _host_and_port(url: str) -> tuple[str, int | None]:
    try:
        parts = urlsplit(url)
        return ("", None) if parts.username else (parts.hostname or "", parts.port)
    except ValueError:
        return "", None


class Guard:
    """Accepts loopback and the host names in `names`. With a token, it also accepts any IP address."""

    def __init__(self, app: ASGIApp, names: Collection[str], token: str | None) -> None:
        self._app = app
        self._names = {name.lower() for name in names}
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = self._intercept(Request(scope)) if scope["type"] == "http" else None
        await (response or self._app)(scope, receive, send)

    def _intercept(self, request: Request) -> Response | None:
        """None lets the request through."""
        # A load balancer has no token and uses any name. The reply reveals no more than an open port does.
        if request.scope["path"] == HEALTH:
            return PlainTextResponse("ok")
        host, port = _host_and_port(f"//{request.headers.get('host', '')}")
        # An IP address is safe from DNS rebinding, which needs a name that the attacker controls.
        if not (is_loopback(host) or host in self._names or (self._token and _ip_address(host))):
            return PlainTextResponse("This Host is not allowed. See --allow-host.", 421)
        origin = request.headers.get("origin")
        if origin is not None and not self._allows_origin(origin, host, port):
            return PlainTextResponse("This Origin is not allowed.", 403)
        return self._authenticate(request, f"skilllint-{port}") if self._token else None

    def _allows_origin(self, origin: str, host: str, port: int | None) -> bool:
        if not origin.startswith(("http://", "https://")):
            return False
        origin_host, origin_port = _host_and_port(origin)
        if origin_host == host or (is_loopback(origin_host) and is_loopback(host)):
            return origin_port == port
        # A proxy may replace Host with the address of this server.
        return origin_host in self._names and not is_loopback(origin_host)

    def _authenticate(self, request: Request, cookie: str) -> Response | None:
        if request.scope["path"] == "/" and "token" in request.query_params:
            return self._log_in(request, cookie)
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        has_bearer = scheme.lower() == "bearer"
        if has_bearer and self._is_token(bearer):
            return None
        if self._is_token(unquote(request.cookies.get(cookie, ""))):
            return None
        if has_bearer:
            return _unauthorized(_WRONG_TOKEN)
        return _unauthorized("This preview needs a token. Send it as a bearer token, or open /?token=TOKEN.")

    def _log_in(self, request: Request, cookie: str) -> Response:
        """A link cannot send a header, so its token becomes a cookie. The redirect clears the address bar."""
        # People paste the token unencoded, and then a + is not a space.
        as_pasted = unquote(request.url.query.partition("token=")[2])
        token = next(filter(self._is_token, (request.query_params["token"], as_pasted)), None)
        if token is None:
            return _unauthorized(_WRONG_TOKEN)
        response = RedirectResponse("./", 303)
        # A strict cookie is not sent after a click on another site. A lax one is sent only for that navigation.
        is_secure = request.url.scheme == "https"
        response.set_cookie(cookie, quote(token, safe=""), httponly=True, samesite="lax", secure=is_secure)
        return response

    def _is_token(self, offered: str) -> bool:
        return compare_digest(offered.encode(), (self._token or "").encode())


def _unauthorized(message: str) -> Response:
    return PlainTextResponse(message, 401, {"WWW-Authenticate": "Bearer"})
