// The Skills view: catalogs and their skills, with state and cost.

import * as vscode from "vscode";
import { type Catalog, type Folder, plural, type Skill, type Skills } from "./skills";

type Node = { folder: Folder } & ({ catalog: Catalog } | { skill: Skill });

export function skillsView(skills: Skills): vscode.Disposable {
  return vscode.window.registerTreeDataProvider<Node>("skilllint.skills", {
    onDidChangeTreeData: skills.onDidChange,
    getChildren: (node) => {
      if (!node) return skills.folders.flatMap((folder) => folder.catalogs.map((catalog) => ({ folder, catalog })));
      return "catalog" in node ? node.catalog.skills.map((skill) => ({ folder: node.folder, skill })) : [];
    },
    getTreeItem: (node) =>
      "catalog" in node ? catalogItem(node.catalog, node.folder) : skillItem(node.skill, node.folder),
  });
}

function catalogItem(catalog: Catalog, folder: Folder): vscode.TreeItem {
  const uri = vscode.Uri.joinPath(vscode.Uri.parse(folder.uri), catalog.path);
  const item = new vscode.TreeItem(vscode.workspace.asRelativePath(uri), vscode.TreeItemCollapsibleState.Expanded);
  item.id = `${folder.uri} ${catalog.path}`;
  item.description = `${plural(catalog.skills.length, "skill")} · ${plural(catalog.listingTokens, "token")} listed`;
  return item;
}

function skillItem(skill: Skill, folder: Folder): vscode.TreeItem {
  const [icon, colour] = skill.errors
    ? ["error", "list.errorForeground"]
    : skill.warnings
      ? ["warning", "list.warningForeground"]
      : ["pass", "testing.iconPassed"];
  const item = new vscode.TreeItem(skill.name);
  item.description = `${skill.loadsOn}/${folder.hosts.length} hosts · ${plural(skill.listingTokens + skill.bodyTokens, "token")}`;
  item.tooltip = [
    `${plural(skill.errors, "error")}, ${plural(skill.warnings, "warning")}`,
    `Loads on ${skill.loadsOn} of ${folder.hosts.length} hosts`,
    `About ${plural(skill.listingTokens, "token")} listed, ${skill.bodyTokens} more when used`,
  ].join("\n");
  item.iconPath = new vscode.ThemeIcon(icon, new vscode.ThemeColor(colour));
  item.command = { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(skill.uri)] };
  return item;
}
