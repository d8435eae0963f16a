// Starts, restarts and talks to the language server.

import * as vscode from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
  State,
  type StaticFeature,
} from "vscode-languageclient/node";
import { locateServer } from "./locate";

const SKILLS_CHANGED = "skilllint/didChangeSkills";
const MAX_CRASHES = 3;
const CRASH_WINDOW_MILLISECONDS = 3 * 60_000;

// By path, because SKILL.md has the language "skill" in newer versions of VS Code and "markdown" in older ones.
const DOCUMENTS = [
  "**/*.{md,markdown}",
  "**/skills/**",
  "**/skilllint.toml",
  "**/{plugin,marketplace,gemini-extension}.json",
  "**/{hooks,monitors,mcp,.mcp,.lsp}.json",
  "**/hooks/*.json",
  "**/commands/**/*.toml",
].map((pattern) => ({
  scheme: "file",
  pattern,
}));

const skillsChangedFeature: StaticFeature = {
  fillClientCapabilities: (capabilities) => {
    capabilities.experimental = { [SKILLS_CHANGED]: true };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

const settings = () => ({ targets: vscode.workspace.getConfiguration("skilllint").get<string[]>("targets", []) });

export class Server {
  readonly log = vscode.window.createOutputChannel("skilllint", { log: true });
  private readonly skillsChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeSkills = this.skillsChanged.event;
  private readonly stopped = new vscode.EventEmitter<void>();
  readonly onDidStop = this.stopped.event;

  private client: LanguageClient | undefined;
  private queue: Promise<void> | undefined;
  private isRestartWaiting = false;
  private crashes: number[] = [];

  constructor(private readonly extensionPath: string) {}

  /** The client, if it is running. */
  get running(): LanguageClient | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  get wasStarted(): boolean {
    return this.queue !== undefined;
  }

  /** Any number of calls during a restart cause one more restart. */
  restart(): Promise<void> {
    if (!this.queue || !this.isRestartWaiting) {
      this.isRestartWaiting = true;
      this.queue = (this.queue ?? Promise.resolve()).then(async () => {
        this.isRestartWaiting = false;
        await this.stop();
        await this.start().catch((error: unknown) => {
          this.log.error(String(error));
          void this.showFailure("The skilllint server could not start.");
        });
      });
    }
    return this.queue;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(String(error));
    });
  }

  /** Starts the server if necessary. */
  async started(): Promise<LanguageClient> {
    await (this.queue ?? this.restart());
    if (!this.running) throw new Error('The skilllint server is not running. Try "skilllint: Restart the Server".');
    return this.running;
  }

  async call<Result>(command: string, ...values: unknown[]): Promise<Result> {
    return (await this.started()).sendRequest<Result>("workspace/executeCommand", {
      command: `skilllint.${command}`,
      arguments: values,
    });
  }

  async sendSettings(): Promise<void> {
    await this.running?.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { skilllint: settings() },
    });
  }

  private async start(): Promise<void> {
    void vscode.commands.executeCommand("setContext", "skilllint.isActive", true);
    const launch = await locateServer(this.extensionPath, this.log);
    if (!launch) {
      void this.explainHowToInstall();
      return;
    }
    this.crashes = [];
    const client = new LanguageClient("skilllint", "skilllint", launch, this.options());
    client.registerFeature(skillsChangedFeature);
    client.onNotification(SKILLS_CHANGED, () => {
      this.skillsChanged.fire();
    });
    client.onDidChangeState(({ newState }) => {
      void vscode.commands.executeCommand("setContext", "skilllint.isRunning", newState === State.Running);
      if (newState === State.Stopped) this.stopped.fire();
    });
    this.client = client;
    await client.start();
  }

  private options(): LanguageClientOptions {
    return {
      documentSelector: DOCUMENTS,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: settings,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: this.afterCrash(), handled: true }),
      },
      middleware: {
        // The code lens runs a server command that shows a message. Show the quick pick instead.
        executeCommand: (command, values, next): unknown =>
          command === "skilllint.showHosts"
            ? vscode.commands.executeCommand("skilllint.skill.hosts", values[0])
            : next(command, values),
      },
    };
  }

  private afterCrash(): CloseAction {
    const now = Date.now();
    this.crashes = [...this.crashes.filter((time) => now - time < CRASH_WINDOW_MILLISECONDS), now];
    if (this.crashes.length < MAX_CRASHES) return CloseAction.Restart;
    void this.showFailure("The skilllint server keeps crashing, and will not be started again.");
    return CloseAction.DoNotRestart;
  }

  private async showFailure(message: string): Promise<void> {
    if (await vscode.window.showErrorMessage(message, "Show the Log")) this.log.show();
  }

  private async explainHowToInstall(): Promise<void> {
    const message = "skilllint needs Python 3.11 or later, and found none. Install it, then try again.";
    const choice = await vscode.window.showWarningMessage(message, "Get Python", "Try Again", "Show the Log");
    if (choice === "Get Python") await vscode.env.openExternal(vscode.Uri.parse("https://www.python.org/downloads/"));
    if (choice === "Try Again") await this.restart();
    if (choice === "Show the Log") this.log.show();
  }
}
