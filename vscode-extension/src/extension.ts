// Connects the editor to the language server. The extension itself has no lint logic.

import * as vscode from "vscode";
import { fixAll, fixOnSave, importSkill, newSkill } from "./authoring";
import { doctor } from "./doctor";
import { chooseTargets, hostCount, showHosts } from "./hosts";
import { Preview } from "./preview";
import { explainRule, rulePages } from "./rules";
import { Server } from "./server";
import { Skills } from "./skills";
import { skillsView } from "./skillsView";
import { plain } from "./text";

let active: Server | undefined;

export async function activate({ subscriptions, extensionPath }: vscode.ExtensionContext): Promise<void> {
  const server = (active = new Server(extensionPath));
  const skills = new Skills(server);
  const preview = new Preview(server, skills);
  const [doctorPages, showDoctor] = doctor(server);
  const commands: Record<string, (subject?: string) => unknown> = {
    "skill.new": () => newSkill(server),
    "skill.import": () => importSkill(server),
    "skill.fix": () => fixAll(server),
    "skill.hosts": async (uri) => showHosts(await skills.current(), uri),
    "targets.choose": async () => chooseTargets(await skills.current()),
    "machine.doctor": () => showDoctor(),
    "rule.explain": (name) => explainRule(server, name),
    "preview.start": () => preview.start(),
    "preview.stop": () => preview.stop(),
    "preview.open": () => preview.open(),
    "preview.copyConfig": () => preview.copyConfig(),
    "server.restart": () => server.restart(),
    "server.log": () => {
      server.log.show();
    },
  };
  // Older versions of VS Code activate the extension for any Markdown file. Start the server only for a skill.
  const startFor = (file: vscode.Uri | undefined) => {
    if (!server.wasStarted && file?.scheme === "file" && /\/SKILL\.md$/i.test(file.path)) void server.restart();
  };
  subscriptions.push(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`skilllint.${name}`, reportingErrors(run)),
    ),
    server.log,
    skillsView(skills),
    hostCount(skills),
    rulePages(server),
    doctorPages,
    fixOnSave(server, skills),
    preview.offerToAgent(),
    vscode.workspace.onDidOpenTextDocument(({ uri }) => {
      startFor(uri);
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.wasStarted && server.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("skilllint.targets")) void server.sendSettings();
      if (change.affectsConfiguration("skilllint.serverPath") && server.wasStarted) void server.restart();
    }),
  );
  vscode.workspace.textDocuments.forEach(({ uri }) => {
    startFor(uri);
  });
  startFor((await vscode.workspace.findFiles("**/SKILL.md", "**/node_modules/**", 1))[0]);
}

export function deactivate(): Promise<void> | undefined {
  return active?.stop();
}

function reportingErrors(run: (subject?: string) => unknown) {
  return async (subject: unknown) => {
    try {
      await run(typeof subject === "string" ? subject : undefined);
    } catch (error) {
      void vscode.window.showErrorMessage(plain(error instanceof Error ? error.message : String(error)));
    }
  };
}
