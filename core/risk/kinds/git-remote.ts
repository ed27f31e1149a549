import type { Kind } from '../call';

const FORCE = 'overwrites history on the remote';
const DELETE = 'deletes a branch or tag on the remote';

export const gitRemote: Kind = {
  name: 'git-remote',
  rules: [
    ['git', 'push -f|--force !-n', FORCE],
    ['git', 'push ++* !-n', FORCE],
    ['git', 'push --force-with-lease +main|master|*:main|*:master !-n', FORCE],
    ['git', 'push --mir* !-n', 'overwrites every branch and tag on the remote'],
    ['git', 'push -d|--del*|--prune !-n', DELETE],
    ['git', 'push +:* !-n', DELETE],
    ['hg sl', 'push -f|--force', FORCE],
    ['jj', 'git push --deleted', DELETE],
    ['bzr brz', 'push --overwrite', FORCE],
    ['svn', 'delete|del|rm|remove +*://*|^/*', DELETE],
    ['p4', 'obliterate -y', 'erases files and their history on the server'],
    ['gh', 'repo sync --force', FORCE],
    ['dolt', 'push -f|--force', FORCE],
  ],
};
