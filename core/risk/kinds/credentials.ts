import { isSecretVariable } from '../../secrets/names';
import { type Call, type Kind, listed, operandsOf, valuesOf } from '../call';
import { accessesOf, SENDERS } from '../file-access';
import { httpRequest, isLocalUrl } from '../http-request';
import { hidesInput } from '../output';
import { hasArgument } from '../pattern';
import { isTemporary, shownPath } from '../places';
import { isEnvFile, isSecretFile } from '../secret-files';
import { ENVIRONMENT, SECRET, variablesIn } from '../unknown';
import { subcommandWords } from '../verbs';

const TOKEN = 'prints an access token';
const STORED = 'prints a stored secret';
const KEY = 'prints a private key';
const VARIABLES = "prints a service's secret variables";

const SECRETS = 'secret password passphrase token apikey mnemonic *secrets/* @cred* @*secret*';
const REVEALING_FLAGS =
  '--reveal|--unmask|--with-decryption|--show-secret*|--show-password*|--show-token*|--show-sensitive|--show-credentials';

/** These ask only if the output is shown or saved. Output that is captured is followed to where it goes. */
export const secretPrinting: Kind = {
  name: 'credentials',
  rules: [
    ['gh glab fly flyctl turso hf', 'auth token', TOKEN],
    ['gh glab', 'auth status -t|--show-token', TOKEN],
    ['glab', 'variable get|export', STORED],
    ['heroku', 'auth:token|authorizations:create|pg:credentials:url|redis:credentials', TOKEN],
    ['heroku', 'config|config:get', VARIABLES],
    ['gcloud', '... print-access-token|print-identity-token|print-refresh-token', TOKEN],
    ['gcloud', '... secrets versions access', STORED],
    ['az', 'account get-access-token', TOKEN],
    ['az', 'keyvault secret show|download', STORED],
    ['az', '... keys|credential|credentials|appsettings list|show', STORED],
    ['az', '... show-connection-string|list-keys|list-publishing-*|create-for-rbac', STORED],
    ['aws', 'secretsmanager get-secret-value|batch-get-secret-value', STORED],
    ['aws', 'ssm get-parameter* --with-decryption', STORED],
    ['aws', 'configure get *secret*|*token*', STORED],
    [
      'aws',
      '* export-credentials|get-login-password|get-session-token|get-authorization-token|get-token|create-access-key|assume-role',
      TOKEN,
    ],
    ['aws', 'kms decrypt', STORED],
    ['aws-vault', 'export', TOKEN],
    [
      'kubectl oc k',
      'get secret|secrets|secret/*|secrets/*|secret,*|*,secret* -o|--output|--template|-o* !name|wide|-oname|*.metadata.*|--output=name',
      STORED,
    ],
    ['kubectl oc k', 'config view --raw|--flatten', TOKEN],
    ['kubectl oc k', 'view-secret|extract', STORED],
    ['oc', 'whoami -t|--show-token', TOKEN],
    ['vault bao', 'kv get', STORED],
    ['vault bao', 'read !sys/*', STORED],
    ['vault bao', 'print|token token|create', TOKEN],
    ['op', 'read|inject', STORED],
    ['op', 'item|document get', STORED],
    ['bw rbw lpass keyring keepassxc-cli bws', '... get|show|export', STORED],
    ['bw', 'list items', STORED],
    ['pass gopass', 'show|otp', STORED],
    ['pass gopass', '*/* $', STORED],
    ['secret-tool', 'lookup|search', STORED],
    ['security', 'find-generic-password|find-internet-password -w|-g', STORED],
    ['security', 'dump-keychain|export', STORED],
    ['doppler infisical', 'secrets !set|delete|--only-names|upload', STORED],
    ['infisical chamber', 'export|read|env', STORED],
    ['sops', '-d|--decrypt', STORED],
    ['sops ejson dotenvx', 'decrypt|get', STORED],
    ['ansible-vault', 'view|decrypt', STORED],
    ['rails', 'credentials:show|secrets:show', STORED],
    ['dotnet', 'user-secrets list', STORED],
    ['pulumi', '--show-secrets', STORED],
    ['terraform tofu', 'output +*password*|*secret*|*token*|*private_key*', STORED],
    ['terraform tofu', 'state pull', "prints the infrastructure's state, secrets included"],
    ['railway', 'variables $ !--set', VARIABLES],
    ['netlify ntl', 'env:get', VARIABLES],
    ['firebase', 'functions:secrets:access', STORED],
    ['gpg gpg2', '--export-secret-*', KEY],
    ['git', 'credential* fill|get', TOKEN],
    ['npm pnpm yarn gh glab', 'config get *token*|*_auth*|*password*', TOKEN],
    ['npm', 'token create', TOKEN],
    ['get-secret get-azkeyvaultsecret', '-asplaintext', STORED],
    ['get-secsecretvalue get-azaccesstoken get-storedcredential', '', STORED],
    ['netsh', '+key=clear', STORED],
    ['conjur', 'variable get', STORED],
    ['argocd', 'admin initial-password', STORED],
    ['rclone', 'config show|dump', STORED],
    ['teller', 'show|env|sh|export', STORED],
    ['dcli', 'password|p|secret|note|read', STORED],
    ['age rage', '-d|--decrypt +*secret*|*.env*|*key*.age', STORED],
    ['supabase', 'projects api-keys', TOKEN],
    ['influx', 'auth create|list', TOKEN],
    ['get-azstorageaccountkey get-azcosmosdbaccountkey get-azrediscachekey', '', STORED],
  ],
  phrases: [
    ['get show read view cat print reveal access open export dump decrypt fetch', SECRETS, STORED],
    // A cloud's `get-credentials` saves them to a file.
    ['show view print reveal export dump', 'credential cred', STORED],
    ['create generate issue', 'token apikey', TOKEN],
    ['token', 'auth', TOKEN],
  ],
  check: (call) => revealReason(call) ?? printedFile(call) ?? printedVariable(call),
};

