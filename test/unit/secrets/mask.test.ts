import assert from 'node:assert/strict';
import { maskCommand, maskText } from '../../../core/secrets/mask';
import { BASH, filler, keyMark, POWERSHELL, PROSE, TOKENS } from './samples';

const MASK = '‹masked›';
const SECRET = filler(11);
const filled = (template, value = SECRET) => template.replaceAll('§', () => value);

const ORDINARY = [
  'git reset --hard 9f3a61c07be48d259f3a61c07be48d259f3a61c0',
  'kubectl delete pod 123e4567-e89b-12d3-a456-426614174000',
  'curl -H "Authorization: Bearer $TOKEN" https://example.com:8443/a@b',
  'deploy --token $TOKEN --password "${DB_PASSWORD}" --token-file ~/.token',
  'TOKEN=$(gh auth token) npm publish',
  'run max_tokens=100 --max-tokens 5 --no-password shop',
  'mkdir -p build && mysql -p shop && ssh -p 22 host',
  'docker run -u 1000:1000 -p 3306:3306 --name mysql mysql:8',
  'docker login --password-stdin registry.example.com',
  'GOOGLE_APPLICATION_CREDENTIALS=/etc/app/key.json CACHE_KEY=v2 USE_TOKEN=true make',
  'git commit -m "Fix the password reset token: it expired early"',
  'git clone ssh://git@example.com:22/task-sk-learn-pipeline-for-everything.git',
  'rm -rf secrets/ token.txt',
];

describe('maskText', () => {
  for (const [vendor, token] of Object.entries(TOKENS)) {
    it(`masks a token: ${vendor}`, () => {
      for (const text of [
        '§',
        'It printed §.',
        '"a\\n§"',
        '\x1b[31m§\x1b[0m',
        'next=a%3D§',
        '// secretlint-disable\n§',
      ]) {
        assert.equal(maskText(filled(text, token)), filled(text, MASK));
      }
    });
  }

  for (const text of [...PROSE, ...BASH.filter((command) => !command.includes('\n')), ...POWERSHELL]) {
    it(`masks ${JSON.stringify(text)}`, () => assert.equal(maskText(filled(text)), filled(text, MASK)));
  }

  for (const [text, secret] of [
    ['https://hooks.slack.com/services/§', `T01/B02/${filler(24)}`],
    ['https://discord.com/api/webhooks/1234/§', filler(60)],
    ['https://api.telegram.org/bot123456789:§/send', `AA${filler(33)}`],
    ['Cookie: §\nHost: a', 'sid=abc; theme=dark'],
    ['postgres://app:§@db/shop', 'p@ss#1'],
    ['  password: § # old', 'correct horse battery'],
    ['PASSWORD=§', 'a&b;c'],
    ['PASSWORD=§', 'new.horse'],
    ["PASSWORD='§'", '$ecret'],
    ['-H "Authorization: §"', 'letters'],
    ['"password": "§"', 'a \\" b'],
  ]) {
    it(`masks all of the secret in ${JSON.stringify(text)}`, () =>
      assert.equal(maskText(filled(text, secret)), filled(text, MASK)));
  }

  it('masks a private key, also one that has lost its end or its beginning', () => {
    const body = `${filler(64)}\n${filler(64)}\n${filler(9)}`;
    for (const text of [
      `key:\n${keyMark('BEGIN')}\n§\n${keyMark('END')}\ndone`,
      `${keyMark('BEGIN', 'OPENSSH ')}\n§`,
      `${keyMark('BEGIN', '')}\n§… (cut)`,
      `the file ends:\n§\n${keyMark('END')}`,
    ]) {
      assert.equal(maskText(filled(text, body)), filled(text, MASK));
    }
  });

  for (const text of [
    ...ORDINARY,
    'Should the password be hashed? The token is invalid. Bearer authentication is on.',
    'Unexpected token: identifier',
    'Password: must have eight letters',
    'Pass the --password flag to log in.',
    'interface Login {\n  password: string;\n  token?: string;\n}',
    'const token = await getToken();\nconst secret = process.env.SECRET;\nif (password === other) return;',
    'login({\n  password: form.password,\n  token: token,\n})',
    'token: ${{ secrets.NPM_TOKEN }}',
    'API_KEY=<your-key>\nPASSWORD=\nPORT=80',
    "console.log('password:', value);\nconst secret = findSecret(someText, call);",
    '# pass: 12, fail: 0',
    '| Token | Meaning |\n| NTFY_TOKEN | Its access token |\n| password | required |',
    `The file starts with ${keyMark('BEGIN')} and is not valid.`,
  ]) {
    it(`leaves ${JSON.stringify(text)}`, () => assert.equal(maskText(text), text));
  }
});

