// Tokens are put together at run time, so that no scanner finds one in the repository.
const MIXED = 'q7Zr2Lm9Xc4Vb8Nk3Jh6Tg5Fd1Sw0PyE';

export const filler = (length, alphabet = MIXED) =>
  alphabet.repeat(Math.ceil(length / alphabet.length)).slice(0, length);
const hex = (length) => filler(length, '9f3a61c07be48d25');
const base64url = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

export const TOKENS = Object.fromEntries(
  Object.entries({
    github: ['ghp', '_', filler(36)],
    'github, cut off': ['gho', '_', filler(20)],
    'github, fine-grained': ['github', '_pat_', filler(82)],
    gitlab: ['glpat', '-', filler(20)],
    anthropic: ['sk', '-ant-api03-', filler(93), 'AA'],
    'anthropic, subscription': ['sk', '-ant-oat01-', filler(95)],
    openai: ['sk', '-proj-', filler(120)],
    stripe: ['sk', '_live_', filler(24)],
    aws: ['AK', 'IA', filler(16).toUpperCase()],
    google: ['AI', 'za', filler(35)],
    slack: ['xox', 'b-', '1234567890-1234567890-', filler(24)],
    npm: ['npm', '_', filler(36)],
    pypi: ['pypi', '-AgE', filler(80)],
    huggingface: ['hf', '_', filler(34, 'qZrLmXcVb')],
    sendgrid: ['SG', '.', filler(22), '.', filler(43)],
    shopify: ['shpat', '_', hex(32)],
    databricks: ['da', 'pi', hex(32)],
    docker: ['dckr', '_pat_', filler(27)],
    vault: ['hvs', '.', filler(95)],
    digitalocean: ['dop', '_v1_', hex(64)],
    ntfy: ['tk', '_', filler(29).toLowerCase()],
    jwt: [base64url({ alg: 'HS256' }), '.', base64url({ sub: '1' }), '.', filler(43)],
  }).map(([vendor, parts]) => [vendor, parts.join('')]),
);

export const keyMark = (edge, kind = 'RSA ') => `-----${edge} ${kind}PRIVATE ${'KEY'}-----`;

/** `§` stands for the secret. Each can be approved from the phone. */
export const BASH = [
  'mysql -u root -p§ -e "DROP DATABASE shop"',
  "mysqldump -p'§' shop",
  'mysql -e "SELECT 1;\nDROP TABLE t" -p§',
  'deploy --password § --force',
  'deploy --api-key=§ --force',
  'node deploy.js --token "§"',
  'vercel rm shop --token § --yes',
  'kubectl delete ns shop --token=§',
  'curl -u admin:§ -X DELETE https://example.com/a',
  "curl -sSu 'admin:§' https://example.com",
  'curl -X DELETE -H "Authorization: Bearer §" https://example.com/a | jq .',
  "curl -H 'authorization: Basic §' https://example.com",
  "curl -H 'X-Api-Key: §' https://example.com",
  'curl "https://example.com/a?access_token=§&page=2"',
  "curl -d 'user=a&password=§&keep=1' https://example.com",
  'curl -d \'{"user": "a", "password": "§"}\' https://example.com',
  'curl -d "{\\"client_secret\\":\\"§\\"}" https://example.com',
  'sshpass -p § ssh -p 22 host uptime',
  'docker login -u me -p § registry.example.com',
  'docker run --rm -e POSTGRES_PASSWORD=§ -p 5432:5432 postgres',
  'echo § | docker login --password-stdin -u me',
  'redis-cli -a § FLUSHALL',
  'psql postgres://app:§@db:5432/shop -c "DROP TABLE t"',
  'git push --force https://x-access-token:§@example.com/a.git main',
  'DATABASE_URL=redis://:§@cache npm run reset',
  'psql -c "ALTER USER app WITH PASSWORD \'§\'"',
  'mysql -e "CREATE USER a IDENTIFIED BY \'§\'"',
  'PGPASSWORD=§ psql -c "DROP TABLE t"',
  'export STRIPE_KEY="§" && npm publish',
  'sudo env API_TOKEN=§ ./deploy',
  'aws configure set aws_secret_access_key §',
  'npm config set //registry.example.com/:_authToken §',
  'gh secret set DEPLOY --body "§"',
  'kubectl create secret generic a --from-literal=db=§',
  'echo "API_KEY=§" > .env',
  'terraform destroy -var db_password=§',
  'npm run deploy -- --token §',
  'htpasswd -b users me §',
  'mongosh mongodb://app:§@db/shop --eval "db.dropDatabase()"',
  'openssl rsa -passin pass:§ -in a.pem',
];

export const POWERSHELL = [
  '$env:API_TOKEN = "§"; npm publish',
  "$password='§'; Remove-Item -Recurse build",
  "Connect-Thing -Password '§' -Force",
  "$s = ConvertTo-SecureString '§' -AsPlainText -Force",
  'Invoke-RestMethod -Method Delete -Headers @{ Authorization = "Bearer §" } https://example.com',
  'setx API_KEY §',
];

export const PROSE = [
  '**Password:** `§`',
  '| user | app |\n| **password** | § |',
  '- **API_KEY**: § (new)',
  '- `DB_PASSWORD`: `§`',
  '\x1b[32mTOKEN\x1b[0m=§',
  'DB_PASSWORD=§\nDB_HOST=localhost',
  '+  "apiKey": "§",\n-  "port": 1',
  'db:\r\n  password: §\r\n  port: 5432',
  'token: |\n  §\nnext: 1',
  '- name: DB_PASSWORD\n  value: §',
  'aws_secret_access_key = §',
  "const clientSecret = '§';",
  "os.environ['API_KEY'] = '§'",
  '<password>§</password>',
  'Server=db;User Id=sa;Password=§;Encrypt=true',
  'error: could not reach amqp://guest:§@broker/vhost.',
  '> Authorization: Bearer §\n> Accept: */*',
  '{"log":"login\\nTOKEN=§\\ndone"}',
  'machine example.com login me password §',
  'I used the password: § and it worked.',
  'The admin password is §.',
  'ENV NPM_TOKEN §',
];
