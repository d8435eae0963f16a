"""Creates the server and registers its handlers."""

import logging

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from skilllint.base.version import __version__
from skilllint_lsp import commands, editing, reading, sync
from skilllint_lsp.diagnostics import Diagnostics
from skilllint_lsp.protocol import Protocol
from skilllint_lsp.session import Session

_SKILLS_CHANGED = "skilllint/didChangeSkills"


class _Server(LanguageServer):
    def report_server_error(self, error: Exception, source: object) -> None:
        """Only logs the error. A message would reappear on every keystroke."""
        logging.getLogger("skilllint").error("%s", error)


def create_server() -> LanguageServer:
    # With incremental sync, pygls would split lines at U+2028 and get out of sync with the editor.
    server = _Server("skilllint", __version__, types.TextDocumentSyncKind.Full, protocol_cls=Protocol)
    session = Session(server)

    def notify_skills_changed() -> None:
        experimental = server.client_capabilities.experimental
        if isinstance(experimental, dict) and experimental.get(_SKILLS_CHANGED):
            server.protocol.notify(_SKILLS_CHANGED)

    session.listeners.append(Diagnostics(session).publish)
    session.scan_listeners.append(notify_skills_changed)
    for module in (sync, reading, editing, commands):
        module.register(session)
    return server
