// Commands that create and fix skills. The server does the work.

import * as vscode from "vscode";
import { CodeActionRequest } from "vscode-languageclient/node";
import type { Server } from "./server";
import type { Skills } from "./skills";
import { plain, plural } from "./text";

const MAX_ERRORS_SHOWN = 8;

async function chooseFolder(): Promise<string | undefined> {
  const folders = vscode.workspace.workspaceFolders;
  if (!folders) throw new Error("Open a folder first.");
  return (folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick())?.uri.toString();
}

/** Asks only if the project keeps skills in several directories. */
async function chooseDirectory(server: Server, folder: string): Promise<string | undefined> {
  const directories = await server.call<string[]>("skillDirectories", folder);
  if (directories.length === 1) return directories[0];
  const items = directories.map((uri) => ({ label: plain(shownPath(uri)), uri }));
  return (await vscode.window.showQuickPick(items, { title: "Where should the skill go?" }))?.uri;
}

const shownPath = (uri: string) => vscode.workspace.asRelativePath(vscode.Uri.parse(uri));

export async function newSkill(server: Server): Promise<void> {
  const folder = await chooseFolder();
  const directory = folder && (await chooseDirectory(server, folder));
  if (!directory) return;
  const name = await vscode.window.showInputBox({
    title: `New skill in ${plain(shownPath(directory))}`,
    prompt: "Name the skill with lowercase letters, digits and hyphens.",
    placeHolder: "refund-replies",
  });
  if (!name) return;
  const uri = await server.call<string>("newSkill", folder, name.trim(), { directory });
  await vscode.window.showTextDocument(vscode.Uri.parse(uri));
}

interface ImportResult {
  uri: string | null;
  errors: { path: string; message: string; help?: string | null }[];
  name: string;
  nameProblem: string | null;
}

export async function importSkill(server: Server): Promise<void> {
  const folder = await chooseFolder();
  if (!folder) return;
  const chosen = await vscode.window.showOpenDialog({
    title: "Import a folder as a skill",
    openLabel: "Import",
    canSelectFiles: false,
    canSelectFolders: true,
  });
  const origin = chosen?.[0]?.toString();
  const directory = origin && (await chooseDirectory(server, folder));
  if (!directory) return;

  let result = await server.call<ImportResult>("importSkill", folder, origin, { directory });
  while (result.nameProblem) {
    const name = await vscode.window.showInputBox({
      title: "Import under another name",
      prompt: plain(result.nameProblem),
      value: result.name,
      ignoreFocusOut: true,
    });
    if (!name) return;
    result = await server.call<ImportResult>("importSkill", folder, origin, { directory, name: name.trim() });
  }
  if (result.uri) {
    await vscode.window.showTextDocument(vscode.Uri.parse(result.uri));
    return;
  }
  const errors = result.errors
    .slice(0, MAX_ERRORS_SHOWN)
    .map(({ path, message, help }) => `${path}: ${message}` + (help ? `\nFix: ${help}` : ""));
  const message = `Nothing was copied: the skill has ${plural(result.errors.length, "error")}.`;
  await vscode.window.showErrorMessage(message, { modal: true, detail: plain(errors.join("\n\n")) });
}

export async function fixAll(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error("Open a file of a skill first.");
  const { document } = editor;
  const version = document.version;
  if (!(await server.call<boolean>("fixAll", document.uri.toString()))) {
    vscode.window.setStatusBarMessage("skilllint has no safe fix for this file.", 4000);
    return;
  }
  // Encoding fixes are written to disk, and VS Code's file watcher can miss that.
  if (document.version === version && !document.isDirty) {
    await vscode.window.showTextDocument(document, editor.viewColumn);
    await vscode.commands.executeCommand("workbench.action.files.revert");
  }
}

export function fixOnSave(server: Server, skills: Skills): vscode.Disposable {
  return vscode.workspace.onWillSaveTextDocument((event) => {
    const { document, reason } = event;
    const isWanted = vscode.workspace.getConfiguration("skilllint", document).get<boolean>("fixOnSave", false);
    // Auto save happens while the user is still typing.
    if (isWanted && reason !== vscode.TextDocumentSaveReason.AfterDelay && skills.around(document.uri)) {
      event.waitUntil(safeFixes(server, document));
    }
  });
}

async function safeFixes({ running }: Server, document: vscode.TextDocument): Promise<vscode.TextEdit[]> {
  const start = { line: 0, character: 0 };
  const actions = await running?.sendRequest(CodeActionRequest.type, {
    textDocument: { uri: document.uri.toString() },
    range: { start, end: start },
    context: { diagnostics: [], only: ["source.fixAll.skilllint"] },
  });
  const edit = actions?.[0] && "edit" in actions[0] ? actions[0].edit : undefined;
  return (await running?.protocol2CodeConverter.asWorkspaceEdit(edit))?.get(document.uri) ?? [];
}
