import { type Call, listed } from './call';

/** These know no dry run, and on some systems take the flag for one more file or argument. */
const NO_REHEARSAL = 'rm shred dd cat echo printf tee mv cp chmod chown find > >> < eval';
/** For these `-h` is not help. */
const OTHER_H = 'shutdown halt poweroff reboot chown chmod chgrp ln grep sort df du ls';

/** What follows these flags is their value, even if it looks like `--help`. */
const TAKES_TEXT = '-m --message -e --body --title --notes --ntfy --server --agents --phone';

/** Whether the call only prints help, or what it would do. */
export function isRehearsal({ program, args }: Call): boolean {
  if (listed(NO_REHEARSAL, program)) return args.length === 1 && args[0] === '--help';
  // npm keeps the flags before `--` for itself, and runs the script all the same.
  const runsScript = program === 'npm' && args.some((arg) => listed('run run-script', arg));
  const dashes = args.includes('--') ? args.indexOf('--') : args.length;
  const flags = runsScript ? args.slice(dashes) : listed('git kubectl oc', program) ? args.slice(0, dashes) : args;
  const isDry = (arg: string, at: number): boolean =>
    /^(--?(help|dry-?run|dry_run|what-?if|noop|(preview|check|validate|plan)-?only|(diff|why)-run|no-act|simulate|pretend)([=:](\$?true|client|server|json))?|\/\?|-\?|dry_?run=(1|true)|-ddryrun(=true)?)$/i.test(
      arg,
    ) &&
    !listed(TAKES_TEXT, flags[at - 1]) &&
    !listed('false none', flags[at + 1]);
  if (flags.some(isDry)) return true;
  if (program === 'rake' && args.includes('-n')) return true;
  if (args[0] === 'help' || (args.length === 1 && listed('--version -V', args[0]))) return true;
  return (
    (args.at(-1) === '-h' && !listed(OTHER_H, program) && !listed(TAKES_TEXT, args.at(-2))) ||
    (program === 'aws' && args.at(-1) === 'help')
  );
}
