"""Converts changes to workspace edits, and users' mistakes to error responses."""

from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from skilllint.base import paths
from skilllint.base.errors import UsageError
from skilllint.base.wording import printable
from skilllint.findings import Span
from skilllint.fix.write import LeftAlone
from skilllint.ide.advice import for_editor
from skilllint.ide.renaming import Changes
from skilllint_lsp.session import Session


@contextmanager
def reporting_user_errors() -> Iterator[None]:
    """Answers the request with the error's message, and no traceback."""
    try:
        yield
    except (UsageError, LeftAlone, OSError) as error:
        message = printable(for_editor(str(error))).replace("](", "] (")
        raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value) from None


def can_do(session: Session, *operations: str) -> bool:
    return all(each in (session.supports("workspace.workspace_edit.resource_operations") or ()) for each in operations)


def can_apply(session: Session, changes: Changes) -> bool:
    if changes.move and not can_do(session, "rename"):
        return False
    return not changes.create or can_do(session, "create")


def workspace_edit(session: Session, changes: Changes) -> types.WorkspaceEdit:
    if not can_apply(session, changes):
        raise UsageError("This editor cannot move or create files. Use the skilllint command.")
    by_path: dict[str, list[types.TextEdit]] = {}
    for path, content, edits in changes.edits:
        text = session.text(path, content)
        by_path[path] = [types.TextEdit(text.range(Span(start, end)), new_text) for start, end, new_text in edits]
    if not (changes.move or changes.create or session.supports("workspace.workspace_edit.document_changes")):
        return types.WorkspaceEdit(changes={session.uri(path): edits for path, edits in by_path.items()})
    # The move comes first, because VS Code does not save a file that is edited and then moved.
    steps: list[types.TextDocumentEdit | types.RenameFile | types.CreateFile] = []
    if changes.create:
        steps.append(
            types.CreateFile(session.uri(changes.create), options=types.CreateFileOptions(ignore_if_exists=True))
        )
    if changes.move:
        steps.append(types.RenameFile(session.uri(changes.move[0]), session.uri(changes.move[1])))
    for path, text_edits in by_path.items():
        moved = paths.moved(path, *changes.move) if changes.move else path
        document = types.OptionalVersionedTextDocumentIdentifier(session.uri(moved), session.version(moved))
        steps.append(types.TextDocumentEdit(document, text_edits))
    return types.WorkspaceEdit(document_changes=steps)


async def apply(session: Session, changes: Changes, label: str) -> bool:
    if not session.supports("workspace.apply_edit"):
        raise UsageError("This editor does not accept edits from a command. Use the skilllint command.")
    request = types.ApplyWorkspaceEditParams(workspace_edit(session, changes), f"skilllint: {label}")
    session.own_move = changes.move
    try:
        result = await session.server.workspace_apply_edit_async(request)
    finally:
        session.own_move = None
    if result.applied:
        session.warn(changes.warnings)
    return bool(result.applied)
