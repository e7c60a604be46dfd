import * as vscode from "vscode";
import type { Finding } from "../protocol";
import type { Server } from "../server/server";
import { applyAndSave } from "./edits";
import type { Fix } from "./messages";

export async function listFixes(server: Server, finding: Finding): Promise<Fix[]> {
  const actions = await quickFixes(server, finding, { resolve: false });
  return actions.map(({ title, isPreferred }) => ({ title, preferred: isPreferred ?? false }));
}

/** Asks for the fix again, since its edit holds only for the text that it was made for. */
export async function applyFix(server: Server, finding: Finding, title: string): Promise<void> {
  const actions = await quickFixes(server, finding, { resolve: true });
  const edit = actions.find((action) => action.title === title)?.edit;
  if (!edit) throw new Error("The files have changed, and that fix no longer applies.");
  await applyAndSave(edit);
}

async function quickFixes(
  server: Server,
  { code, source }: Finding,
  { resolve }: { resolve: boolean },
): Promise<vscode.CodeAction[]> {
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
      resolve ? Number.MAX_SAFE_INTEGER : 0,
    );
    return actions.filter((action) => ours.has(action.title));
  } finally {
    listener.dispose();
  }
}
