"""Keeps the workspace in sync with the editor: its settings, folders, buffers and files."""

import os
from typing import Any

from lsprotocol import types

from skilllint_lsp.session import Session
from skilllint_lsp.text import path_of

_WATCHING = "workspace.did_change_watched_files.dynamic_registration"


def register(session: Session) -> None:
    _register_workspace(session)
    _register_documents(session)


def _register_workspace(session: Session) -> None:
    server, workspace = session.server, session.workspace

    def apply_settings(settings: Any) -> None:
        targets = settings.get("targets") or [] if isinstance(settings, dict) else settings or []
        is_valid = isinstance(targets, list) and all(isinstance(target, str) for target in targets)
        workspace.targets = targets if is_valid else []
        if not is_valid:
            session.warn(['Ignoring the setting "skilllint.targets": it must be a list of hosts.'])

    def update_folders(*others: str | None) -> None:
        uris = [folder.uri for folder in server.workspace.folders.values()] or list(filter(None, others))
        workspace.set_folders(list(filter(None, map(path_of, uris))))

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        apply_settings(params.initialization_options)
        update_folders(server.workspace.root_uri)

    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        if session.supports(_WATCHING):
            everything = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
            registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, everything)
            server.client_register_capability(types.RegistrationParams([registration]))
        session.scan_soon()

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def settings_changed(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and "skilllint" in params.settings:
            apply_settings(params.settings["skilllint"])
            session.scan_soon()

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(_: types.DidChangeWorkspaceFoldersParams) -> None:
        update_folders()
        session.scan_soon()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(params: types.DidChangeWatchedFilesParams) -> None:
        changed = filter(None, (path_of(change.uri) for change in params.changes))
        if any(opened.is_affected_by(path) for path in changed for opened in workspace.folders):
            session.scan_soon()

    @server.feature(types.EXIT)
    def exit_now(_: None) -> None:
        # Exit without waiting for a background scan.
        os._exit(0 if server.protocol._shutdown else 1)


def _register_documents(session: Session) -> None:
    server, workspace = session.server, session.workspace

    def update_text(uri: str, *, is_edited: bool) -> str | None:
        # A document that was never opened has no version, and its text is the disk's.
        if (path := path_of(uri)) and (document := server.workspace.get_text_document(uri)).version is not None:
            session.open_uris[path] = uri
            workspace.set_text(path, document.source, is_edited=is_edited)
        return path

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        folders = workspace.folders
        update_text(params.text_document.uri, is_edited=False)
        session.check_now()
        if not session.supports(_WATCHING) or folders != workspace.folders:
            session.scan_soon()

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        update_text(params.text_document.uri, is_edited=True)
        session.check_soon()

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        path = update_text(params.text_document.uri, is_edited=False)
        is_affected = path and any(opened.is_affected_by(path) for opened in workspace.folders)
        if is_affected or not session.supports(_WATCHING):
            session.scan_soon()

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        if path := path_of(params.text_document.uri):
            session.open_uris.pop(path, None)
            workspace.close(path)
            session.check_soon()
