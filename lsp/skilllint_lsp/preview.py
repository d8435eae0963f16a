"""The MCP preview inside the language server, serving unsaved buffers."""

import asyncio
import logging
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from skilllint.base.errors import UsageError
from skilllint.findings import Json
from skilllint.ide.open_folder import OpenFolder
from skilllint.preview.catalog.publisher import Publication, Publisher
from skilllint_lsp.session import Session

if TYPE_CHECKING:
    from skilllint.preview.http import HttpPreview


class _Running(NamedTuple):
    opened: OpenFolder
    http: "HttpPreview"
    reloading: asyncio.Task[None]


class EmbeddedPreview:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._running: _Running | None = None
        self._one_at_a_time = asyncio.Lock()
        self._is_stale = asyncio.Event()
        session.listeners.append(self._is_stale.set)

    async def start(self, opened: OpenFolder, port: int | None) -> Json:
        async with self._one_at_a_time:
            # The SDK takes a second to import, which should neither delay the server's start nor block it now.
            await asyncio.to_thread(import_module, "skilllint.preview.http")
            from skilllint.preview.live import client_config

            if self._running is None or self._running.opened is not opened:
                await self._stop()
                self._running = await self._start(opened, port)
            http = self._running.http
            return {"url": http.url, "playground": http.playground_url, "config": client_config(http.url)}

    async def stop(self) -> None:
        async with self._one_at_a_time:
            await self._stop()

    async def _start(self, opened: OpenFolder, port: int | None) -> _Running:
        from skilllint.preview.http import LOOPBACK, HttpPreview, listen
        from skilllint.preview.live import Live

        publisher = Publisher()

        async def publish() -> Publication:
            self._is_stale.clear()
            publication = await asyncio.to_thread(publisher.publish, opened.project, self._session.workspace.source)
            return publication._replace(problem=opened.config_error)

        async def keep_reloading() -> None:
            while await self._is_stale.wait():
                try:
                    await live.replace(await publish(), opened.project.settings)
                except Exception:
                    logging.getLogger("skilllint").exception("the preview could not reload")

        live = Live(await publish(), opened.project.settings)
        try:
            bound = listen(LOOPBACK, port, None)
        except UsageError:
            raise UsageError(
                f'The preview cannot use port {port}. Change or remove the setting "skilllint.previewPort".'
            ) from None
        return _Running(opened, HttpPreview(live, bound), asyncio.create_task(keep_reloading()))

    async def _stop(self) -> None:
        if running := self._running:
            self._running = None
            running.reloading.cancel()
            await running.http.stop()
