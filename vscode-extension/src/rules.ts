// Shows a rule's documentation beside the editor.

import * as vscode from "vscode";
import type { Server } from "./server";

interface Rule {
  name: string;
  summary: string;
  markdown: string;
}

const SCHEME = "skilllint-rule";

export function rulePages(server: Server): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: async ({ path }) => {
      const [rule] = await server.call<Rule[]>("explain", path.slice(1).replace(/\.md$/, ""));
      return rule && `# ${rule.name}\n\n${rule.markdown}\n`;
    },
  });
}

/** The rules on the cursor's line come first. */
async function chooseRule(server: Server): Promise<string | undefined> {
  const editor = vscode.window.activeTextEditor;
  const diagnostics = editor ? vscode.languages.getDiagnostics(editor.document.uri) : [];
  const here = diagnostics
    .filter(({ range }) => range.start.line === editor?.selection.active.line)
    .map(({ code }) => code);
  const rules = (await server.call<Rule[]>("explain")).sort(
    (a, b) => Number(here.includes(b.name)) - Number(here.includes(a.name)),
  );
  const items = rules.map(({ name, summary }) => ({ label: name, description: summary }));
  return (await vscode.window.showQuickPick(items, { title: "Explain a rule", matchOnDescription: true }))?.label;
}

export async function explainRule(server: Server, name?: string): Promise<void> {
  const rule = name ?? (await chooseRule(server));
  if (rule)
    await vscode.commands.executeCommand(
      "markdown.showPreviewToSide",
      vscode.Uri.from({ scheme: SCHEME, path: `/${rule}.md` }),
    );
}
