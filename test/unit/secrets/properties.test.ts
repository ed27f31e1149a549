import assert from 'node:assert/strict';
import fc from 'fast-check';
import { maskCommand, maskText } from '../../../core/secrets/mask';
import { BASH, keyMark, POWERSHELL, PROSE, TOKENS } from './samples';

const MASK = '‹masked›';
const RUNS = { seed: 4, numRuns: 1500 };
const SHELLS = ['bash', 'powershell'] as const;
const secrets = fc.oneof(fc.stringMatching(/^Z7[A-Za-z0-9_+!^-]{8,40}9$/), fc.constantFrom(...Object.values(TOKENS)));
const quoted = (script) => `'${script.replaceAll("'", "'\\''")}'`;
const surroundings = fc.constantFrom(
  (command) => command,
  (command) => `cd app && ${command}; echo done`,
  (command) => `if true; then\n  ${command}\nfi`,
  (command) => `out=$(${command})`,
  (command) => `bash -c ${quoted(command)}`,
  (command) => `ssh host <<'EOF'\n${command}\nEOF`,
  (command) => `# ${command.replaceAll('\n', ' ')}`,
  (command) => `${command}; (`,
);

describe('masking, for any input', () => {
  it('lets no secret through', () => {
    const oneLiners = BASH.filter((command) => !command.includes('\n'));
    fc.assert(
      fc.property(
        secrets,
        fc.constantFrom(...oneLiners),
        surroundings,
        fc.constantFrom(...POWERSHELL),
        fc.constantFrom(...PROSE),
        (secret, bash, around, powershell, prose) => {
          const fill = (template) => template.replace('§', () => secret);
          for (const shown of [
            maskCommand(around(fill(bash)), 'bash').text,
            maskCommand(fill(powershell), 'powershell').text,
            maskText(fill(prose)),
          ]) {
            assert.ok(!shown.includes(secret.slice(0, 8)) && !shown.includes(secret.slice(-8)), shown);
          }
        },
      ),
      RUNS,
    );
  });

  it('hides no syntax, program or target beside an Approve button', () => {
    const leads = [
      'TOKEN=',
      'x --password ',
      'mysql -p',
      'curl -u a:',
      'x https://a:',
      '$env:TOKEN = ',
      'x -H "Authorization: Bearer ',
    ];
    const pieces = [
      ...leads,
      'abc123',
      'abc123',
      '@h',
      ' ',
      '"',
      "'",
      '\\',
      '`',
      '$A',
      '#',
      '\v',
      '\0',
      ';reboot ',
      '\nreboot ',
      '|reboot ',
      '&&reboot ',
      '$(reboot)',
      '>victim ',
      ';rm -rf victim ',
    ];
    const count = (text) => text.match(/reboot|victim|[;|&<>`\n]|\$\(/g)?.length ?? 0;
    let approvable = 0;
    fc.assert(
      fc.property(
        fc.constantFrom(...leads),
        fc.array(fc.constantFrom(...pieces), { maxLength: 6 }),
        fc.constantFrom(...SHELLS),
        (lead, rest, shell) => {
          const command = lead + rest.join('');
          const { text, deskOnly } = maskCommand(command, shell);
          // After a line continuation, `reboot` is more of the value.
          if (deskOnly || /[\\`]\n/.test(command)) return;
          if (text.includes(MASK)) approvable++;
          assert.equal(count(text), count(command), text);
        },
      ),
      { ...RUNS, numRuns: 8000 },
    );
    assert.ok(approvable > 300, `only ${approvable} masked commands were approvable`);
  });

  // A cost that grew with the square of the input would run for hours here.
  for (const unit of [
    'a',
    ' ',
    'token=',
    'token=$(',
    'token: a',
    'token=a(',
    '\ntoken: a',
    'TOKEN=a1 ',
    '--token ',
    'password "',
    '://a:',
    'eyJ',
    '_eyJaaaaaaaa',
    'xoxb-1',
    'sk-',
    'mysql -p',
    'curl -u',
    'echo ',
    'Cookie: a=',
    '| token | a',
    'Authorization:',
    '"$(',
    '\\',
    keyMark('BEGIN'),
    keyMark('END'),
    `${TOKENS.github} `,
  ]) {
    it(`gets through a mebibyte of ${JSON.stringify(unit.slice(0, 16))}`, () => {
      const text = `API_KEY=Z7hidden9 ${unit.repeat(2 ** 20 / unit.length)}`;
      const parsed = SHELLS.map((shell) => maskCommand(text.slice(0, 32_000), shell).text);
      for (const shown of [maskCommand(text, 'bash').text, ...parsed]) {
        assert.ok(shown.startsWith(`API_KEY=${MASK}`));
      }
    });
  }
});
