import type * as vscode from 'vscode';
import { escapeHtml } from './html';

interface Page {
  title: string;
  style: vscode.Uri;
  script?: vscode.Uri;
  /** Markup of our own. */
  body?: string;
}

/** A page that can load only the files that its webview's options allow, and can reach no server. */
export function pageHtml(webview: vscode.Webview, { title, style, script, body = '' }: Page): string {
  const nonce = crypto.randomUUID();
  const address = (file: vscode.Uri): string => escapeHtml(webview.asWebviewUri(file).toString());
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; form-action 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<link rel="stylesheet" href="${address(style)}">
${script ? `<script defer nonce="${nonce}" src="${address(script)}"></script>` : ''}
</head>
<body>${body}</body>
</html>`;
}
