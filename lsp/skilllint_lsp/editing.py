"""Requests that lead to edits: code actions and renames."""

from collections.abc import Iterable, Iterator, Sequence

from lsprotocol import types

from skilllint.fix.moves import FileEdits
from skilllint.ide.actions import Action, Deferred, actions, all_fixes, extractions, file_actions, path_corrections
from skilllint.ide.open_folder import OpenFolder
from skilllint.ide.renaming import Changes, follow_moves, name_at, rename_skill
from skilllint_lsp.commands import DEFERRED
from skilllint_lsp.diagnostics import diagnostic
from skilllint_lsp.edits import can_apply, can_do, reporting_user_errors, workspace_edit
from skilllint_lsp.session import Session
from skilllint_lsp.text import Text, path_of

_QUICK_FIX, _EXTRACT, _FIX_ALL = "quickfix", "refactor.extract", "source.fixAll.skilllint"
_NEEDS = {"encoding": (), "rename": ("rename",), "extract": ("create",)}
_ANY_FILE = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")]
)


def _is_wanted(kind: str, only: Sequence[str] | None) -> bool:
    return not only or any(f"{kind}.".startswith(f"{getattr(each, 'value', each)}.") for each in only)


def register(session: Session) -> None:
    _register_actions(session)
    _register_moves(session)


def _register_actions(session: Session) -> None:
    def code_actions_for(kind: str, path: str, text: Text, offered: Iterable[Action]) -> Iterator[types.CodeAction]:
        for title, finding, changes, is_preferred in offered:
            diagnostics = [diagnostic(session, path, text, finding)] if finding else None
            action = types.CodeAction(title, kind=kind, diagnostics=diagnostics, is_preferred=is_preferred)
            if isinstance(changes, Deferred):
                arguments = [session.uri(path), *changes.arguments]
                action.command = types.Command(title, DEFERRED[changes.kind], arguments=arguments)
                if can_do(session, *_NEEDS[changes.kind]):
                    yield action
            elif can_apply(session, changes):
                action.edit = workspace_edit(session, changes)
                yield action

    @session.server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([_QUICK_FIX, _EXTRACT, _FIX_ALL]))
    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        if not session.supports("text_document.code_action.code_action_literal_support"):
            return []
        session.check_now()
        only, uri = params.context.only, params.text_document.uri
        found = None if session.manifest(uri) else session.view(uri)
        if found is None:
            await session.settled()  # only a scan of the whole folder checks these files
            if not (_is_wanted(_QUICK_FIX, only) and (other := session.file(uri))):
                return []
            file, text = other
            offered = list(file_actions(file, text.span(params.range)))
            if manifest := session.workspace.manifest(file.document.absolute):
                offered += path_corrections(manifest, text.span(params.range))
            return list(code_actions_for(_QUICK_FIX, file.document.absolute, text, offered))
        view, text = found
        span, is_requested = text.span(params.range), params.context.trigger_kind == types.CodeActionTriggerKind.Invoked
        by_kind = {
            _QUICK_FIX: actions(view, span),
            _EXTRACT: extractions(view, span, is_requested=is_requested or bool(only)),
            _FIX_ALL: all_fixes(view),
        }
        wanted = (kind for kind in by_kind if _is_wanted(kind, only))
        return [
            action for kind in wanted for action in code_actions_for(kind, view.document.absolute, text, by_kind[kind])
        ]


def _register_moves(session: Session) -> None:
    server = session.server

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
        if not name_at(view.document, text.offset(params.position)):
            return None
        with reporting_user_errors():
            changes = rename_skill(view, params.new_name)
            edit = workspace_edit(session, changes)
        session.own_move = changes.move
        session.warn(changes.warnings)
        return edit

    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, _ANY_FILE)
    async def will_move(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        await session.settled()
        by_folder: dict[OpenFolder, dict[str, str]] = {}
        own_move, session.own_move = session.own_move, None
        for file in params.files:
            old, new = path_of(file.old_uri), path_of(file.new_uri)
            if old and new and (old, new) != own_move and (opened := session.workspace.folder_of(old)):
                by_folder.setdefault(opened, {})[old] = new
        edits: list[FileEdits] = []
        for opened, moves in by_folder.items():
            with reporting_user_errors():
                changes = follow_moves(opened, session.workspace.source, moves)
            edits += changes.edits
            session.warn(changes.warnings)
        return workspace_edit(session, Changes(edits)) if edits else None

    @server.feature(types.WORKSPACE_DID_RENAME_FILES, _ANY_FILE)
    def moved(_: types.RenameFilesParams) -> None:
        session.own_move = None
        session.scan_soon()
