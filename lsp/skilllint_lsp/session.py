"""The server's one mutable state, and when its work is done: edits soon, scans in a thread."""

import asyncio
import logging
from collections.abc import Callable
from functools import reduce
from typing import Any, cast

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from skilllint.base.wording import inert, plural
from skilllint.ide.workspace import View, Workspace
from skilllint_lsp.text import Text, path_of, uri_of

_PAUSE_AFTER_TYPING = 0.025
_PAUSE_AFTER_DISK_CHANGE = 0.05

_log = logging.getLogger("skilllint")


class Session:
    def __init__(self, server: LanguageServer) -> None:
        self.server = server
        self.workspace = Workspace()
        self.open_uris: dict[str, str] = {}  # by path; a client must hear its own spelling
        self.listeners: list[Callable[[], None]] = []  # called when findings may have changed
        self._timer: asyncio.TimerHandle | None = None
        self._scanning: asyncio.Task[None] | None = None
        self._is_scan_wanted = False
        self._problems: set[str] = set()

    def supports(self, capability: str) -> Any:
        """The client's value for a capability, named by its dotted path; None if it gave none."""
        steps = capability.split(".")
        return reduce(
            lambda holder, name: getattr(holder, name, None), steps, cast("Any", self.server.client_capabilities)
        )

    def uri(self, path: str) -> str:
        return self.open_uris.get(path) or uri_of(path)

    def version(self, path: str) -> int | None:
        return self.server.workspace.get_text_document(self.open_uris[path]).version if path in self.open_uris else None

    def text(self, path: str, content: str | None = None) -> Text:
        encoding = self.server.workspace.position_encoding
        name = encoding.value if isinstance(encoding, types.PositionEncodingKind) else encoding or "utf-16"
        content = self.workspace.text(path) if content is None else content
        return Text(content, name, shows_mark=self.workspace.shows_mark(path))

    def view(self, uri: str) -> tuple[View, Text] | None:
        path = path_of(uri)
        view = self.workspace.view(path) if path else None
        return (view, self.text(view.document.absolute, view.document.text)) if view else None

    def show(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        # Editors turn [text](address) in a message into a link, which may run a command.
        self.server.window_show_message(types.ShowMessageParams(kind, inert(message).replace("](", "] (")))

    def check_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE_AFTER_TYPING, self.check_now)

    def check_now(self) -> None:
        if self.workspace.check_buffers():
            self.announce()

    def announce(self) -> None:
        for listener in self.listeners:
            listener()

    def scan_soon(self) -> None:
        """Requests that come during a scan collapse into one more."""
        self._is_scan_wanted = True
        if self._scanning is None or self._scanning.done():
            self._scanning = asyncio.create_task(self._keep_scanning())

    async def settled(self) -> None:
        """For requests that need the whole workspace."""
        if self._scanning:
            await asyncio.shield(self._scanning)
        self.check_now()

    async def _keep_scanning(self) -> None:
        while self._is_scan_wanted:
            await asyncio.sleep(_PAUSE_AFTER_DISK_CHANGE)
            self._is_scan_wanted = False
            try:
                await self._scan()
            except Exception:
                _log.exception("the scan failed")

    async def _scan(self) -> None:
        workspace = self.workspace
        folders = workspace.folders
        for opened in folders:
            opened.configure(workspace.targets)
        problems = {opened.problem for opened in folders if opened.problem}
        for problem in sorted(problems - self._problems):
            self.show(f"skilllint is using its defaults: {problem}", types.MessageType.Warning)
        self._problems = problems
        for opened in folders:
            opened.adopt(await asyncio.to_thread(opened.scan))
        workspace.notice_disk()
        workspace.check_buffers()
        for opened in folders:
            opened.sum_up(workspace.source)
        self.announce()
        if self.supports("workspace.code_lens.refresh_support"):
            self.server.workspace_code_lens_refresh(None)
        skills = plural(sum(len(opened.report.skills) for opened in folders), "skill")
        self.server.window_log_message(types.LogMessageParams(types.MessageType.Log, f"Scanned {skills}."))
