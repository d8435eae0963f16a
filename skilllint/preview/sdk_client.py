"""A client that returns a server's replies unvalidated. The SDK's typed client would hide their faults."""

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
_ADVICE_BY_STATUS = {
    401: "give credentials with --header 'Authorization: Bearer TOKEN'",
    403: "check that the credentials of --header may read this server",
    404: "check the URL's path, which usually ends in /mcp",
}


class ServerError(Exception):
    """An error reply from the server."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(f"{message} ({code})")
        self.code = code


class _AnyFields(BaseModel):
    model_config = ConfigDict(extra="allow")


class Connection:
    def __init__(self, client: mcp.Client) -> None:
        self._client = client
        self.version = str(client.protocol_version)
        self.is_modern = self.version >= _FIRST_MODERN_VERSION
        self.capabilities: Json = client.server_capabilities.model_dump(by_alias=True, exclude_none=True)

    async def call(self, name: str, **params: str) -> Json:
        method = mcp.Method(name, _AnyFields, _AnyFields, name_param="uri" if name == "resources/read" else None)
        try:
            return dict((await self._client.request(method, _AnyFields(**params))).model_extra or {})
        except MCPError as error:
            raise ServerError(error.code, error.message) from None


class _CountingStream(httpx2.AsyncByteStream):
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
    server: str | Sequence[str], headers: Mapping[str, str], on_progress: Callable[[int], None], *, legacy: bool
) -> AsyncIterator[Connection]:
    """`server` is a URL or a command. `on_progress` gets the size of an HTTP reply so far, and may raise."""
    logging.getLogger("mcp").setLevel(logging.CRITICAL + 1)

    async def check_response(response: httpx2.Response) -> None:
        if isinstance(response.stream, httpx2.AsyncByteStream):
            response.stream = _CountingStream(response.stream, on_progress)
        # The protocol has a 404 of its own, for an unknown method.
        is_mcp = response.status_code == 404 and (
            response.request.method != "POST" or b'"jsonrpc"' in await response.aread()
        )
        if (advice := _ADVICE_BY_STATUS.get(response.status_code)) and not is_mcp:
            raise ConnectionError(f"it answers HTTP {response.status_code} {response.reason_phrase}; {advice}")

    async with AsyncExitStack() as stack:
        if isinstance(server, str):
            # A transport of our own keeps the environment's proxies out: only the given address is contacted.
            http = httpx2.AsyncClient(
                headers={"Accept-Encoding": "identity", **headers},
                transport=httpx2.AsyncHTTPTransport(),
                timeout=None,
                event_hooks={"response": [check_response]},
            )
            await stack.enter_async_context(http)
            transport = streamable_http_client(server, http_client=http, max_sse_event_size=None)
        else:
            launch = mcp.StdioServerParameters(command=server[0], args=list(server[1:]), env=dict(os.environ))
            transport = mcp.stdio_client(launch)
        client_info = types.Implementation(name="skilllint", version=__version__)
        client = mcp.Client(transport, mode="legacy" if legacy else "auto", client_info=client_info, cache=None)
        yield Connection(await stack.enter_async_context(client))
