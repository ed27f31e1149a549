import type { Kind } from '../call';

const FORCE = 'overwrites history on the remote';
const DELETE = 'deletes a branch or tag on the remote';

export const gitRemote: Kind = {
  name: 'git-remote',
  rules: [
    ['git hub yadm', 'push -f|--force !-n', FORCE],
    ['git hub yadm', 'push ++* !-n', FORCE],
    ['git', 'push --force-with-lease +main|master|*:main|*:master !-n', FORCE],
    ['git hub yadm', 'push --mirror !-n', 'overwrites every branch and tag on the remote'],
    ['git hub yadm', 'push -d|--delete|--prune !-n', DELETE],
    ['git hub yadm', 'push +:* !-n', DELETE],
    ['hg sl', 'push -f|--force', FORCE],
    ['jj', 'git push --deleted', DELETE],
    ['bzr brz', 'push --overwrite', FORCE],
    ['svn', 'delete|del|rm|remove +*://*|^/*', DELETE],
    ['p4', 'obliterate -y', 'erases files and their history on the server'],
    ['gh', 'repo sync --force', FORCE],
  ],
};