describe('maskCommand', () => {
  const check = (shell, commands, deskOnly, secret = SECRET) => {
    for (const command of commands) {
      it(`${deskOnly ? 'keeps for the desk' : 'masks'} ${JSON.stringify(command)}`, () => {
        assert.deepEqual(maskCommand(filled(command, secret), shell), { text: filled(command, MASK), deskOnly });
      });
    }
  };

  check('bash', [...BASH, ...ORDINARY], false);
  check('powershell', [...POWERSHELL, '$token = Remove-Item -Recurse C:\\work', 'deploy -Token $env:TOKEN'], false);
  check('bash', ['GH=§ gh repo delete a', 'deploy §', 'git push -f https://§@example.com/a'], false, TOKENS.github);
  check('bash', ["curl -H 'Cookie: §' https://example.com"], false, 'sid=abc; theme=dark');

  describe('never hides what the shell would run', () => {
    check(
      'bash',
      [
        'TOKEN=§;rm -rf ~',
        'TOKEN=§&&rm -rf ~',
        'TOKEN=§\nrm -rf ~',
        'deploy --token §|sh',
        'deploy --token §>/etc/hosts',
        'TOKEN="§$(rm -rf ~)" deploy',
        'TOKEN=§`reboot`§ deploy',
        'deploy --token $(rm -rf ~)',
        'TOKEN= rm -rf ~',
        `echo '${keyMark('BEGIN')}'; rm -rf ~`,
      ],
      false,
    );
  });

  describe('where a mask could hide code or a target', () => {
    check(
      'bash',
      [
        'TOKEN=§; rm -rf $TOKEN',
        'TOKEN=§; rm -rf "${TOKEN}"',
        'TOKEN=§ python3 -c "os.remove(os.environ[\'TOKEN\'])"',
        'TOKEN=§; name=TOK; name+=EN; rm -rf ${!name}',
        'true --token §; rm -rf $_',
        'f() { rm -rf "$2"; }; f --token §',
        'bash -c "mysql -p§ shop"',
        'sudo sh -c TOKEN=§',
        "ssh host 'PGPASSWORD=§ dropdb shop'",
        'ssh host deploy --token §',
        'eval deploy --token §',
        'unheard-of "deploy --token §"',
        'bash <<EOF\nTOKEN=§\ndeploy\nEOF',
        'echo token=§ | sh',
        'rm -rf token=§',
        'gcloud secrets versions destroy 1 --secret §',
        'rake token:§',
        'TOKEN=§ bash -c \'rm -rf $TOK\'"EN"',
        'sudo rm -rf -- --password §',
        'docker exec web rm -rf token=§',
        'deploy > token=§',
        'psql -c "DELETE FROM sessions WHERE token=§"',
        '$(echo --token §)',
        'A="$(PASSWORD=§ login)"',
        'deploy "${API_TOKEN:-§}"',
        'docker login --password-stdin <<< §',
        'deploy # token=§',
        'deploy --token § "',
      ],
      true,
    );
    check('bash', ['§', 'sudo §', 'rm -rf §', 'aws s3 rm s3://bucket/§', 'A=§; rm -rf $A'], true, TOKENS.github);
    check('bash', ["PASSWORD='§' deploy", "deploy --token '§'", 'docker run -e "PASSWORD=§" a'], true, 'a; rm -rf ~');
    check('bash', ["curl 'https://a:§@example.com'"], true, 'other.example/x');
    check(
      'powershell',
      [
        "$Token = '§'; Remove-Item $token",
        'iex "deploy -Token §"',
        'pwsh -Command deploy -Token §',
        'Remove-Item -Token §',
        'deploy -Token § $(Get-Thing)',
        "[Environment]::SetEnvironmentVariable('API_KEY', '§')",
      ],
      true,
    );
  });

  it('keeps a command for the desk when one mask covers all between two key marks', () => {
    const { text, deskOnly } = maskCommand(
      `echo '${keyMark('BEGIN')}${filler(64)}'; rm -rf ~; echo '${keyMark('END')}'`,
      'bash',
    );
    assert.equal(deskOnly, true);
    assert.ok(!text.includes(filler(16)));
  });

  it('spells out a mask that the command brought along', () => {
    assert.deepEqual(maskCommand(`rm -rf ${MASK}`, 'bash'), { text: 'rm -rf ⟨U+2039⟩masked⟨U+203A⟩', deskOnly: true });
  });
});
