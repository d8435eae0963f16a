"""Publishes diagnostics for each file whose findings have changed."""

from lsprotocol import types

from skilllint.base import paths
from skilllint.base.wording import printable
from skilllint.findings import Finding
from skilllint.ide.advice import with_editor_help
from skilllint.output.style import full_message
from skilllint_lsp.session import Session
from skilllint_lsp.text import Text

SOURCE = "skilllint"
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}


class Diagnostics:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._sent: dict[str, tuple[int | None, list[Finding]]] = {}

    def publish(self) -> None:
        """An open SKILL.md gets diagnostics for every version, even if the list is empty."""
        session = self._session
        changed = session.workspace.take_changed_findings()
        for path, found in sorted(changed.items(), key=lambda pair: (pair[0] not in session.open_uris, pair[0])):
            is_open = path in session.open_uris
            if not (found or path in self._sent or (is_open and paths.is_skill_file(path))):
                continue
            if (current := (session.version(path), list(found))) != self._sent.get(path):
                text = session.text(path, None if is_open or any(finding.start for finding in found) else "")
                diagnostics = [diagnostic(session, path, text, finding) for finding in found]
                session.server.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(session.uri(path), diagnostics, session.version(path))
                )
            self._sent[path] = current
            if not (found or is_open):
                del self._sent[path]


def diagnostic(session: Session, path: str, text: Text, finding: Finding) -> types.Diagnostic:
    related = []
    opened = session.workspace.folder_of(path)
    supports_related = session.supports("text_document.publish_diagnostics.related_information")
    for each in finding.related if supports_related else ():
        other = opened.absolute(each.path) if opened else path
        other_text = text if other == path and finding.start else session.text(other, None if each.start else "")
        location = types.Location(session.uri(other), other_text.range_between(each.start, each.end))
        related.append(types.DiagnosticRelatedInformation(location, printable(each.message)))
    return types.Diagnostic(
        range=text.range_between(finding.start, finding.end),
        message=full_message(with_editor_help(finding), opened.last_scan.focus if opened else None),
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source=SOURCE,
        related_information=related or None,
    )
