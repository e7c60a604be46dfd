import * as vscode from "vscode";
import type { Focus } from "./focus";
import type { Headroom } from "./protocol";
import { serially } from "./serially";
import type { Server } from "./server/server";
import { headroom, isOver, usage } from "./wording";

/** Shows the tightest headroom among the launches that read the active file, else among all. */
export function showHeadroom(server: Server, focus: Focus): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("headroom", vscode.StatusBarAlignment.Right, 101);
  item.name = "Agent Context Headroom";
  item.command = "ctxline.sidebar.focus";

  const refresh = serially(async () => {
    if (server.status.kind === "failed") {
      draw(item, "$(error) ctxline", server.status.message, "errorBackground");
      return;
    }
    const tightest = await server.request("ctxline/headroom", { uri: focus.uri }).catch(() => null);
    if (tightest) drawHeadroom(item, tightest);
    else item.hide();
  });
  return vscode.Disposable.from(item, server.onDidChange(refresh), focus.onDidChange(refresh));
}

function drawHeadroom(item: vscode.StatusBarItem, { name, label, limit }: Headroom): void {
  const text = `$(${isOver(limit) ? "warning" : "layers"}) ${name}: ${headroom(limit)}`;
  const tooltip = `${name}, started in ${label}\n${usage(limit)}`;
  draw(item, text, tooltip, isOver(limit) ? "warningBackground" : undefined);
}

function draw(item: vscode.StatusBarItem, text: string, tooltip: string, colour?: string): void {
  item.text = text;
  item.tooltip = tooltip;
  item.backgroundColor = colour ? new vscode.ThemeColor(`statusBarItem.${colour}`) : undefined;
  item.show();
}
