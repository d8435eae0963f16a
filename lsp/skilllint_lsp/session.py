"""The server's state and scheduling. Edits are checked at once; whole folders are scanned in a thread."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, cast

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from skilllint.base.wording import plural, printable
from skilllint.ide.manifest import Manifest
from skilllint.ide.workspace import OpenFile, View, Workspace
from skilllint_lsp.text import Text, path_of, uri_of

_PAUSE_AFTER_TYPING = 0.004
_PAUSE_AFTER_DISK_CHANGE = 0.05
_PAUSE_BEFORE_SCAN = 0.15

_log = logging.getLogger("skilllint")


class Session:
    def __init__(self, server: LanguageServer) -> None:
        self.server = server
        self.workspace = Workspace()
        self.open_uris: dict[str, str] = {}  # by path; a client expects the URI exactly as it sent it
        self.listeners: list[Callable[[], None]] = []  # called when findings may have changed
        self.scan_listeners: list[Callable[[], None]] = []
        # The editor sends willRenameFiles for moves that we requested too. Those must not be edited twice.
        self.own_move: tuple[str, str] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._scan_task: asyncio.Task[None] | None = None
        self._scan_timer: asyncio.TimerHandle | None = None
        self._is_scan_wanted = False
        self._shown_warnings: set[str] = set()

    def supports(self, capability: str) -> Any:
        """The client's value for a capability, named by its dotted path; None if it gave none."""
        steps = capability.split(".")
        return reduce(
            lambda parent, name: getattr(parent, name, None), steps, cast("Any", self.server.client_capabilities)
        )

    def uri(self, path: str) -> str:
        return self.open_uris.get(path) or uri_of(path)

    def version(self, path: str) -> int | None:
        return self.server.workspace.get_text_document(self.open_uris[path]).version if path in self.open_uris else None

    def text(self, path: str, content: str | None = None) -> Text:
        encoding = self.server.workspace.position_encoding
        name = encoding.value if isinstance(encoding, types.PositionEncodingKind) else encoding or "utf-16"
        content = self.workspace.text(path) if content is None else content
        return Text(content, name, keeps_bom=self.workspace.keeps_bom(path))

    def view(self, uri: str) -> tuple[View, Text] | None:
        path = path_of(uri)
        view = self.workspace.view(path) if path else None
        return (view, self.text(view.document.absolute, view.document.text)) if view else None

    def manifest(self, uri: str) -> tuple[Manifest, Text] | None:
        manifest = self.workspace.manifest(path) if (path := path_of(uri)) else None
        return (manifest, self.text(manifest.document.absolute, manifest.document.text)) if manifest else None

    def file(self, uri: str) -> tuple[OpenFile, Text] | None:
        file = self.workspace.file(path) if (path := path_of(uri)) else None
        return (file, self.text(file.document.absolute, file.document.text)) if file else None

    def show(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        # Editors turn [text](url) in a message into a link, which may run a command.
        self.server.window_show_message(types.ShowMessageParams(kind, printable(message).replace("](", "] (")))

    def warn(self, messages: Iterable[str]) -> None:
        for message in messages:
            self.show(message, types.MessageType.Warning)

    def check_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE_AFTER_TYPING, self.check_now)

    def check_now(self) -> None:
        if self.workspace.check_buffers():
            self._notify_listeners()
            if self._scan_timer:
                self._scan_timer.cancel()
            self._scan_timer = asyncio.get_running_loop().call_later(_PAUSE_BEFORE_SCAN, self._start_due_scan)

    def _notify_listeners(self) -> None:
        for listener in self.listeners:
            listener()

    def scan_soon(self) -> None:
        """Any number of calls during a scan cause one more scan."""
        self._is_scan_wanted = True
        self._start_due_scan()

    async def settled(self) -> None:
        """Waits until all scans have finished, for requests that need the whole workspace."""
        self.check_now()
        while self._start_due_scan():
            assert self._scan_task
            await asyncio.shield(self._scan_task)
            self.check_now()

    def _start_due_scan(self) -> bool:
        """Starts a scan if one is due. Returns whether one is running."""
        is_due = self._is_scan_wanted or any(opened.needs_scan for opened in self.workspace.folders)
        if is_due and (self._scan_task is None or self._scan_task.done()):
            self._scan_task = asyncio.create_task(self._run_scans())
        return self._scan_task is not None and not self._scan_task.done()

    async def _run_scans(self) -> None:
        has_disk_changed = False
        while self._is_scan_wanted or any(opened.needs_scan for opened in self.workspace.folders):
            try:
                if self._is_scan_wanted:
                    await asyncio.sleep(_PAUSE_AFTER_DISK_CHANGE)
                    self._is_scan_wanted = False
                    has_disk_changed = True
                    self._reload()
                await self._scan()
            except Exception:
                _log.exception("the scan failed")
        if has_disk_changed:
            skills = plural(sum(len(opened.last_scan.skills) for opened in self.workspace.folders), "skill")
            self.server.window_log_message(types.LogMessageParams(types.MessageType.Log, f"Scanned {skills}."))

    def _reload(self) -> None:
        """Reads each folder's config again, and marks the folder for a scan."""
        workspace = self.workspace
        workspace.refresh_overlays()
        for opened in workspace.folders:
            opened.configure(workspace.targets)
            opened.needs_scan = True
        warnings = {warning for opened in workspace.folders for warning in opened.warnings}
        self.warn(sorted(warnings - self._shown_warnings))
        self._shown_warnings = warnings

    async def _scan(self) -> None:
        workspace = self.workspace
        for opened in workspace.folders:
            if opened.needs_scan:
                opened.begin_scan()
                workspace.finish_scan(opened, await asyncio.to_thread(opened.scan, workspace.source))
        self._notify_listeners()
        for listener in self.scan_listeners:
            listener()
        if self.supports("workspace.code_lens.refresh_support"):
            self.server.workspace_code_lens_refresh(None)
