"""The MCP endpoint and the playground on one port, inside the caller's event loop."""

import asyncio
import socket
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import uvicorn

from skilllint.base.errors import UsageError
from skilllint.preview import playground
from skilllint.preview.guard import Guard, is_loopback
from skilllint.preview.live import Live

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 6420
_SHUTDOWN_SECONDS = 1


def listen(host: str, port: int | None, token: str | None) -> socket.socket:
    """Without a port, uses the default one, or any free port if that is taken."""
    if not token and not is_loopback(host):
        raise UsageError(f"serving on {host} needs a token. Set SKILLLINT_TOKEN, or give --token.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return listen(host, 0, token)
        cause = str(error.strerror).partition(" (while")[0]
        raise UsageError(f"cannot listen on {host}, port {port}: {cause}. Choose another --host or --port.") from None


class _Uvicorn(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The calling program handles signals."""
        yield


class HttpPreview:
    def __init__(self, live: Live, bound: socket.socket, names: Collection[str] = (), token: str | None = None) -> None:
        host, port = bound.getsockname()[:2]
        host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
        self.playground_url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
        self.url = f"{self.playground_url}mcp"
        self._live = live
        # Small replies would otherwise wait for the client's delayed acknowledgement.
        bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = Guard(live.mcp.http_app(playground.routes(live)), names, token)
        # The access log would go to stdout, which may be a language server's channel.
        self._server = _Uvicorn(
            uvicorn.Config(
                app,
                access_log=False,
                log_config=None,
                log_level="critical",
                ws="none",
                timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            )
        )
        self.serving = asyncio.create_task(self._server.serve([bound]))

    async def stop(self) -> None:
        self._live.mcp.end_subscriptions()
        self._server.should_exit = True
        await self.serving
