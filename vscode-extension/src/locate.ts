// Finds the language server. An untrusted workspace cannot choose which program runs.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { plain } from "./text";

const IS_WINDOWS = process.platform === "win32";
const SERVER = "skilllint-lsp";
const PYTHONS = ["python3", "python", "py", "python3.15", "python3.14", "python3.13", "python3.12", "python3.11"];
const PROBE_MILLISECONDS = 30_000;

const program = (name: string) => (IS_WINDOWS ? `${name}.exe` : name);

export interface Launch {
  command: string;
  args: string[];
}

const serverPathSetting = () => vscode.workspace.getConfiguration("skilllint").get("serverPath", "").trim();

function trustedFolders(): string[] {
  return vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath) : [];
}

/** VS Code hides an untrusted workspace's value of the setting. The user's own value still applies. */
function fromSetting(): string[] {
  const expanded = serverPathSetting().replace(/^~(?=$|[\\/])/, () => homedir());
  if (!expanded) return [];
  return path.isAbsolute(expanded) ? [expanded] : trustedFolders().map((folder) => path.resolve(folder, expanded));
}

function inVirtualEnvironments(): string[] {
  return trustedFolders().flatMap((folder) =>
    [".venv", "venv"].map((name) => path.join(folder, name, IS_WINDOWS ? "Scripts" : "bin", program(SERVER))),
  );
}

function onSystem(name: string): string[] {
  const { PATH = "", UV_TOOL_BIN_DIR = "", PIPX_BIN_DIR = "", XDG_BIN_HOME = "" } = process.env;
  const usual = [UV_TOOL_BIN_DIR, PIPX_BIN_DIR, XDG_BIN_HOME, path.join(homedir(), ".local", "bin")];
  const folders = [
    ...PATH.split(path.delimiter),
    ...usual,
    ...(IS_WINDOWS ? [] : ["/opt/homebrew/bin", "/usr/local/bin"]),
  ];
  return [...new Set(folders)]
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, program(name)));
}

const withoutArguments = (command: string): Launch => ({ command, args: [] });

export async function locateServer(extension: string, log: vscode.LogOutputChannel): Promise<Launch | undefined> {
  const configured = await firstWorking(fromSetting().map(withoutArguments), log);
  if (configured) return configured;
  if (serverPathSetting()) void warnAboutSetting(log);

  const installed = [...inVirtualEnvironments(), ...onSystem(SERVER)].map(withoutArguments);
  const bundled = PYTHONS.flatMap(onSystem)
    .filter((python) => existsSync(python))
    .map((command) => ({ command, args: ["-I", "-S", path.join(extension, "server")] }));
  return firstWorking([...installed, ...bundled], log);
}

async function warnAboutSetting(log: vscode.LogOutputChannel): Promise<void> {
  const problem = fromSetting().some((file) => existsSync(file)) ? `is not a working ${SERVER}` : "was not found";
  const message = `Ignoring the setting "skilllint.serverPath": ${plain(serverPathSetting())} ${problem}.`;
  const choice = await vscode.window.showWarningMessage(message, "Open Settings", "Show the Log");
  if (choice === "Open Settings")
    await vscode.commands.executeCommand("workbench.action.openSettings", "skilllint.serverPath");
  if (choice === "Show the Log") log.show();
}

async function firstWorking(candidates: Launch[], log: vscode.LogOutputChannel): Promise<Launch | undefined> {
  for (const { command, args } of candidates) {
    if (!existsSync(command)) {
      log.info(`Not found: ${command}`);
      continue;
    }
    const shown = [command, ...args].join(" ");
    try {
      const { stdout } = await promisify(execFile)(command, [...args, "--version"], { timeout: PROBE_MILLISECONDS });
      if (stdout.startsWith(`${SERVER} `)) {
        log.info(`Using ${shown}, ${stdout.trim()}`);
        return { command, args };
      }
      log.warn(`${shown} is another program.`);
    } catch (error) {
      log.warn(`${shown} does not run: ${String(error)}`);
    }
  }
  return undefined;
}
