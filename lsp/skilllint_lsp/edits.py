"""Changes as the protocol spells them, and the refusal of those that cannot be made."""

from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from skilllint.base.errors import UsageError
from skilllint.base.model import Span
from skilllint.base.wording import inert
from skilllint.edits.write import LeftAlone
from skilllint.ide.renaming import Changes
from skilllint_lsp.session import Session


@contextmanager
def refusing_politely() -> Iterator[None]:
    """The user's own mistakes are answered with their message, not as a crash."""
    try:
        yield
    except (UsageError, LeftAlone, OSError) as error:
        message = inert(str(error)).replace("](", "] (")
        raise JsonRpcException(message[:1].upper() + message[1:], types.LSPErrorCodes.RequestFailed.value) from None


def can_apply(session: Session, changes: Changes) -> bool:
    known = session.supports("workspace.workspace_edit.resource_operations")
    return all(
        kind in (known or ()) for kind, needed in (("rename", changes.move), ("create", changes.create)) if needed
    )


def workspace_edit(session: Session, changes: Changes) -> types.WorkspaceEdit:
    if not can_apply(session, changes):
        raise UsageError("this editor cannot move folders. Use skilllint rename.")
    by_path: dict[str, list[types.TextEdit]] = {}
    for path, content, edits in changes.edits:
        text = session.text(path, content)
        by_path[path] = [types.TextEdit(text.range(Span(start, end)), new_text) for start, end, new_text in edits]
    if not (changes.move or changes.create or session.supports("workspace.workspace_edit.document_changes")):
        return types.WorkspaceEdit(changes={session.uri(path): edits for path, edits in by_path.items()})
    steps: list[types.TextDocumentEdit | types.RenameFile | types.CreateFile] = [
        types.TextDocumentEdit(
            types.OptionalVersionedTextDocumentIdentifier(session.uri(path), session.version(path)), edits
        )
        for path, edits in by_path.items()
    ]
    if changes.create:
        steps.append(
            types.CreateFile(session.uri(changes.create), options=types.CreateFileOptions(ignore_if_exists=True))
        )
    if changes.move:
        steps.append(types.RenameFile(session.uri(changes.move[0]), session.uri(changes.move[1])))
    return types.WorkspaceEdit(document_changes=steps)
