"""The server's one mutable state, and when its work is done: edits at once, and scans of whole folders in a thread."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, cast

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from skilllint.base.wording import inert, plural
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
        self.open_uris: dict[str, str] = {}  # by path; a client must hear its own spelling
        self.listeners: list[Callable[[], None]] = []  # called when findings may have changed
        self.scan_listeners: list[Callable[[], None]] = []
        # An editor that carries out one of our moves asks us about it again. It has those edits already.
        self.own_move: tuple[str, str] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._working: asyncio.Task[None] | None = None
        self._scan_timer: asyncio.TimerHandle | None = None
        self._is_scan_wanted = False
        self._shown_warnings: set[str] = set()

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

    def file(self, uri: str) -> tuple[OpenFile, Text] | None:
        file = self.workspace.file(path) if (path := path_of(uri)) else None
        return (file, self.text(file.document.absolute, file.document.text)) if file else None

    def show(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        # Editors turn [text](address) in a message into a link, which may run a command.
        self.server.window_show_message(types.ShowMessageParams(kind, inert(message).replace("](", "] (")))

    def warn(self, messages: Iterable[str]) -> None:
        for message in messages:
            self.show(message, types.MessageType.Warning)

    def check_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE_AFTER_TYPING, self.check_now)

    def check_now(self) -> None:
        if self.workspace.check_buffers():
            self._announce()
            if self._scan_timer:
                self._scan_timer.cancel()
            self._scan_timer = asyncio.get_running_loop().call_later(_PAUSE_BEFORE_SCAN, self._catch_up)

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
        is_due = self._is_scan_wanted or any(opened.needs_scan for opened in self.workspace.folders)
        if is_due and (self._working is None or self._working.done()):
            self._working = asyncio.create_task(self._work())
        return self._working is not None and not self._working.done()

    async def _work(self) -> None:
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
        self._announce()
        for listener in self.scan_listeners:
            listener()
        if self.supports("workspace.code_lens.refresh_support"):
            self.server.workspace_code_lens_refresh(None)
