// The report of `skilllint doctor`, as a read-only document.

import * as vscode from "vscode";
import type { Server } from "./server";

const PAGE = vscode.Uri.from({ scheme: "skilllint-doctor", path: "/skilllint doctor.txt" });

/** Returns the document's provider, and the command that refreshes and shows it. */
export function doctor(server: Server): [vscode.Disposable, () => Promise<void>] {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  let text = "";
  const provider = { onDidChange: changed.event, provideTextDocumentContent: () => text };
  const show = async () => {
    const active = vscode.window.activeTextEditor?.document.uri;
    const folder = (active && vscode.workspace.getWorkspaceFolder(active)) ?? vscode.workspace.workspaceFolders?.[0];
    ({ text } = await server.call<{ text: string }>("doctor", ...(folder ? [folder.uri.toString()] : [])));
    changed.fire(PAGE);
    await vscode.window.showTextDocument(PAGE);
  };
  return [vscode.workspace.registerTextDocumentContentProvider(PAGE.scheme, provider), show];
}