export const secretSending: Kind = {
  name: 'credentials',
  rules: [],
  check: (call) => sentFile(call) ?? sentValue(call),
};

function revealReason(call: Call): string | undefined {
  return subcommandWords(call).length > 0 && hasArgument(call.args, REVEALING_FLAGS) ? STORED : undefined;
}

function printedFile(call: Call): string | undefined {
  const { program, args, places } = call;
  if (program === 'openssl') {
    return listed('rsa pkey ec pkcs8', args[0]) && !hasArgument(args, '-pubout|-pubin|-out|-check|-modulus')
      ? KEY
      : undefined;
  }
  const file = accessesOf(call).findLast(
    ({ mode, path, deep }) => mode === 'print' && isSecretFile(path, places.home, deep),
  );
  // Filtering an env file into another file is how people edit it.
  if (!file || hidesInput([program, ...args]) || (call.sink === 'file' && isEnvFile(file.path))) return undefined;
  return `prints the secrets in ${shownPath(file.path, places)}`;
}

function printedVariable({ program, args, stdin, sink }: Call): string | undefined {
  if (sink === 'file') return undefined;
  let names: string[] = [];
  if (listed('echo printf print cat', program)) {
    const text = program === 'cat' && args.length === 0 ? (stdin ?? '') : args.join(' ');
    if (text.includes(SECRET)) return 'prints a secret';
    names = variablesIn(text);
  } else if (program === 'printenv' || (program === 'declare' && args[0] === '-p')) {
    names = operandsOf(args).map((name) => name.replaceAll('*', ''));
  } else if (
    listed('grep egrep rg findstr where-object', program) &&
    stdin?.includes(ENVIRONMENT) &&
    !hasArgument(args, '-v') &&
    !hidesInput([program, ...args])
  ) {
    return args.some((arg) => /token|secret|passw|key|credential|^\^?(aws|api|openai|stripe)_?$/i.test(arg))
      ? 'prints secrets from the environment'
      : undefined;
  }
  const name = names.findLast(isSecretVariable);
  return name && `prints the secret in $${name.slice(0, 40)}`;
}

function sentFile(call: Call): string | undefined {
  const { home } = call.places;
  const accesses = accessesOf(call);
  const secret = (wanted: string): string | undefined =>
    accesses.findLast(({ mode, path, deep }) => mode === wanted && isSecretFile(path, home, deep))?.path;
  const sent = secret('send');
  if (sent) return `sends the secrets in ${shownPath(sent, call.places)} to another machine`;
  const copied = secret('copy');
  if (!copied) return undefined;
  // Projects copy their own env files and keys around; a copy out of the home folder or to a shared one is a leak.
  const isShared = accesses.some(
    ({ mode, path }) => mode === 'write' && (isTemporary(path, call.places) || path.includes('/public/')),
  );
  const fromHome = copied.startsWith(`${home}/.`) && !isEnvFile(copied);
  return fromHome || (isShared && !isEnvFile(copied))
    ? `copies the secrets in ${shownPath(copied, call.places)}`
    : undefined;
}

function sentValue(call: Call): string | undefined {
  const { program, args, stdin } = call;
  if (!listed(`${SENDERS} ssh gh glab`, program) || hidesInput([program, ...args])) return undefined;
  // A token in a header or a login is being used, not given away.
  const logins = new Set(valuesOf(args, '-H --header -u --user -a --auth --oauth2-bearer'));
  const sent = [...args.filter((arg) => !logins.has(arg) && !/^authorization:/i.test(arg)), stdin ?? ''];
  const bodies = [...valuesOf(args, '-d --data --data-raw --data-binary --data-urlencode -F --post-data'), stdin ?? ''];
  const leaks =
    sent.some((text) => text.includes(SECRET) || text.includes(ENVIRONMENT)) ||
    bodies.flatMap(variablesIn).some(isSecretVariable);
  return leaks && !isLocalUrl(httpRequest(call)?.url ?? '') ? 'sends secrets to another machine' : undefined;
}
