// Finds the language server. A workspace that is not trusted has no say in which program runs.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const IS_WINDOWS = process.platform === "win32";
const PROGRAM = IS_WINDOWS ? "skilllint-lsp.exe" : "skilllint-lsp";
const PROBE_MILLISECONDS = 30_000;

function fromWorkspace(): string[] {
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const setting = vscode.workspace.getConfiguration("skilllint").get("serverPath", "").trim();
  const expanded = setting.replace(/^~(?=$|[\\/])/, () => homedir());
  const bases = path.isAbsolute(expanded) ? [homedir()] : folders;
  const environments = folders.flatMap((folder) => [".venv", "venv"].map((name) => path.join(folder, name)));
  return [
    ...(setting ? bases.map((base) => path.resolve(base, expanded)) : []),
    ...environments.map((environment) => path.join(environment, IS_WINDOWS ? "Scripts" : "bin", PROGRAM)),
  ];
}

function fromSystem(): string[] {
  const { PATH = "", UV_TOOL_BIN_DIR = "", PIPX_BIN_DIR = "", XDG_BIN_HOME = "" } = process.env;
  const usual = [UV_TOOL_BIN_DIR, PIPX_BIN_DIR, XDG_BIN_HOME, path.join(homedir(), ".local", "bin")];
  const folders = [
    ...PATH.split(path.delimiter),
    ...usual,
    ...(IS_WINDOWS ? [] : ["/opt/homebrew/bin", "/usr/local/bin"]),
  ];
  return folders.filter((folder) => path.isAbsolute(folder)).map((folder) => path.join(folder, PROGRAM));
}

export async function locateServer(log: vscode.LogOutputChannel): Promise<string | undefined> {
  for (const candidate of new Set([...(vscode.workspace.isTrusted ? fromWorkspace() : []), ...fromSystem()])) {
    if (!existsSync(candidate)) {
      log.info(`Not found: ${candidate}`);
      continue;
    }
    try {
      const { stdout } = await promisify(execFile)(candidate, ["--version"], { timeout: PROBE_MILLISECONDS });
      if (stdout.startsWith("skilllint-lsp ")) {
        log.info(`Using ${candidate}, ${stdout.trim()}`);
        return candidate;
      }
      log.warn(`${candidate} is another program.`);
    } catch (error) {
      log.warn(`${candidate} does not run: ${String(error)}`);
    }
  }
  return undefined;
}
