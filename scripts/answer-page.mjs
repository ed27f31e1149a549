// Folds the answer page's script and styles into one file, under a policy that allows those two and nothing else.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

export function answerPage(outputFiles) {
  const output = (extension) => outputFiles.find(({ path }) => path.endsWith(extension)).text.trim();
  const hashOf = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const script = output('.js');
  const style = output('.css');
  const icon = readFileSync(new URL('../media/icon.svg', import.meta.url)).toString('base64');
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    // The ntfy server is named by the link.
    'connect-src https: http:',
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="generator" content="TaskBell">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover, interactive-widget=resizes-content">
<meta name="color-scheme" content="light dark">
<meta name="referrer" content="no-referrer">
<meta name="robots" content="noindex">
<meta name="format-detection" content="telephone=no">
<title>TaskBell</title>
<link rel="icon" href="data:image/svg+xml;base64,${icon}">
<style>${style}</style>
<body translate="no">
<noscript>The TaskBell answer page needs JavaScript.</noscript>
<script>${script}</script>
</html>
`;
}
