import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

/** The page's shell. It holds no user's text, and may load nothing but the extension's files. */
export function pageHtml(webview: vscode.Webview, folder: vscode.Uri): string {
  const address = (file: string) =>
    webview.asWebviewUri(vscode.Uri.joinPath(folder, file)).toString();
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    `script-src 'nonce-${nonce}'`,
  ].join("; ");
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="UTF-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <title>Agent Context</title>
    <link rel="stylesheet" href="${address("page.css")}">
  </head>
  <body><script nonce="${nonce}" src="${address("page.js")}"></script></body>
</html>`;
}
