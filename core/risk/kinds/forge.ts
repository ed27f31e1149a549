import type { Call, Kind } from '../call';
import { httpRequest } from '../http-request';

const MERGE = 'merges a pull request';
const RELEASE = 'publishes or changes a release';
const EXPOSE = 'changes who can see a repository';
const DELETE = 'deletes something on the forge';

export const forge: Kind = {
  name: 'forge',
  rules: [
    ['gh glab tea fj hub', 'pr|mr|pulls|pull merge|accept !--disable-auto', MERGE],
    ['gt hub', 'merge', MERGE],
    ['git', 'push +*merge_request.merge_when*|*merge_request.auto_merge|*refs/for/*%submit !-n', MERGE],
    ['az', 'repos delete', 'deletes a repository'],
    ['az', 'repos pr update --status=completed|--auto-complete', MERGE],
    ['gh glab tea fj hub', 'release|releases create|edit|upload', RELEASE],
    ['gh glab tea fj', 'repo|repos|project delete|rm', 'deletes a repository'],
    ['hub', 'delete', 'deletes a repository'],
    ['gh glab', 'repo archive|rename|transfer', 'archives, renames or transfers a repository'],
    ['gh glab', 'repo edit|update --visibility|--public', EXPOSE],
    ['gh glab', 'repo edit|update --default-branch|--defaultbranch', "changes a repository's default branch"],
    ['gh glab', 'repo|gist create --public', 'makes code public'],
    ['gh glab', 'secret|variable set|remove', "changes a repository's secrets or variables"],
    ['gh glab', 'ssh-key|gpg-key|deploy-key add', 'grants a key access to the forge'],
    ['gh', 'repo deploy-key add|delete', 'grants or revokes access to a repository'],
    ['gh', 'workflow disable', 'switches a workflow off'],
    ['gh', 'workflow run *deploy*|*release*|*publish*', 'starts a workflow named for deploying'],
    ['gh', 'pr close -d|--delete-branch', 'closes a pull request and deletes its branch'],
    ['gh glab tea fj', '* delete|delete-asset !alias|cache|extension|config|search|help', DELETE],
    ['gerrit', 'review --submit', MERGE],
    ['ghr', '*', RELEASE],
  ],
  phrases: [['merge land', 'pr mr pull pullrequest', MERGE]],
  check: apiReason,
};

function apiReason(call: Call): string | undefined {
  const request = httpRequest(call);
  if (!request || request.method === 'get') return undefined;
  const { method, url } = request;
  if (
    !/^(gh|glab|hub)$/.test(call.program) &&
    !/api\.github\.com|\/api\/v4\/|api\.bitbucket\.org|\/api\/v1\/repos/.test(url)
  )
    return undefined;
  if (method === 'delete') return /\/(comments|reactions|labels|caches)\b/.test(url) ? undefined : DELETE;
  if (/\/merges?$/.test(url)) return MERGE;
  if (/\/releases(\/\d+)?$/.test(url)) return RELEASE;
  if (/\/(protection|collaborators|rulesets|transfer|keys|secrets|hooks|members)\b|\/git\/refs\//.test(url))
    return "changes a repository's access or refs";
  if (call.args.some((arg) => /^(private|visibility|archived)=|"(private|visibility)" ?:/.test(arg))) return EXPOSE;
  const mutates = call.args.some(
    (arg) => arg.includes('mutation') && /\b(mergePullRequest|delete[A-Z]|archiveRepository)/.test(arg),
  );
  return mutates ? 'merges or deletes something on the forge' : undefined;
}
