// Finds the language server. A workspace that is not trusted has no say in which program runs.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const IS_WINDOWS = process.platform === "win32";
const SERVER = "skilllint-lsp";
const PYTHONS = ["python3", "python", "py", "python3.15", "python3.14", "python3.13", "python3.12", "python3.11"];
const PROBE_MILLISECONDS = 30_000;

const program = (name: string) => (IS_WINDOWS ? `${name}.exe` : name);

export interface Launch {
  command: string;
  args: string[];
}

/** VS Code itself hides an untrusted workspace's value of the setting. The user's own still counts. */
function chosen(): string[] {
  const folders = vscode.workspace.isTrusted
    ? (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath)
    : [];
  const setting = vscode.workspace.getConfiguration("skilllint").get("serverPath", "").trim();
  const expanded = setting.replace(/^~(?=$|[\\/])/, () => homedir());
  const bases = path.isAbsolute(expanded) ? [homedir()] : folders;
  const environments = folders.flatMap((folder) => [".venv", "venv"].map((name) => path.join(folder, name)));
  return [
    ...(setting ? bases.map((base) => path.resolve(base, expanded)) : []),
    ...environments.map((environment) => path.join(environment, IS_WINDOWS ? "Scripts" : "bin", program(SERVER))),
  ];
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

function candidates(extension: string): Launch[] {
  const pythons = PYTHONS.flatMap(onSystem).filter((python) => existsSync(python));
  return [
    ...[...chosen(), ...onSystem(SERVER)].map((command) => ({ command, args: [] })),
    ...pythons.map((command) => ({ command, args: ["-I", "-S", path.join(extension, "server")] })),
  ];
}

export async function locateServer(extension: string, log: vscode.LogOutputChannel): Promise<Launch | undefined> {
  for (const { command, args } of candidates(extension)) {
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
