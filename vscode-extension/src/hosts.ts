// The status bar's host count, the reasons behind it, and the choice of targets.

import * as vscode from "vscode";
import type { Skills } from "./skills";
import { plain } from "./text";

const ROW_LENGTH = 68;

const activeFile = () => vscode.window.activeTextEditor?.document.uri;

export function hostCount(skills: Skills): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("hosts", vscode.StatusBarAlignment.Right, 100);
  item.name = "skilllint hosts";
  item.command = "skilllint.skill.hosts";
  const update = () => {
    const found = skills.around(activeFile());
    if (!found) {
      item.hide();
      return;
    }
    const { skill, folder } = found;
    const icon = skill.errors ? "error" : skill.loadsOn < folder.hosts.length ? "warning" : "pass";
    item.text = `$(${icon}) ${skill.loadsOn}/${folder.hosts.length} hosts`;
    item.tooltip = `${skill.name} loads on ${skill.loadsOn} hosts. Targets: ${folder.targets.join(", ")}.`;
    item.show();
  };
  return vscode.Disposable.from(item, skills.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update));
}

interface Row extends vscode.QuickPickItem {
  command?: [name: string, ...values: string[]];
}

/** A quick pick cuts off a long row, so a long text takes several. */
function wrap(text: string): string[] {
  return text.match(new RegExp(`\\S.{0,${ROW_LENGTH}}(?=\\s|$)|\\S+`, "g")) ?? [];
}

function rows(icon: string, text: string, command?: Row["command"]): Row[] {
  return wrap(plain(text)).map((line, index) => ({ label: `$(${index ? "blank" : icon}) ${line}`, command }));
}

const SEPARATOR: Row = { label: "", kind: vscode.QuickPickItemKind.Separator };

export async function showHosts(skills: Skills, uri?: string): Promise<void> {
  const found = skills.around(uri ? vscode.Uri.parse(uri) : activeFile());
  if (!found) throw new Error("Open a file of a skill first.");
  const { skill, folder } = found;
  const items: Row[] = [
    {
      label: "$(settings-gear) Choose targets",
      description: folder.targets.join(", "),
      command: ["skilllint.targets.choose"],
    },
    SEPARATOR,
  ];
  for (const { rule, message, help, hosts } of skill.reasons) {
    const explain: Row["command"] = ["skilllint.rule.explain", rule];
    items.push(...rows("warning", `${message} (${rule})`, explain));
    items.push(...hosts.flatMap((outcome) => rows("arrow-small-right", outcome, explain)));
    if (help) items.push(...rows("lightbulb", help, explain));
    items.push(SEPARATOR);
  }
  if (skill.hosts?.length) items.push(...rows("pass", `Loads on ${skill.hosts.join(", ")}`));
  const title = `${plain(skill.name)} loads on ${skill.loadsOn} of ${folder.hosts.length} hosts`;
  const chosen = await vscode.window.showQuickPick(items, { title, placeHolder: "Choose a problem to read its rule" });
  if (chosen?.command) await vscode.commands.executeCommand(...chosen.command);
}

export async function chooseTargets(skills: Skills): Promise<void> {
  const folder = skills.around(activeFile())?.folder ?? skills.folders[0];
  if (!folder) throw new Error("Open a folder of skills first.");
  const items = folder.hosts.map(({ name, title, evidence }) => ({
    label: name,
    description: plain(title) + (evidence === "documentation" ? " (from documentation only)" : ""),
    picked: folder.targets.includes(name),
  }));
  const options = { title: "Report errors for these hosts", placeHolder: "Choose none to use the targets in skilllint.toml" };
  const chosen = await vscode.window.showQuickPick(items, { ...options, canPickMany: true });
  if (!chosen) return;
  const scope = vscode.workspace.workspaceFolders
    ? vscode.ConfigurationTarget.Workspace
    : vscode.ConfigurationTarget.Global;
  await vscode.workspace
    .getConfiguration("skilllint")
    .update("targets", chosen.length ? chosen.map(({ label }) => label) : undefined, scope);
}
