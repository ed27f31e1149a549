// Bundles every program into dist/.
import { chmod, copyFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { answerPage } from './answer-page.mjs';
import { thirdPartyNotices } from './notices.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));

// unbash does not say that it has no side effects, so it would stay in bundles that parse no command.
const pureUnbash = {
  name: 'pure-unbash',
  setup({ onResolve }) {
    onResolve({ filter: /^unbash$/ }, () => ({
      path: fileURLToPath(import.meta.resolve('unbash')),
      sideEffects: false,
    }));
  },
};

const forNode = {
  absWorkingDir: root,
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  // jsonc-parser's `main` is a UMD file whose inner requires esbuild cannot follow.
  mainFields: ['module', 'main'],
  // A real import() would start Node's module loader, and does not work in a script run from the code cache.
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
};

const forBrowser = {
  absWorkingDir: root,
  outdir: 'dist',
  bundle: true,
  minify: true,
  target: 'es2022',
  logLevel: 'warning',
};

// What the extension imports only when it needs it. As files of their own, they are not even parsed at activation.
// So is the hub, which it takes from the bundle that the hub's own process runs.
const EXTENSION_PARTS = {
  'extension-runtime': 'core/install/runtime.ts',
  'extension-flows': 'extension/flows/all.ts',
};

const extensionParts = {
  name: 'extension-parts',
  setup({ onResolve }) {
    onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      const isWanted = ([, file]) => join(root, file) === join(resolveDir, `${path}.ts`);
      const parts = { ...EXTENSION_PARTS, hub: 'core/hub/hub.ts' };
      const part = kind === 'dynamic-import' && Object.entries(parts).find(isWanted);
      return part ? { path: `./${part[0]}.cjs`, external: true } : undefined;
    });
  },
};

// esbuild copies the several hundred members of `vscode` for each file that imports it. Through this module, it does so once.
const oneEditorApi = {
  name: 'one-editor-api',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'file' ? { path, namespace: 'api' } : { path, external: true },
    );
    onLoad({ filter: /^vscode$/, namespace: 'api' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

// The hook is read before every shell command. It needs the token rules only to log a command that holds a token, the
// protocol's schemas only while it waits for the hub, and of dotenv only `parse`, which uses no node:os.
const SECRET_RULES = '@secretlint/secretlint-rule-preset-recommend';
const leanHook = {
  name: 'lean-hook',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: new RegExp(`^${SECRET_RULES}$`) }, () => ({ path: './secret-rules.cjs', external: true }));
    onResolve({ filter: /^\.\/protocol$/ }, () => ({ path: './protocol.cjs', external: true }));
    onResolve({ filter: /^os$/ }, ({ path, importer }) =>
      /[\\/]dotenv[\\/]/.test(importer) ? { path, namespace: 'unused' } : undefined,
    );
    onLoad({ filter: /^os$/, namespace: 'unused' }, () => ({ contents: '' }));
  },
};

const bundles = [
  { ...forBrowser, entryPoints: ['answer/main.tsx', 'answer/page.css'], write: false },
  { ...forNode, entryPoints: { load: 'loader/main.ts', hook: 'hook-runner/main.ts' }, plugins: [leanHook] },
  { ...forNode, entryPoints: { 'secret-rules': SECRET_RULES, protocol: 'core/hub/protocol.ts' } },
  { ...forNode, entryPoints: { taskbell: 'cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } },
  // Whole, since a hub can outlive the folder that it was started from.
  { ...forNode, entryPoints: { hub: 'hub-process/main.ts', mcp: 'mcp-server/main.ts' } },
  {
    ...forNode,
    entryPoints: { extension: 'extension/main.ts', ...EXTENSION_PARTS },
    plugins: [extensionParts, oneEditorApi, pureUnbash],
  },
  { ...forBrowser, entryPoints: { pairing: 'webview/pairing.css' } },
  {
    ...forBrowser,
    entryPoints: ['main.tsx', 'inbox.css'].map((file) => ({ in: `webview/inbox/${file}`, out: 'inbox' })),
  },
];

await rm(new URL('../dist', import.meta.url), { recursive: true, force: true });
const results = await Promise.all(bundles.map((options) => build({ ...options, metafile: true })));
const metafiles = results.map(({ metafile }) => metafile);
await writeFile(new URL('../dist/THIRD-PARTY-NOTICES.txt', import.meta.url), thirdPartyNotices(root, metafiles));
await writeFile(new URL('../dist/answer.html', import.meta.url), answerPage(results[0].outputFiles));
await copyFile(new URL('../media/icon.png', import.meta.url), new URL('../dist/icon.png', import.meta.url));
// npm does this itself, except in a global install from git.
await chmod(new URL('../dist/taskbell.cjs', import.meta.url), 0o755);
