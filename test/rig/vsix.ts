import { join } from 'node:path';
import { ROOT, type Sandbox } from './sandbox';

const OPTIONS = { dependencies: false, allowMissingRepository: true, rewriteRelativeLinks: false, skipLicense: true };

/** The package that `npm run package` makes, but from the bundles as they are: other tests are running from them. */
export async function packVsix(sandbox: Sandbox, folder = ROOT, name = 'taskbell'): Promise<string> {
  const packagePath = join(sandbox.root, `${name}.vsix`);
  // In a process of its own, because it prints each file's name.
  const script = 'require(process.argv[1]).pack(JSON.parse(process.argv[2]))';
  const args = [require.resolve('@vscode/vsce/out/package'), JSON.stringify({ ...OPTIONS, cwd: folder, packagePath })];
  const { code, stderr } = await sandbox.run(process.execPath, ['-e', script, ...args]);
  if (code !== 0) throw new Error(`Could not pack ${folder}: ${stderr}`);
  return packagePath;
}
