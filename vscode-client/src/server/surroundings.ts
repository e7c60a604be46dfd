import * as vscode from "vscode";
import type { Surroundings } from "./command";

/** The part of the Python extension's interface that we use. */
interface PythonExtension {
  environments: { getActiveEnvironmentPath(): { path: string } };
}

/** What this window knows about where a server may come from. */
export function surroundings(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): Surroundings {
  const settings = vscode.workspace.getConfiguration("ctxline");
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  return {
    bundle: context.asAbsolutePath("bundled"),
    bytecodeCache: vscode.Uri.joinPath(context.globalStorageUri, "bytecode").fsPath,
    searchPath: process.env.PATH ?? "",
    workspace: folders[0],
    untrusted: vscode.workspace.isTrusted ? [] : folders,
    serverPath: settings.get<string | null>("serverPath") ?? undefined,
    python: settings.get<string | null>("python") ?? undefined,
    pythonExtensionChoice: () => pythonExtensionChoice().catch(() => undefined),
    log: (line) => log.info(line),
  };
}

async function pythonExtensionChoice(): Promise<string | undefined> {
  // That extension takes its choice from the workspace, and runs it.
  if (!vscode.workspace.isTrusted) return undefined;
  const python = await vscode.extensions
    .getExtension<PythonExtension>("ms-python.python")
    ?.activate();
  return python?.environments.getActiveEnvironmentPath().path;
}
