// The Skills view: skills grouped by plugin or directory, with their problems, hosts and token cost.

import * as vscode from "vscode";
import type { Folder, Skill, Skills } from "./skills";
import { plain, plural } from "./text";

interface Node {
  item: vscode.TreeItem;
  children?: () => Node[];
}

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
const MAX_GROUPS_EXPANDED = 5;

export function skillsView(skills: Skills): vscode.Disposable {
  return vscode.window.registerTreeDataProvider<Node>("skilllint.skills", {
    onDidChangeTreeData: skills.onDidChange,
    getChildren: (node) => (node ? node.children?.() : skills.folders.flatMap(groups)),
    getTreeItem: ({ item }) => item,
  });
}

/** Groups skills by plugin. Skills without a plugin are grouped by directory. */
function groups(folder: Folder): Node[] {
  const byPath = new Map<string, Skill[]>();
  for (const catalog of folder.catalogs) {
    for (const skill of catalog.skills) {
      const path = skill.plugin ?? catalog.path;
      const members = byPath.get(path) ?? [];
      members.push(skill);
      byPath.set(path, members);
    }
  }
  return [...byPath].map(([path, members]) => {
    const uri = vscode.Uri.joinPath(vscode.Uri.parse(folder.uri), path);
    const label = path === "." ? uri.path.slice(uri.path.lastIndexOf("/") + 1) : vscode.workspace.asRelativePath(uri);
    const item = new vscode.TreeItem(label, byPath.size > MAX_GROUPS_EXPANDED ? Collapsed : Expanded);
    const listed = members.reduce((sum, skill) => sum + skill.listingTokens, 0);
    const isPlugin = members.some(({ plugin }) => plugin);
    item.id = `${folder.uri} ${path}`;
    item.iconPath = new vscode.ThemeIcon(isPlugin ? "package" : "folder");
    item.description = `${isPlugin ? "plugin · " : ""}${plural(members.length, "skill")} · ${plural(listed, "token")} listed`;
    item.accessibilityInformation = { label: `${label}, ${item.description}` };
    const skills = () => members.map((skill) => ({ item: skillItem(skill, folder) }));
    return { item, children: () => [...(folder.reach ? [hosts(item.id, members, folder)] : []), ...skills()] };
  });
}

function hosts(group: string | undefined, members: Skill[], folder: Folder): Node {
  const item = new vscode.TreeItem("What each host gets", Collapsed);
  item.id = `${group ?? ""} hosts`;
  const row = ({ host, through }: { host: string; through: string }): Node => {
    const lost = members.filter((skill) => !skill.hosts?.includes(host));
    const each = new vscode.TreeItem(host);
    each.description = `${members.length - lost.length} of ${members.length} · ${plain(through)}`;
    each.tooltip = lost.length ? `Not known to get: ${lost.map(({ name }) => name).join(", ")}` : "Gets them all";
    each.accessibilityInformation = { label: `${host}, ${each.description}. ${each.tooltip}` };
    each.iconPath = new vscode.ThemeIcon(lost.length ? "warning" : "check");
    return { item: each };
  };
  return { item, children: () => (folder.reach ?? []).map(row) };
}

function skillItem(skill: Skill, folder: Folder): vscode.TreeItem {
  const [icon, colour] = skill.errors
    ? ["error", "list.errorForeground"]
    : skill.warnings
      ? ["warning", "list.warningForeground"]
      : ["pass", "testing.iconPassed"];
  const item = new vscode.TreeItem(skill.name);
  item.description = `${skill.loadsOn}/${folder.hosts.length} hosts · ${plural(skill.listingTokens + skill.bodyTokens, "token")}`;
  const counts = `${plural(skill.errors, "error")}, ${plural(skill.warnings, "warning")}`;
  const loading = skill.hosts ?? [];
  const others = skill.hosts ? folder.hosts.map(({ name }) => name).filter((name) => !loading.includes(name)) : [];
  item.accessibilityInformation = {
    label: `${skill.name}, ${counts}, loads on ${skill.loadsOn} of ${folder.hosts.length} hosts`,
  };
  item.tooltip = [
    `${skill.name}: ${counts}`,
    `Loads on ${skill.loadsOn} of ${folder.hosts.length} hosts` + (loading.length ? `: ${loading.join(", ")}` : ""),
    ...(others.length ? [`Not known to load on: ${others.join(", ")}`] : []),
    `About ${plural(skill.listingTokens, "token")} listed, ${skill.bodyTokens} more when used`,
  ].join("\n");
  item.iconPath = new vscode.ThemeIcon(icon, new vscode.ThemeColor(colour));
  item.command = { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(skill.uri)] };
  return item;
}
