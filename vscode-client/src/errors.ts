import * as vscode from "vscode";

export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows `message` as text. VS Code would make a link of a quoted `[name](command:…)`. */
export function showError(message: string, ...actions: string[]): Thenable<string | undefined> {
  return vscode.window.showErrorMessage(message.replaceAll("](", "] ("), ...actions);
}

export function openSetting(setting: string): Thenable<unknown> {
  return vscode.commands.executeCommand("workbench.action.openSettings", setting);
}
