"""A client that hands over a server's replies as they came. The SDK's typed client would hide what is wrong in them."""

import logging
import os
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

import httpx2
import mcp
import mcp_types as types
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError
from pydantic import BaseModel, ConfigDict

from skilllint.base.version import __version__
from skilllint.findings import Json

_FIRST_MODERN_VERSION = "2026-07-28"
_NEXT_STEPS = {
    401: "give credentials with --header 'Authorization: Bearer TOKEN'",
    403: "check that the credentials of --header may read this server",
    404: "check the URL's path, which mostly ends in /mcp",
}


class Refusal(Exception):
    """The server's error."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(f"{message} ({code})")
        self.code = code


class _Anything(BaseModel):
    model_config = ConfigDict(extra="allow")


class Connection:
    def __init__(self, client: mcp.Client) -> None:
        self._client = client
        self.version = str(client.protocol_version)
        self.is_modern = self.version >= _FIRST_MODERN_VERSION
        self.capabilities: Json = client.server_capabilities.model_dump(by_alias=True, exclude_none=True)

    async def call(self, name: str, **params: str) -> Json:
        method = mcp.Method(name, _Anything, _Anything, name_param="uri" if name == "resources/read" else None)
        try:
            return dict((await self._client.request(method, _Anything(**params))).model_extra or {})
        except MCPError as error:
            raise Refusal(error.code, error.message) from None


class _Metered(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, count: Callable[[int], None]) -> None:
        self._stream = stream
        self._count = count

    async def __aiter__(self) -> AsyncIterator[bytes]:
        received = 0
        async for chunk in self._stream:
            self._count(received := received + len(chunk))
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


@asynccontextmanager
async def connect(
    server: str | Sequence[str], headers: Mapping[str, str], on_growth: Callable[[int], None], *, legacy: bool
) -> AsyncIterator[Connection]:
    """`server` is a URL or a command. `on_growth` hears how long an HTTP reply has become, and may raise."""
    logging.getLogger("mcp").setLevel(logging.CRITICAL + 1)

    async def inspect(response: httpx2.Response) -> None:
        if isinstance(response.stream, httpx2.AsyncByteStream):
            response.stream = _Metered(response.stream, on_growth)
        # The protocol has a 404 of its own, for an unknown method.
        is_mcp = response.status_code == 404 and (
            response.request.method != "POST" or b'"jsonrpc"' in await response.aread()
        )
        if (advice := _NEXT_STEPS.get(response.status_code)) and not is_mcp:
            raise ConnectionError(f"it answers HTTP {response.status_code} {response.reason_phrase}; {advice}")

    async with AsyncExitStack() as stack:
        if isinstance(server, str):
            # A transport of our own keeps the environment's proxies out: only the given address is contacted.
            http = httpx2.AsyncClient(
                headers={"Accept-Encoding": "identity", **headers},
                transport=httpx2.AsyncHTTPTransport(),
                timeout=None,
                event_hooks={"response": [inspect]},
            )
            await stack.enter_async_context(http)
            transport = streamable_http_client(server, http_client=http, max_sse_event_size=None)
        else:
            launch = mcp.StdioServerParameters(command=server[0], args=list(server[1:]), env=dict(os.environ))
            transport = mcp.stdio_client(launch)
        us = types.Implementation(name="skilllint", version=__version__)
        client = mcp.Client(transport, mode="legacy" if legacy else "auto", client_info=us, cache=None)
        yield Connection(await stack.enter_async_context(client))
