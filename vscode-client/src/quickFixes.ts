import * as vscode from "vscode";

/**
 * A fix that edits only another file opens that file beside this one. Otherwise the edit would
 * wait unsaved and unseen, and undo, which works on the file in focus, could not reach it.
 */
export function showingItsFile(
  action: vscode.CodeAction | vscode.Command,
  document: vscode.TextDocument,
): vscode.CodeAction | vscode.Command {
  if (!(action instanceof vscode.CodeAction) || action.command) return action;
  const [first, second] = action.edit?.entries().map(([uri]) => uri) ?? [];
  if (first && !second && first.toString() !== document.uri.toString()) {
    const args = [first, vscode.ViewColumn.Beside];
    action.command = { title: action.title, command: "vscode.open", arguments: args };
  }
  return action;
}
