"""As much of an editor as the tests need, on top of pytest-lsp's client."""

import ast
import asyncio
import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from lsprotocol import types
from lsprotocol.converters import get_converter

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LINES = r"[^\r\n]*(?:\r\n?|\n|\Z)"


async def until(condition):
    while not (result := condition()):
        await asyncio.sleep(0.005)
    return result


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder = client, folder
        self.buffers, self.version = {}, 0
        client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda _: None)
        client.feature(types.WORKSPACE_APPLY_EDIT)(lambda params: self._apply_for_server(params.edit))

    async def start(self, files=(), *, encoding="utf-16", folders=(".",), watches=True, options=None):
        self.folder.write(dict(files))
        self.codec, self.unit = _CODECS[encoding]
        capabilities = {
            "general": {"positionEncodings": [encoding]},
            "workspace": {
                "applyEdit": True,
                "workspaceFolders": True,
                "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename"]},
                "didChangeWatchedFiles": {"dynamicRegistration": watches},
                "fileOperations": {"willRename": True, "didRename": True},
            },
            "textDocument": {
                "completion": {"completionItem": {"snippetSupport": True, "documentationFormat": ["markdown"]}},
                "hover": {"contentFormat": ["markdown"]},
                "publishDiagnostics": {"relatedInformation": True},
                "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
                "rename": {"prepareSupport": True},
                "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
            },
        }
        await self.client.initialize_session(
            types.InitializeParams(
                get_converter().structure(capabilities, types.ClientCapabilities),
                initialization_options=options,
                workspace_folders=[types.WorkspaceFolder(self.uri(each), each) for each in folders],
            )
        )
        await until(lambda: self.client.log_messages)

    def uri(self, path):
        return (self.folder / path).as_uri()

    def path(self, uri):
        return Path(url2pathname(urlsplit(uri).path)).relative_to(self.folder.path).as_posix()

    def document(self, path):
        return types.TextDocumentIdentifier(self.uri(path))

    def text(self, path):
        return self.buffers[path] if path in self.buffers else self.folder.read(path).removeprefix("\ufeff")

    def open(self, path, text=None):
        self.buffers[path] = self.text(path) if text is None else text
        item = types.TextDocumentItem(self.uri(path), "markdown", self.version, self.buffers[path])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, path, text):
        self.buffers[path], self.version = text, self.version + 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri(path))
        whole = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [whole]))

    def close(self, path):
        del self.buffers[path]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(path)))

    def tell_of(self, *paths):
        events = [types.FileEvent(self.uri(path), types.FileChangeType.Changed) for path in paths]
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams(events))

    def after(self, path, words):
        """The arguments of a request at the end of `words`."""
        text = self.text(path)
        lines = re.split(r"\r\n?|\n", text[: text.index(words) + len(words)])
        position = types.Position(len(lines) - 1, len(lines[-1].encode(self.codec)) // self.unit)
        return {"text_document": self.document(path), "position": position}

    def offset(self, path, position):
        lines = [*re.findall(_LINES, self.text(path)), ""]
        before = lines[position.line].encode(self.codec)[: position.character * self.unit].decode(self.codec)
        return sum(map(len, lines[: position.line])) + len(before)

    def marked(self, path, within):
        return self.text(path)[self.offset(path, within.start) : self.offset(path, within.end)]

    def diagnostics(self):
        return {self.path(uri): list(found) for uri, found in self.client.diagnostics.items() if found}

    async def shows(self, expected):
        """Waits until the rules in each file are these."""
        await until(lambda: {path: [d.code for d in found] for path, found in self.diagnostics().items()} == expected)

    async def command(self, name, *arguments):
        request = types.ExecuteCommandParams(f"skilllint.{name}", list(arguments))
        return await self.client.workspace_execute_command_async(request)

    async def actions(self, path, words, only=None):
        position = self.after(path, words)["position"]
        request = types.CodeActionParams(
            self.document(path), types.Range(position, position), types.CodeActionContext([], only)
        )
        return {action.title: action for action in await self.client.text_document_code_action_async(request)}

    async def choose(self, action):
        command = ast.literal_eval(action.command)  # lsprotocol takes an action with a command for a bare command
        return await self.command(command["command"].removeprefix("skilllint."), *command["arguments"])

    def edited(self, path, edits):
        text = self.text(path)
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            text = (
                text[: self.offset(path, edit.range.start)] + edit.new_text + text[self.offset(path, edit.range.end) :]
            )
        return text

    def apply(self, edit):
        """And saves."""
        for step in edit.document_changes:
            if isinstance(step, types.RenameFile):
                (self.folder / self.path(step.old_uri)).rename(self.folder / self.path(step.new_uri))
            elif isinstance(step, types.CreateFile):
                self.folder.write({self.path(step.uri): ""})
            else:
                path = self.path(step.text_document.uri)
                self.folder.write({path: (text := self.edited(path, step.edits))})
                if path in self.buffers:
                    self.change(path, text)

    def _apply_for_server(self, edit):
        self.apply(edit)
        return types.ApplyWorkspaceEditResult(applied=True)
