"""Serves snapshots through the official SDK, whose skills API is provisional and stays behind this module."""

import base64
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import unquote

import mcp_types as types
from mcp.extensions.skills import types as skills
from mcp.extensions.skills.server import Skills
from mcp.server import NotificationOptions, Server, apply_extensions
from mcp.server.context import ServerRequestContext
from mcp.server.models import InitializationOptions
from mcp.server.session import ServerSession
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ResourcesListChanged, ResourceUpdated
from mcp.server.transport_security import TransportSecuritySettings
from mcp.shared.exceptions import MCPError
from starlette.routing import Route
from starlette.types import ASGIApp

from skilllint.base.version import __version__
from skilllint.checks.serving import INVALID_PARAMS
from skilllint.findings import Json
from skilllint.preview.catalog.snapshot import Snapshot
from skilllint.preview.catalog.uris import SCHEME, can_be_named, uri_of

PAGE_SIZE = 100
_CURSOR_PREFIX = "after:"
_MAX_LEGACY_CLIENTS = 256

_Context = ServerRequestContext[Any, Any]
_Item = TypeVar("_Item")


class _Server(Server[Any]):
    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        return super().create_initialization_options(NotificationOptions(resources_changed=True))


class SkillServer:
    """Each handler asks for the current snapshot once, and never awaits after that."""

    def __init__(self, current: Callable[[], Snapshot]) -> None:
        self._current = current
        self._bus = InMemorySubscriptionBus()
        self._listeners = ListenHandler(self._bus)
        # The bus reaches modern clients only. Legacy ones are kept here, with the URIs that each watches.
        self._legacy: dict[str, tuple[ServerSession, set[str]]] = {}
        self._server = _Server(
            "skilllint",
            version=__version__,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_templates,
            on_read_resource=self._read_resource,
            on_subscribe_resource=self._subscribe,
            on_unsubscribe_resource=self._unsubscribe,
            on_subscriptions_listen=self._listeners,
        )
        self._server.add_notification_handler(
            "notifications/initialized", types.NotificationParams, self._register_client
        )
        extension = Skills(
            list_skills=self._list_skills, get_skill=self._get_skill, read_directory=self._read_directory
        )
        apply_extensions(self._server, [extension])

    def http_app(self, other_routes: list[Route]) -> ASGIApp:
        """The caller checks Host and Origin, for all routes alike. Legacy clients fail on large streamed replies."""
        unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        return self._server.streamable_http_app(
            json_response=True, transport_security=unchecked, custom_starlette_routes=other_routes
        )

    async def run_on_stdio(self) -> None:
        async with stdio_server() as (requests, replies):
            await self._server.run(requests, replies, self._server.create_initialization_options())

    async def announce(self, changed: Sequence[str]) -> None:
        await self._bus.publish(ResourcesListChanged())
        for uri in changed:
            await self._bus.publish(ResourceUpdated(uri))
        for session, watched in list(self._legacy.values()):
            # One client's broken connection must not stop the notifications to the others.
            with suppress(Exception):
                await session.send_resource_list_changed()
                for uri in sorted(watched.intersection(changed)):
                    await session.send_resource_updated(uri)

    def end_subscriptions(self) -> None:
        self._listeners.close()

    async def _list_skills(self, _: _Context, params: skills.ListSkillsRequestParams) -> skills.ListSkillsResult:
        return skills.ListSkillsResult.model_validate(_page("skills", self._current().entries, params.cursor))

    async def _get_skill(self, _: _Context, params: skills.GetSkillRequestParams) -> skills.GetSkillResult:
        return skills.GetSkillResult.model_validate({"skill": _look_up("skill", self._current().entries, params.uri)})

    async def _read_directory(
        self, _: _Context, params: skills.ReadResourceDirectoryRequestParams
    ) -> skills.ReadResourceDirectoryResult:
        children = _look_up("directory", self._current().directories, params.uri)
        return skills.ReadResourceDirectoryResult.model_validate(_page("resources", children, params.cursor))

    async def _list_resources(
        self, _: _Context, params: types.PaginatedRequestParams | None
    ) -> types.ListResourcesResult:
        page = _page("resources", self._current().resources, params.cursor if params else None)
        return types.ListResourcesResult.model_validate(page)

    async def _list_templates(self, *_: object) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def _read_resource(self, _: _Context, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        snapshot = self._current()
        file = _look_up("file", snapshot.contents, params.uri)
        content = {"text": file.data.decode()} if file.is_text else {"blob": base64.b64encode(file.data).decode()}
        described = {"uri": params.uri, "mimeType": snapshot.resources[params.uri]["mimeType"]}
        return types.ReadResourceResult.model_validate({"contents": [described | content]})

    async def _register_client(self, context: _Context, _: types.NotificationParams) -> None:
        self._watched_by(context)

    async def _subscribe(self, context: _Context, params: types.SubscribeRequestParams) -> types.EmptyResult:
        self._watched_by(context).add(params.uri)
        return types.EmptyResult()

    async def _unsubscribe(self, context: _Context, params: types.UnsubscribeRequestParams) -> types.EmptyResult:
        self._watched_by(context).discard(params.uri)
        return types.EmptyResult()

    def _watched_by(self, context: _Context) -> set[str]:
        client = context.request.headers.get("mcp-session-id", "") if context.request else ""
        _, watched = self._legacy.setdefault(client, (context.session, set()))
        if len(self._legacy) > _MAX_LEGACY_CLIENTS:
            del self._legacy[next(iter(self._legacy))]
        return watched


def _look_up(kind: str, known: Mapping[str, _Item], uri: str) -> _Item:
    if uri in known:
        return known[uri]
    message = f"No {kind} is served at {uri[:200]}" if uri else "The URI is empty"
    if can_be_named(uri):
        encoded = uri_of(unquote(uri.removeprefix(SCHEME)))
        if encoded in known:
            message += f". Give the full, percent-encoded URI: {encoded}"
    raise MCPError(code=INVALID_PARAMS, message=message)


def _page(key: str, items: Mapping[str, Json], cursor: str | None) -> Json:
    """A cursor names the last URI of its page, so that it is still valid after a reload."""
    if cursor is not None and not cursor.startswith(_CURSOR_PREFIX):
        raise MCPError(code=INVALID_PARAMS, message="This server did not issue that cursor")
    after = (cursor or "").removeprefix(_CURSOR_PREFIX)
    remaining = sorted(uri for uri in items if uri > after)
    more = {"nextCursor": _CURSOR_PREFIX + remaining[PAGE_SIZE - 1]} if len(remaining) > PAGE_SIZE else {}
    return {key: [items[uri] for uri in remaining[:PAGE_SIZE]], **more}
