// The server's latest word on every skill, shared by the view and the status bar.

import * as vscode from "vscode";
import type { Server } from "./server";

// What is optional here is missing from an older server, which a workspace may have installed.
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

  /** The innermost skill that holds a file. */
  around(file: vscode.Uri | undefined): { skill: Skill; folder: Folder } | undefined {
    const home = (skill: Skill) => vscode.Uri.joinPath(vscode.Uri.parse(skill.uri), "..").toString() + "/";
    const all = this.folders.flatMap((folder) =>
      folder.catalogs.flatMap(({ skills }) => skills.map((skill) => ({ skill, folder }))),
    );
    const holders = all.filter(({ skill }) => file?.toString().startsWith(home(skill)));
    return holders.sort((a, b) => home(b.skill).length - home(a.skill).length)[0];
  }

  /** For a command: it fails with the real cause if there is no server. */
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
