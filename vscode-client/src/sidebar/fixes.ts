import * as vscode from "vscode";
import type { Finding } from "../protocol";
import type { Server } from "../server/server";
import { applyAndSave } from "./edits";
import type { Fix } from "./messages";

const MAX_ATTEMPTS = 4;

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

/** VS Code silently cancels the request if another extension starts meanwhile, so it is retried. */
async function quickFixes(server: Server, finding: Finding): Promise<vscode.CodeAction[]> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(finding.source.uri));
  for (let attempt = 1; ; attempt++) {
    const { fixes, isComplete } = await askEditor(server, document, finding);
    if (isComplete || attempt === MAX_ATTEMPTS) return fixes;
  }
}

async function askEditor(server: Server, document: vscode.TextDocument, { code, source }: Finding) {
  // The command mixes every extension's actions, and does not say whose each is.
  const offers: string[][] = [];
  const listener = server.onDidOfferActions((offer) => {
    if (offer.document !== document) return;
    const fitting = offer.actions.filter(
      (action) => "diagnostics" in action && action.diagnostics?.some((each) => each.code === code),
    );
    offers.push(fitting.map(({ title }) => title));
  });
  try {
    const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
      "vscode.executeCodeActionProvider",
      document.uri,
      document.lineAt(Math.min(source.startLine, document.lineCount - 1)).range,
      vscode.CodeActionKind.QuickFix.value,
    );
    const ours = new Set(offers.flat());
    const fixes = actions.filter((action) => ours.has(action.title));
    return { fixes, isComplete: offers.length > 0 && fixes.length >= ours.size };
  } finally {
    listener.dispose();
  }
}
