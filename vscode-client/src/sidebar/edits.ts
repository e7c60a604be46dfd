import * as vscode from "vscode";

/** Applies `edit` and saves its files, but for those that held the user's own unsaved work. */
export async function applyAndSave(edit: vscode.WorkspaceEdit): Promise<void> {
  const unsaved = new Set(vscode.workspace.textDocuments.filter((document) => document.isDirty));
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error("VS Code refused the edit.");
  for (const [uri] of edit.entries()) {
    const document = await vscode.workspace.openTextDocument(uri);
    if (!unsaved.has(document)) await document.save();
  }
}
