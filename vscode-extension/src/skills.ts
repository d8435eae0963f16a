// The latest list of skills from the server, shared by the view and the status bar.

import * as vscode from "vscode";
import type { Server } from "./server";

// Optional fields are missing if the workspace has an older server installed.
export interface Skill {
  uri: string;
  name: string;
  plugin?: string | null;
  hosts?: string[];
  errors: number;
  warnings: number;
  loadsOn: number;
  listingTokens: number;
  bodyTokens: number;
  reasons: { rule: string; message: string; help: string; hosts: string[] }[];
}

export interface Catalog {
  path: string;
  listingTokens: number;
  skills: Skill[];
}

export interface Folder {
  uri: string;
  hosts: { name: string; title: string; evidence: string }[];
  reach?: { host: string; gets: string; through: string; others: string; isWhole: boolean }[];
  targets: string[];
  catalogs: Catalog[];
}

const PAUSE_MILLISECONDS = 300;

export class Skills {
  folders: Folder[] = [];
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChange = this.changed.event;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly server: Server) {
    for (const event of [server.onDidChangeSkills, server.onDidStop]) {
      event(() => {
        clearTimeout(this.timer);
        this.timer = setTimeout(() => void this.refresh(), PAUSE_MILLISECONDS);
      });
    }
  }

  /** The innermost skill that contains a file. */
  around(file: vscode.Uri | undefined): { skill: Skill; folder: Folder } | undefined {
    const home = (skill: Skill) => vscode.Uri.joinPath(vscode.Uri.parse(skill.uri), "..").toString() + "/";
    const all = this.folders.flatMap((folder) =>
      folder.catalogs.flatMap(({ skills }) => skills.map((skill) => ({ skill, folder }))),
    );
    const limited_hosts = all.filter(({ skill }) => file?.toString().startsWith(home(skill)));
    return limited_hosts.sort((a, b) => home(b.skill).length - home(a.skill).length)[0];
  }

  /** Refreshes the list. Throws if the server is not running, so that a command can say so. */
  async current(): Promise<this> {
    await this.server.started();
    await this.refresh();
    return this;
  }

  private async refresh(): Promise<void> {
    this.folders = await this.server.call<Folder[]>("listSkills").catch(() => []);
    this.changed.fire(undefined);
  }
}
