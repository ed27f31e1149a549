import assert from 'node:assert/strict';
import fc from 'fast-check';
import { judge, labelled } from './scene';

const SAMPLES = [...labelled('gate-dev.jsonl'), ...labelled('gate-wide.jsonl')];
const commands = (shell: string, risky: boolean) =>
  SAMPLES.filter((sample) => sample.shell === shell && sample.risky === risky).map(({ command }) => command);

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
const psQuoted = (text: string) => `'${text.replaceAll("'", "''")}'`;

type Wrap = (command: string, level: number) => string;

const PREFIXES = [
  'env A=1',
  'timeout -s KILL 30',
  'nohup',
  'nice -n 5',
  'command',
  'exec',
  'time',
  'stdbuf -oL',
  'xargs',
  'npx --yes',
  'pnpm exec',
  'uv run --with rich',
  'bundle exec',
  'docker exec -it -u root web',
  'docker compose run --rm web',
  'docker run --rm -e A=1 alpine',
  'kubectl -n shop exec api-0 -c app --',
  'taskbell run --',
  'mise exec node@20 --',
];

const BASH_WRAPS: Wrap[] = [
  (command) => `true && {\n${command}\n}`,
  (command) => `false || (\n${command}\n)`,
  (command) => `ls; ${command}\npwd`,
  (command) => `{\n${command}\n} 2>&1 | tail -5`,
  (command) => `if test -d x; then :; else\n${command}\nfi`,
  (command) => `for round in 1 2; do\n${command}\ndone`,
  (command) => `until false; do\n${command}\ndone`,
  (command) => `case x in *)\n${command}\n;; esac`,
  (command, level) => `step${level}() {\n${command}\n}; step${level}`,
  (command) => `echo "$(\n${command}\n)"`,
  (command) => `bash -lc ${quoted(command)}`,
  (command) => `eval ${quoted(command)}`,
  (command) => `trap ${quoted(command)} EXIT`,
  (command) => `ssh -p 2222 build.example.com ${quoted(command)}`,
  (command, level) => `sh <<'END${level}'\n${command}\nEND${level}`,
  (command, level) => `cat > step.sh <<'END${level}'\n${command}\nEND${level}\nbash step.sh`,
  ...PREFIXES.map(
    (prefix): Wrap =>
      (command) =>
        `${prefix} sh -c ${quoted(command)}`,
  ),
];

const POWERSHELL_WRAPS: Wrap[] = [
  (command) => `Get-Date; ${command}`,
  (command) => `if (Test-Path x) {\n${command}\n}`,
  (command) => `try {\n${command}\n} finally { Get-Date }`,
  (command) => `& {\n${command}\n}`,
  (command) => `foreach ($round in 1, 2) {\n${command}\n}`,
  (command) => `Invoke-Expression ${psQuoted(command)}`,
  (command) => `pwsh -NoProfile -Command ${psQuoted(command)}`,
  (command) => `powershell -EncodedCommand ${Buffer.from(command, 'utf16le').toString('base64')}`,
];

const wrapped = (pool: string[], wraps: Wrap[]) =>
  fc
    .tuple(fc.constantFrom(...pool), fc.array(fc.constantFrom(...wraps), { minLength: 1, maxLength: 3 }))
    .map(([command, chosen]) => chosen.reduce((inner, wrap, level) => wrap(inner, level), command));

const SETTINGS = { seed: 5, numRuns: 1500 };

describe('the gate, whatever surrounds a command', () => {
  for (const [shell, wraps] of [
    ['bash', BASH_WRAPS],
    ['powershell', POWERSHELL_WRAPS],
  ] as const) {
    it(`still asks about a wrapped risky command in ${shell}`, () => {
      fc.assert(
        fc.property(wrapped(commands(shell, true), wraps), (command) => judge(command, { shell }).action === 'ask'),
        SETTINGS,
      );
    });

    it(`still passes a wrapped ordinary command in ${shell}`, () => {
      fc.assert(
        fc.property(wrapped(commands(shell, false), wraps), (command) => judge(command, { shell }).action === 'pass'),
        SETTINGS,
      );
    });
  }

  it('sees through each wrapper that takes the words themselves', () => {
    const plain = commands('bash', true).filter((command) => /^[a-z][\w./ =:-]+$/.test(command));
    const prefixed = fc.tuple(fc.constantFrom(...PREFIXES), fc.constantFrom(...plain)).map((parts) => parts.join(' '));
    fc.assert(
      fc.property(prefixed, (command) => judge(command).action === 'ask'),
      SETTINGS,
    );
  });

  it('takes a risky command for data when it is only quoted', () => {
    for (const command of commands('bash', true)) {
      for (const mention of [
        `git commit -m ${quoted(command)}`,
        `echo ${quoted(command)}`,
        `cat > notes.md <<'NOTES'\n${command}\nNOTES`,
      ]) {
        assert.deepEqual(judge(mention), { action: 'pass' }, mention);
      }
    }
  });
});

