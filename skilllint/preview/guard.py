"""Checks Host, Origin and the token before any route sees a request."""

import ipaddress
from collections.abc import Collection
from hmac import compare_digest
from urllib.parse import quote, unquote, urlsplit

from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

HEALTH = "/healthz"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    return address.is_loopback if (address := _address(host)) else host == "localhost"


def _host_and_port(url: str) -> tuple[str, int | None]:
    try:
        parts = urlsplit(url)
        return ("", None) if parts.username else (parts.hostname or "", parts.port)
    except ValueError:
        return "", None


class Guard:
    """`names` are what the server may be called, besides loopback. With a token, any IP address is one too."""

    def __init__(self, app: ASGIApp, names: Collection[str], token: str | None) -> None:
        self._app = app
        self._names = {name.lower() for name in names}
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._answer(Request(scope)) if scope["type"] == "http" else None
        await (answer or self._app)(scope, receive, send)

    def _answer(self, request: Request) -> Response | None:
        # A load balancer calls by any name and without the token, so this says no more than an open port does.
        if request.scope["path"] == HEALTH:
            return PlainTextResponse("ok")
        host, port = _host_and_port(f"//{request.headers.get('host', '')}")
        # DNS rebinding needs a name of the attacker's own.
        if not (is_loopback(host) or host in self._names or (self._token and _address(host))):
            return PlainTextResponse("This Host is not allowed. See --allow-host.", 421)
        if (origin := request.headers.get("origin")) is not None:
            origin_host, origin_port = _host_and_port(origin)
            is_ours = origin_host == host or (is_loopback(origin_host) and is_loopback(host))
            is_proxy = origin_host != host and origin_host in self._names and not is_loopback(origin_host)
            if not (((is_ours and origin_port == port) or is_proxy) and origin.startswith(("http://", "https://"))):
                return PlainTextResponse("This Origin is not allowed.", 403)
        return self._ask_for_token(request, f"skilllint-{port}") if self._token else None

    def _ask_for_token(self, request: Request, cookie: str) -> Response | None:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if (scheme.lower() == "bearer" and self._is_token(bearer)) or self._is_token(
            unquote(request.cookies.get(cookie, ""))
        ):
            return None
        # A browser cannot send the header, so it trades the token for a cookie.
        # People paste it as it is, and there a + is no space.
        offered = (request.query_params.get("token", ""), unquote(request.url.query.partition("token=")[2]))
        if request.scope["path"] == "/" and (token := next(filter(self._is_token, offered), None)):
            response = RedirectResponse("./", 303)
            is_secure = request.url.scheme == "https"
            response.set_cookie(cookie, quote(token, safe=""), httponly=True, samesite="strict", secure=is_secure)
            return response
        advice = "Send the token as a bearer token or, in a browser, open /?token=TOKEN."
        return PlainTextResponse(advice, 401, {"WWW-Authenticate": "Bearer"})

    def _is_token(self, offered: str) -> bool:
        return compare_digest(offered.encode(), (self._token or "").encode())
