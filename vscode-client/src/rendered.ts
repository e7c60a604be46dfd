import * as vscode from "vscode";
import type { Focus } from "./focus";
import type { Selection } from "./protocol";
import type { Server } from "./server/server";

const SCHEME = "ctxline";

/** A document's address holds all that it shows, so it outlives the sidebar's choice. */
interface Address {
  selection: Selection;
  withLost: boolean;
}

/** The rendered context as live, read-only documents. */
export class RenderedDocuments implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly server: Server,
    private readonly focus: Focus,
  ) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      this.server.onDidChange(() => {
        for (const { uri } of vscode.workspace.textDocuments) {
          if (uri.scheme === SCHEME) this.changed.fire(uri);
        }
      }),
    );
  }

  async open(): Promise<void> {
    const { sent } = await this.documents();
    await vscode.window.showTextDocument(sent, { viewColumn: vscode.ViewColumn.Beside });
  }

  async compare(): Promise<void> {
    const { name, sent, written } = await this.documents();
    await vscode.commands.executeCommand("vscode.diff", written, sent, `Written ↔ Sent to ${name}`);
  }

  async copy(): Promise<void> {
    const text = await this.text({ selection: this.focus.selection, withLost: false });
    await vscode.env.clipboard.writeText(text);
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    if (this.server.status.kind !== "running") return "";
    return this.text(JSON.parse(uri.query) as Address);
  }

  private async text({ selection, withLost }: Address): Promise<string> {
    const runs = (await this.server.request("ctxline/message", selection))?.runs ?? [];
    return runs.map((run) => (withLost || run.fate === "kept" ? run.text : "")).join("");
  }

  private async documents() {
    const preview = await this.server.request("ctxline/preview", this.focus.selection);
    if (!preview) throw new Error("Open a folder to see what its agents are told.");
    const name = preview.agent;
    const selection = { agent: preview.agent, start: preview.start, ...this.focus.whatIf };
    const document = (title: string, withLost: boolean) =>
      vscode.Uri.from({
        scheme: SCHEME,
        path: `${title}.md`,
        query: JSON.stringify({ selection, withLost } satisfies Address),
      });
    return { name, sent: document(`Sent to ${name}`, false), written: document("Written", true) };
  }
}
