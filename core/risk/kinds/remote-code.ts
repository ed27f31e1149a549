import type { Kind } from '../call';
import { DOWNLOAD } from '../unknown';

const REASON = 'runs code straight from the internet';

export const remoteCode: Kind = {
  name: 'remote-code',
  rules: [
    ['deno', 'run|install http://*|https://*', REASON],
    ['deno zx jbang kscript kotlin groovy scala-cli', 'http://*|https://*', REASON],
    ['uv pipx', 'run http://*.py|https://*.py', REASON],
    ['mshta regsvr32 msiexec', '+*http://*|*https://*', REASON],
    ['rails', 'new --template=http*|-m +http://*|https://*', REASON],
  ],
  phrases: [
    ['run exec eval', 'http*://*.sh http*://*.py http*://*.js http*://*.ts http*://*.rb http*://*.java', REASON],
  ],
  // The walk carries a download's mark through pipes, variables and files. If it gets to be a command, it is being run.
  check: ({ path }) => (path.includes(DOWNLOAD) ? REASON : undefined),
};
