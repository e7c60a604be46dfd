import * as vscode from "vscode";

/** Applies `edit` and saves its files, but for those that held the user's own unsaved work. */
export async function applyAndSave(edit: vscode.WorkspaceEdit): Promise<void> {
  const before = new Set(unsavedDocuments());
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error("VS Code refused the edit.");
  const edited = new Set(edit.entries().map(([uri]) => uri.toString()));
  for (const document of vscode.workspace.textDocuments) {
    if (edited.has(document.uri.toString()) && !before.has(document)) await document.save();
  }
}

function unsavedDocuments(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter((document) => document.isDirty);
}
