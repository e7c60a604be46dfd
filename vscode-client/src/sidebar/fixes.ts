import * as vscode from "vscode";
import type { Finding } from "../protocol";
import type { Server } from "../server/server";
import { applyAndSave } from "./edits";
import type { Fix } from "./messages";

export async function listFixes(server: Server, finding: Finding): Promise<Fix[]> {
  const actions = await server.quickFixes(finding);
  return actions.map(({ title, isPreferred }) => ({ title, preferred: isPreferred ?? false }));
}

/** Asks for the fix again, since its edit holds only for the text that it was made for. */
export async function applyFix(server: Server, finding: Finding, title: string): Promise<void> {
  const actions = await server.quickFixes(finding);
  const fix = actions.find((action) => action.title === title);
  if (!fix) throw new Error("The files have changed, and that fix no longer applies.");
  if (fix.edit) await applyAndSave(await server.asWorkspaceEdit(fix.edit));
  if (fix.command) {
    const args: unknown[] = fix.command.arguments ?? [];
    await vscode.commands.executeCommand(fix.command.command, ...args);
  }
}
