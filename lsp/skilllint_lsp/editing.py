"""Requests that lead to edits: code actions and renames."""

from collections.abc import Iterator, Sequence

from lsprotocol import types

from skilllint.base import paths
from skilllint.base.model import Span
from skilllint.ide.actions import actions, fix_all
from skilllint.ide.open_folder import OpenFolder
from skilllint.ide.renaming import Changes, follow_moves, name_at, rename_skill
from skilllint.ide.workspace import View
from skilllint_lsp.commands import REMOVE_MARK
from skilllint_lsp.diagnostics import diagnostic
from skilllint_lsp.edits import can_apply, refusing_politely, workspace_edit
from skilllint_lsp.session import Session
from skilllint_lsp.text import Text, path_of

_FIX_ALL = "source.fixAll.skilllint"
_ANY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")]
)


def _is_wanted(kind: str, only: Sequence[str] | None) -> bool:
    return not only or any(f"{kind}.".startswith(f"{getattr(each, 'value', each)}.") for each in only)


def register(session: Session) -> None:
    server = session.server
    # An editor that carries out one of our moves asks us about it again. It has those edits already.
    planned_moves: set[tuple[str, str]] = set()

    def edit(changes: Changes) -> types.WorkspaceEdit:
        if changes.move:
            planned_moves.add(changes.move)
        return workspace_edit(session, changes)

    def quick_fixes(view: View, text: Text, span: Span) -> Iterator[types.CodeAction]:
        path = view.document.absolute
        for title, finding, changes, is_preferred in actions(view, span):
            if changes is None or can_apply(session, changes):
                yield types.CodeAction(
                    title,
                    kind=types.CodeActionKind.QuickFix,
                    diagnostics=[diagnostic(session, path, text, finding)],
                    is_preferred=is_preferred,
                    edit=edit(changes) if changes else None,
                    command=None if changes else types.Command(title, REMOVE_MARK, arguments=[session.uri(path)]),
                )

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix, _FIX_ALL]))
    def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        session.check_now()
        if not (found := session.view(params.text_document.uri)):
            return []
        view, text = found
        only = params.context.only
        offered = list(quick_fixes(view, text, text.span(params.range))) if _is_wanted("quickfix", only) else []
        if _is_wanted(_FIX_ALL, only) and (changes := fix_all(view)):
            offered.append(types.CodeAction("Apply all of skilllint's safe fixes", kind=_FIX_ALL, edit=edit(changes)))
        return offered

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare_rename(params: types.PrepareRenameParams) -> types.Range | None:
        if not (found := session.view(params.text_document.uri)):
            return None
        view, text = found
        span = name_at(view.document, text.offset(params.position))
        return text.range(span) if span else None

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    async def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
        await session.settled()
        if not (found := session.view(params.text_document.uri)):
            return None
        view, text = found
        with refusing_politely():
            return (
                edit(rename_skill(view, params.new_name))
                if name_at(view.document, text.offset(params.position))
                else None
            )

    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, _ANY_FILE)
    async def will_move(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        await session.settled()
        by_folder: dict[OpenFolder, dict[str, str]] = {}
        for file in params.files:
            old, new = path_of(file.old_uri), path_of(file.new_uri)
            if old and new and (old, new) not in planned_moves and (opened := session.workspace.folder_of(old)):
                by_folder.setdefault(opened, {})[old] = new
        edits = []
        for opened, moves in by_folder.items():
            with refusing_politely():
                planned, left = follow_moves(opened, session.workspace.source, moves)
            edits += planned
            if left:
                places = ", ".join(paths.relative(path, opened.path) for path in left)
                session.show(f"What moved is also named in {places}. That was not changed.", types.MessageType.Warning)
        return workspace_edit(session, Changes(edits)) if edits else None

    @server.feature(types.WORKSPACE_DID_RENAME_FILES, _ANY_FILE)
    def moved(_: types.RenameFilesParams) -> None:
        planned_moves.clear()
        session.scan_soon()
