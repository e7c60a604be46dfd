import * as vscode from "vscode";
import { describe, showError } from "./errors";
import { Focus } from "./focus";
import { RenderedDocuments } from "./rendered";
import { Server } from "./server/server";
import { Sidebar } from "./sidebar/sidebar";
import { showHeadroom } from "./statusBar";

const PROGRAM_SETTINGS = ["ctxline.python", "ctxline.serverPath"];

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("ctxline", { log: true });
  const server = (running = new Server(context, log));
  const focus = new Focus(context.workspaceState);
  const rendered = new RenderedDocuments(server, focus);
  context.subscriptions.push(
    log,
    focus,
    rendered.register(),
    new Sidebar(context.extensionUri, server, focus, rendered).register(),
    showHeadroom(server, focus),
    command("ctxline.openRendered", () => rendered.open()),
    command("ctxline.compare", () => rendered.compare()),
    command("ctxline.restart", server.restart),
    command("ctxline.showLogs", () => log.show()),
    vscode.workspace.onDidGrantWorkspaceTrust(server.restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (PROGRAM_SETTINGS.some((name) => change.affectsConfiguration(name))) void server.restart();
    }),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function command(id: string, action: () => Promise<void> | void): vscode.Disposable {
  return vscode.commands.registerCommand(id, async () => {
    try {
      await action();
    } catch (error) {
      void showError(describe(error));
    }
  });
}
