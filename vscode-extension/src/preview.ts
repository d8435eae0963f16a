// The MCP preview that runs inside the language server, and its playground.

import * as vscode from "vscode";
import type { Server } from "./server";
import type { Skills } from "./skills";

interface Running {
  url: string;
  playground: string;
  config: unknown;
}

/** VS Code has had these since 1.101. */
interface McpApi {
  lm?: { registerMcpServerDefinitionProvider?: (id: string, provider: object) => vscode.Disposable };
  McpHttpServerDefinition?: new (label: string, uri: vscode.Uri) => object;
}

export class Preview {
  private running: Running | undefined;
  private panel: vscode.WebviewPanel | undefined;
  private readonly changed = new vscode.EventEmitter<void>();

  constructor(
    private readonly server: Server,
    private readonly skills: Skills,
  ) {
    server.onDidStop(() => {
      this.set(undefined);
    });
  }

  /** Registers the running preview as an MCP server for VS Code's agent. */
  offerToAgent(): vscode.Disposable {
    const { lm, McpHttpServerDefinition: Definition } = vscode as unknown as McpApi;
    const provider = Definition && {
      onDidChangeMcpServerDefinitions: this.changed.event,
      provideMcpServerDefinitions: () =>
        this.running ? [new Definition("skilllint preview", vscode.Uri.parse(this.running.url))] : [],
    };
    return (
      (provider && lm?.registerMcpServerDefinitionProvider?.("skilllint.preview", provider)) ?? vscode.Disposable.from()
    );
  }

  async start(): Promise<void> {
    const { url } = await this.ensureRunning();
    const choice = await vscode.window.showInformationMessage(
      `The preview is at ${url}`,
      "Open the Playground",
      "Copy the Client Config",
    );
    if (choice) await (choice === "Open the Playground" ? this.open() : this.copyConfig());
  }

  async stop(): Promise<void> {
    await this.server.call("stopPreview");
    this.set(undefined);
  }

  async copyConfig(): Promise<void> {
    await vscode.env.clipboard.writeText(JSON.stringify((await this.ensureRunning()).config, null, 2));
    vscode.window.setStatusBarMessage("Copied the preview's client config.", 4000);
  }

  async open(): Promise<void> {
    const active = this.skills.around(vscode.window.activeTextEditor?.document.uri);
    const page = await reachable(vscode.Uri.parse((await this.ensureRunning()).playground));
    if (active) {
      const home = vscode.Uri.joinPath(vscode.Uri.parse(active.skill.uri), "..").path;
      page.hash = new URLSearchParams({
        skill: home.slice(vscode.Uri.parse(active.folder.uri).path.length + 1) || ".",
      }).toString();
    }
    if (!this.panel) {
      const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      this.panel = vscode.window.createWebviewPanel("skilllint.playground", "Playground", beside, {
        enableScripts: true,
        retainContextWhenHidden: true,
        localResourceRoots: [],
      });
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.panel.webview.html = `<!doctype html>
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; frame-src ${page.origin}; style-src 'unsafe-inline'">
      <iframe title="Playground" src="${page.href}" style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0"></iframe>`;
    this.panel.reveal(undefined, true);
  }

  private async ensureRunning(): Promise<Running> {
    const folder = this.skills.around(vscode.window.activeTextEditor?.document.uri)?.folder.uri;
    if (this.running && !folder) return this.running;
    const port = vscode.workspace.getConfiguration("skilllint").get<number | null>("previewPort", null);
    const running = await this.server.call<Running>("startPreview", { folder, port });
    this.set(running);
    return running;
  }

  private set(running: Running | undefined): void {
    this.running = running;
    if (!running) this.panel?.dispose();
    void vscode.commands.executeCommand("setContext", "skilllint.isPreviewing", Boolean(running));
    this.changed.fire();
  }
}

/** The URL that the window can reach. A browser on the same machine needs no proxy. */
async function reachable(local: vscode.Uri): Promise<URL> {
  const external = new URL((await vscode.env.asExternalUri(local)).toString(true));
  const isSameMachine =
    vscode.env.uiKind === vscode.UIKind.Web && ["127.0.0.1", "localhost"].includes(external.hostname);
  return isSameMachine ? new URL(local.toString(true)) : external;
}
