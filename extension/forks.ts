/** These have the provider function and ignore it. If one came to honour it, the tools would be listed twice. */
const FILE_ONLY_FORKS = /\b(?:cursor|windsurf|devin|kiro)\b/i;

export function readsOnlyMcpFiles({ appName, uriScheme }: { appName: string; uriScheme: string }): boolean {
  return FILE_ONLY_FORKS.test(`${appName} ${uriScheme}`);
}

/** A WSL window is remote to the editor, but shares the user's screen, so banners and idle time work there. */
export function isOnAnotherMachine(remoteName: string | undefined): boolean {
  return remoteName !== undefined && remoteName !== 'wsl';
}
