import { listed } from './call';
import { nameOf } from './places';

const TEMPLATE =
  /[._-](example|examples|sample|template|tmpl|tpl|dist|schema|pub|md|enc|gpg|age|d\.ts)([._-]|$)|\.(defaults?|vault)$/;
const SOURCE_CODE = /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|sh|c|h|html|css|lock)$/;

const SECRET_NAMES = `.netrc _netrc .pgpass pgpass.conf .my.cnf .mylogin.cnf .git-credentials .pypirc .vault-token .htpasswd .s3cfg .boto
  .dev.vars .secrets .terraformrc .vault_pass .vault-password .authinfo .dockercfg credentials .credentials kubeconfig .token
  rclone.conf secring.gpg logins.json key4.db wallet.dat terraform.tfstate`;
const SECRET_NAME_PATTERNS =
  /^id_(rsa|dsa|ecdsa|ed25519|\*)|_(rsa|ed25519|ecdsa)$|^ssh_host_\w+_key$|\.(key|p12|pfx|p8|ppk|jks|keystore|kdbx|keychain(-db)?|kubeconfig|secret|token)$|^\.?(secrets?|credentials?|token|api[-_]?keys?)([._-][\w.-]+)?\.(json|ya?ml|toml|txt|ini|env|tfvars|xml|properties|csv)$|(service[-_]?account|client[-_]secret|[-_]credentials|adminsdk|(sa|gcp|private)[-_]key)[\w.-]*\.json$/;
const SECRET_PATHS =
  /\/(\.aws\/(sso|cli)\/cache\/.+|\.kube\/config|\.docker\/config\.json|\.config\/(gh\/hosts\.yml|github-\w+\/(apps|hosts)\.json|glab-cli\/config\.yml|hub|doctl\/config\.yaml|hcloud\/cli\.toml|scw\/config\.yaml|linode-cli|stripe\/config\.toml|sops\/age\/.+|op\/config|gcloud\/.*(credentials|tokens).*|containers\/auth\.json)|\.azure\/.*token.*|\.gnupg\/private-keys.*|\.password-store\/.+|\.fly\/config\.yml|\.m2\/settings(-security)?\.xml|etc\/g?shadow|etc\/ssl\/private\/.+|etc\/kubernetes\/admin\.conf|k3s\.yaml|run\/secrets\/(?!.*(namespace|\.crt)$).+|proc\/[^/]+\/environ|login data)$/;
/** In a project these hold settings; in the home folder they hold tokens. */
const SECRET_AT_HOME =
  /^\/(\.npmrc|\.yarnrc\.yml|\.gradle\/gradle\.properties|\.bundle\/config|\.databrickscfg|\.sentryclirc|\.[^/]+\/(.+\/)?((auth|oauth_creds|tokens)\.json|(access[-_])?token|api[-_]key))$/;
const SECRET_FOLDERS =
  /\/(\.ssh|\.aws|\.gnupg|\.kube|\.azure|\.config\/(gcloud|gh)|\.password-store|\.?secrets|library\/keychains)(\/\*+)?$/;

export function isEnvFile(path: string): boolean {
  const name = nameOf(path).toLowerCase();
  return /^\.env([.*_-]|rc$|$)|\.env$/.test(name) && !TEMPLATE.test(name) && !SOURCE_CODE.test(name);
}

/** `deep` counts a folder of keys too, for programs that read all that is below it. */
export function isSecretFile(path: string, home: string, deep: boolean): boolean {
  const lower = path.toLowerCase().slice(-300);
  const name = nameOf(lower);
  if (TEMPLATE.test(name) || SOURCE_CODE.test(name) || /public|pubkey/.test(name) || lower.includes('/node_modules/'))
    return false;
  if (isEnvFile(lower) || listed(SECRET_NAMES, name) || SECRET_NAME_PATTERNS.test(name) || SECRET_PATHS.test(lower))
    return true;
  if (name.endsWith('.pem'))
    return /key/.test(name) || !/cert|chain|crt|csr|bundle|\bca\b|root|dhparam/.test(lower.slice(-60));
  if (/\/\.ssh\/[^/]+$/.test(lower)) return !/^(config|known_hosts|authorized_keys|allowed_signers)/.test(name);
  if (/\/(src|lib|core|internal|pkg|app|tests?|unit|docs)\/secrets(\/\*+)?$/.test(lower)) return false;
  if (SECRET_FOLDERS.test(lower) && (deep || name.startsWith('*'))) return true;
  return path.startsWith(home) && SECRET_AT_HOME.test(path.slice(home.length, home.length + 200));
}
