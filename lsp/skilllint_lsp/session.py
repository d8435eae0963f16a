"""The server's one mutable state, and when its work is done: edits soon, scans and summaries in a thread."""

import asyncio
import logging
from collections.abc import Callable
from functools import reduce
from typing import Any, cast

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from skilllint.base.wording import inert, plural
from skilllint.ide.manifest import Manifest
from skilllint.ide.workspace import View, Workspace
from skilllint_lsp.text import Text, path_of, uri_of

_PAUSE_AFTER_TYPING = 0.004
_PAUSE_AFTER_DISK_CHANGE = 0.05
_PAUSE_BEFORE_SUMMARY = 0.15

_log = logging.getLogger("skilllint")


class Session:
    def __init__(self, server: LanguageServer) -> None:
        self.server = server
        self.workspace = Workspace()
        self.open_uris: dict[str, str] = {}  # by path; a client must hear its own spelling
        self.listeners: list[Callable[[], None]] = []  # called when findings may have changed
        self.summary_listeners: list[Callable[[], None]] = []
        # An editor that carries out one of our moves asks us about it again. It has those edits already.
        self.own_move: tuple[str, str] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._working: asyncio.Task[None] | None = None
        self._summary_timer: asyncio.TimerHandle | None = None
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

    def manifest(self, uri: str) -> tuple[Manifest, Text] | None:
        manifest = self.workspace.manifest(path) if (path := path_of(uri)) else None
        return (manifest, self.text(manifest.document.absolute, manifest.document.text)) if manifest else None

    def show(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        # Editors turn [text](address) in a message into a link, which may run a command.
        self.server.window_show_message(types.ShowMessageParams(kind, inert(message).replace("](", "] (")))

    def check_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE_AFTER_TYPING, self.check_now)

    def check_now(self) -> None:
        if self.workspace.check_buffers():
            self._announce()
            if self._summary_timer:
                self._summary_timer.cancel()
            self._summary_timer = asyncio.get_running_loop().call_later(_PAUSE_BEFORE_SUMMARY, self._catch_up)

    def _announce(self) -> None:
        for listener in self.listeners:
            listener()

    def scan_soon(self) -> None:
        """Requests that come during a scan collapse into one more."""
        self._is_scan_wanted = True
        self._catch_up()

    async def settled(self) -> None:
        """For requests that need the whole workspace."""
        self.check_now()
        while self._catch_up():
            assert self._working
            await asyncio.shield(self._working)
            self.check_now()

    def _catch_up(self) -> bool:
        """Starts the slow work that is due. Returns whether any is under way."""
        is_due = self._is_scan_wanted or any(opened.is_behind for opened in self.workspace.folders)
        if is_due and (self._working is None or self._working.done()):
            self._working = asyncio.create_task(self._work())
        return self._working is not None and not self._working.done()

    async def _work(self) -> None:
        has_scanned = False
        while self._is_scan_wanted or any(opened.is_behind for opened in self.workspace.folders):
            try:
                if self._is_scan_wanted:
                    await asyncio.sleep(_PAUSE_AFTER_DISK_CHANGE)
                    self._is_scan_wanted, has_scanned = False, True
                    await self._scan()
                await self._sum_up()
            except Exception:
                _log.exception("the scan failed")
        if has_scanned:
            skills = plural(sum(len(opened.summary.skills) for opened in self.workspace.folders), "skill")
            self.server.window_log_message(types.LogMessageParams(types.MessageType.Log, f"Scanned {skills}."))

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
            workspace.adopt(opened, await asyncio.to_thread(opened.scan))

    async def _sum_up(self) -> None:
        workspace = self.workspace
        for opened in (each for each in workspace.folders if each.is_behind):
            summary = await asyncio.to_thread(opened.summing_up(workspace.source))
            workspace.check_buffers()
            workspace.adopt_summary(opened, summary)
        self._announce()
        for listener in self.summary_listeners:
            listener()
        if self.supports("workspace.code_lens.refresh_support"):
            self.server.workspace_code_lens_refresh(None)