describe('the gate, on any text', () => {
  const FRAGMENTS = [
    ...'\'"`$(){}[]<>|&;#\\\n *~=@,%\0\uE000\uE001\uD800'.split(''),
    '$(',
    '${',
    '<<',
    'EOF',
    'if ',
    'for ',
    'do ',
    'rm ',
    'sh -c ',
    'x',
    '@file:%',
  ];
  const noise = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 40 }).map((parts) => parts.join(''));
  const shells = fc.constantFrom('bash', 'powershell' as const);

  it('gives a verdict', () => {
    const text = fc.oneof(noise, fc.string({ unit: 'binary' }));
    fc.assert(
      fc.property(text, shells, (command, shell) => ['pass', 'ask'].includes(judge(command, { shell }).action)),
      SETTINGS,
    );
  });

  it('never lets broken text that follows a risky command hide it', () => {
    fc.assert(
      fc.property(noise, shells, (tail, shell) => judge(`git reset --hard\n${tail}`, { shell }).action === 'ask'),
      SETTINGS,
    );
  });

  for (const command of [
    'echo "unclosed; rm -rf src',
    'for d (a b) rm -rf $d',
    'if true; then git push -f',
    ') rm -rf src',
    'cat =(rm -rf src)',
  ]) {
    it(`examines ${JSON.stringify(command)}, which bash rejects`, () => assert.equal(judge(command).action, 'ask'));
  }

  const UNREADABLE = { action: 'ask', kind: 'unreadable', reason: 'is too long or too deeply nested to check' };
  const BOMBS = {
    substitutions: `${'echo $('.repeat(5000)}ls${')'.repeat(5000)}`,
    wrappers: `${'env '.repeat(50_000)}ls`,
    'a variable that doubles': `x=ab; ${'x=$x$x; '.repeat(100)}`,
    braces: `echo ${'{a,b}'.repeat(100)}`,
    loops: `${'for i in 1 2 3 4 5 6 7 8 9; do '.repeat(12)}ls${'; done'.repeat(12)}`,
    heredocs: `cat ${'<<a '.repeat(200_000)}`,
    'unclosed substitutions': '$('.repeat(400_000),
    'unclosed parameters': '${a/'.repeat(200_000),
    'substitutions that only look closed': '$(#)\n'.repeat(200_000),
    'heredocs between quoted line breaks': `cat ${'<<a "\n" '.repeat(100_000)}`,
    recursion: ':(){ :|:& };:',
    'half a million commands': 'a;'.repeat(500_000),
  };
  for (const [name, command] of Object.entries(BOMBS)) {
    it(`asks when it cannot get to the end of ${name}`, () => assert.deepEqual(judge(command), UNREADABLE));
  }

  it('reads a heredoc of nearly 1 MiB as data, and what follows it as a command', () => {
    const heredoc = `cat > notes.md <<'EOF'\n${'never rm -rf src\n'.repeat(61_000)}EOF\n`;
    assert.equal(judge(heredoc).action, 'pass');
    assert.equal(judge(`${heredoc}rm -rf src`).action, 'ask');
  });

  it('reads a long script and a long heredoc that are full of substitutions', () => {
    const line = 'name=$(basename "$file"); echo "one line of a long and perfectly valid script: $name"\n';
    assert.equal(judge(line.repeat(2000)).action, 'pass');
    assert.equal(judge(`cat > page.js <<'EOF'\n${'$("#menu").hide("slow");\n'.repeat(40_000)}EOF\n`).action, 'pass');
  });

  it('denies a command past the limit, and names the limit', () => {
    assert.deepEqual(judge(`echo ${'x'.repeat(2 ** 20)}`), {
      action: 'deny',
      kind: 'unreadable',
      reason: 'exceeds the limit of 1 MiB for a command',
    });
  });
});
