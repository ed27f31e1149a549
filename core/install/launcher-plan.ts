/** What goes into the launcher's script, whichever system it is for. */
export interface LauncherPlan {
  home: string;
  platform: NodeJS.Platform;
  loader: string;
  hook: string;
  cli: string;
  node: string | undefined;
  editors: string[];
  libraryPath: string | undefined;
  agents: LauncherAgent[];
}

export interface LauncherAgent {
  id: string;
  /** Why a command is blocked while the gate cannot run, and which entry to remove. */
  refusal: string;
  /**
   * The same as the agent's own JSON, where a status would lose the reason or be lost itself. It must never follow other
   * output: both would be unreadable, and the command would run.
   */
  denial: string | undefined;
  /** Only its entries that end in `BY_JSON` take the denial. */
  isMixed: boolean;
}

/** Each of these makes Node load code, write files or trust others. A repository can set them for an agent. */
export const UNTRUSTED_VARIABLES = [
  'NODE_OPTIONS',
  'NODE_PATH',
  'NODE_DEBUG',
  'NODE_DEBUG_NATIVE',
  'NODE_CHANNEL_FD',
  'NODE_UNIQUE_ID',
  'NODE_COMPILE_CACHE',
  'NODE_V8_COVERAGE',
  'NODE_REDIRECT_WARNINGS',
  'NODE_ICU_DATA',
  'NODE_TLS_REJECT_UNAUTHORIZED',
  // It also adds 40 ms to each start. The hub has the certificates from the settings.
  'NODE_EXTRA_CA_CERTS',
  'OPENSSL_CONF',
  'OPENSSL_ENGINES',
  'OPENSSL_MODULES',
];

/** Exits 0 on a Node that can run the bundles. */
export const NODE_CHECK = 'process.exit(parseInt(process.versions.node)>=20?0:1)';

export const NO_NODE =
  'TaskBell found no Node.js 20 or later. Install Node.js, or open an editor that has the TaskBell extension.';

export const REFUSAL_START = 'TaskBell blocked this command because its approval check cannot run.';
