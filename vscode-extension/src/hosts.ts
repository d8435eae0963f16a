// The status bar's host count, the reasons behind it, and the choice of targets.

import * as vscode from "vscode";
import { plain, type Skills } from "./skills";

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

export async function showHosts(skills: Skills, uri?: string): Promise<void> {
  const found = skills.around(uri ? vscode.Uri.parse(uri) : activeFile());
  if (!found) throw new Error("Open a file of a skill first.");
  const { skill, folder } = found;
  const reasons = skill.reasons.map(({ rule, message, help, hosts }) => ({
    label: plain(message),
    description: rule,
    detail: plain(`Fix: ${help} · ${hosts.join("; ")}`),
    rule,
  }));
  const targets = { label: "$(settings-gear) Choose targets", description: folder.targets.join(", "), rule: undefined };
  const title = `${skill.name} loads on ${skill.loadsOn} of ${folder.hosts.length} hosts`;
  const chosen = await vscode.window.showQuickPick([...reasons, targets], { title, matchOnDetail: true });
  if (chosen)
    await vscode.commands.executeCommand(
      chosen.rule ? "skilllint.rule.explain" : "skilllint.targets.choose",
      chosen.rule,
    );
}

export async function chooseTargets(skills: Skills): Promise<void> {
  const folder = skills.around(activeFile())?.folder ?? skills.folders[0];
  if (!folder) throw new Error("Open a folder of skills first.");
  const items = folder.hosts.map(({ name, title, evidence }) => ({
    label: name,
    description: plain(title) + (evidence === "documentation" ? " (from documentation only)" : ""),
    picked: folder.targets.includes(name),
  }));
  const options = { title: "Hosts whose refusals are errors", placeHolder: "Choose none to follow skilllint.toml" };
  const chosen = await vscode.window.showQuickPick(items, { ...options, canPickMany: true });
  if (!chosen) return;
  const scope = vscode.workspace.workspaceFolders
    ? vscode.ConfigurationTarget.Workspace
    : vscode.ConfigurationTarget.Global;
  await vscode.workspace
    .getConfiguration("skilllint")
    .update("targets", chosen.length ? chosen.map(({ label }) => label) : undefined, scope);
}
