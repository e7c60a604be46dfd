import * as vscode from "vscode";
import type { Finding } from "../protocol";
import type { Server } from "../server/server";
import { applyAndSave } from "./edits";
import type { Fix } from "./messages";

export async function listFixes(server: Server, finding: Finding): Promise<Fix[]> {
  const actions = await quickFixes(server, finding);
  return actions.map(({ title, isPreferred }) => ({ title, preferred: isPreferred ?? false }));
}

/** Asks for the fix again, since its edit holds only for the text that it was made for. */
export async function applyFix(server: Server, finding: Finding, title: string): Promise<void> {
  const actions = await quickFixes(server, finding);
  const fix = actions.find((action) => action.title === title);
  if (!fix) throw new Error("The files have changed, and that fix no longer applies.");
  if (fix.edit) await applyAndSave(fix.edit);
  if (fix.command) {
    const args: unknown[] = fix.command.arguments ?? [];
    await vscode.commands.executeCommand(fix.command.command, ...args);
  }
}

async function quickFixes(server: Server, { code, source }: Finding): Promise<vscode.CodeAction[]> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(source.uri));
  // The command mixes every extension's actions, and does not say whose each is.
  const ours = new Set<string>();
  const listener = server.onDidOfferActions((offered) => {
    for (const action of offered) {
      const diagnostics = "diagnostics" in action ? action.diagnostics : undefined;
      if (diagnostics?.some((diagnostic) => diagnostic.code === code) ?? true)
        ours.add(action.title);
    }
  });
  try {
    const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
      "vscode.executeCodeActionProvider",
      document.uri,
      document.lineAt(Math.min(source.startLine, document.lineCount - 1)).range,
      vscode.CodeActionKind.QuickFix.value,
    );
    return actions.filter((action) => ours.has(action.title));
  } finally {
    listener.dispose();
  }
}
