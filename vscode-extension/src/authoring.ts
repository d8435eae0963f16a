// Commands that make and mend skills. The server does the work.

import * as vscode from "vscode";
import { CodeActionRequest } from "vscode-languageclient/node";
import type { Server } from "./server";
import { plain, plural, type Skills } from "./skills";

const MOST_ERRORS_SHOWN = 8;

async function chooseFolder(): Promise<string | undefined> {
  const folders = vscode.workspace.workspaceFolders;
  if (!folders) throw new Error("Open a folder first.");
  return (folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick())?.uri.toString();
}

export async function newSkill(server: Server): Promise<void> {
  const folder = await chooseFolder();
  const prompt = "Its name: lowercase letters, digits and hyphens";
  const name =
    folder && (await vscode.window.showInputBox({ title: "New skill", prompt, placeHolder: "refund-replies" }));
  if (name)
    await vscode.window.showTextDocument(vscode.Uri.parse(await server.call<string>("newSkill", folder, name.trim())));
}

export async function importSkill(server: Server): Promise<void> {
  const folder = await chooseFolder();
  const options = {
    title: "Import a folder as a skill",
    openLabel: "Import",
    canSelectFiles: false,
    canSelectFolders: true,
  };
  const origin = folder && (await vscode.window.showOpenDialog(options))?.[0];
  if (!origin) return;
  type Imported = { uri: string | null; errors: { path: string; message: string }[] };
  const { uri, errors } = await server.call<Imported>("importSkill", folder, origin.toString());
  if (uri) {
    await vscode.window.showTextDocument(vscode.Uri.parse(uri));
    return;
  }
  const detail = errors.slice(0, MOST_ERRORS_SHOWN).map(({ path, message }) => plain(`${path}: ${message}`));
  const message = `Nothing was copied: the skill has ${plural(errors.length, "error")}.`;
  await vscode.window.showErrorMessage(message, { modal: true, detail: detail.join("\n") });
}

export async function fixAll(server: Server): Promise<void> {
  const uri = vscode.window.activeTextEditor?.document.uri;
  if (!uri) throw new Error("Open a file of a skill first.");
  if (!(await server.call<boolean>("fixAll", uri.toString()))) {
    vscode.window.setStatusBarMessage("skilllint has no safe fix for this file.", 4000);
  }
}

export function fixOnSave(server: Server, skills: Skills): vscode.Disposable {
  return vscode.workspace.onWillSaveTextDocument((event) => {
    const { document, reason } = event;
    const isWanted = vscode.workspace.getConfiguration("skilllint", document).get<boolean>("fixOnSave", false);
    // An automatic save comes in the middle of a sentence.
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
