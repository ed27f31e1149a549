import assert from 'node:assert/strict';
import { parseRules } from '../../../core/risk/user-rules';
import { judge } from './scene';

describe('the rules file', () => {
  it('reads a file as editors save it', () => {
    const text =
      '\uFEFF# mine\r\n\r\n  ALLOW\tnpm publish  # releases\r\nAsk: "make all"\r\ndeny git commit -m \'a # b\'';
    assert.deepEqual(parseRules(text), {
      rules: [
        { action: 'allow', words: ['npm', 'publish'], line: 3 },
        { action: 'ask', words: ['make', 'all'], line: 4 },
        { action: 'deny', words: ['git', 'commit', '-m', 'a # b'], line: 5 },
      ],
      problems: [],
    });
  });

  it('names each faulty line and its cure, and keeps the others', () => {
    const { rules, problems } = parseRules('permit ls\ndeny\nask make\nallow a && b');
    assert.deepEqual(rules, [{ action: 'ask', words: ['make'], line: 3 }]);
    assert.deepEqual(problems, [
      'line 1: a rule starts with allow, ask or deny; write it like "ask make release"',
      'line 2: "deny" needs a pattern; write it like "deny npm publish"',
      'line 4: a rule matches one command; give each command of the list its own line',
    ]);
  });

  it('says so when the file is UTF-16', () => {
    assert.match(
      parseRules(Buffer.from('deny ls', 'utf16le').toString()).problems.join(),
      /^line 1: .*save the file as UTF-8$/,
    );
  });
});

describe("the user's rules", () => {
  const CASES: [rules: string, command: string, action: string][] = [
    ['allow npm publish', 'npm publish', 'pass'],
    ['allow npm publish', 'cd lib && timeout 60 npm publish --access public', 'pass'],
    ['allow npm publish', 'npm publish && rm -rf ~', 'ask'],
    ['allow npm publish *', 'npm publish $(rm -rf src)', 'ask'],
    ['allow npm publish', 'sudo npm publish', 'ask'],
    ['allow git push', 'git push --force', 'ask'],
    ['allow git push *', 'git push --force', 'pass'],
    ['allow rm -rf data', 'rm -rf data', 'pass'],
    ['allow rm -rf data', 'rm -rf data ~', 'ask'],
    ['allow rm -rf data/*', 'rm -rf data/old', 'pass'],
    ['allow rm -rf data/*', 'rm -rf data/../src', 'ask'],
    ['allow rm -rf data/*', 'rm -rf data/old src', 'ask'],
    ['allow rm -rf ~/scratch', 'rm -rf ~/scratch', 'pass'],
    ['allow cat .env', 'cat .env', 'pass'],
    ['allow cat .env', 'cat .env ~/.ssh/id_rsa', 'ask'],
    ['allow cat', 'cat .env', 'ask'],
    ['allow sudo systemctl restart app', 'sudo systemctl restart app', 'pass'],
    ['allow sudo', 'sudo rm -rf /srv', 'ask'],
    ['allow bash *', 'bash -c "rm -rf src"', 'ask'],
    ['allow ./scripts/deploy.sh', 'bash scripts/deploy.sh', 'pass'],
    ['allow ./scripts/deploy.sh', '/elsewhere/deploy.sh', 'ask'],
    ['allow *', 'rm -rf src', 'pass'],
    ['allow *', 'echo x >> ~/.config/taskbell/rules', 'ask'],
    ['allow taskbell *', 'taskbell uninstall --yes', 'ask'],
    ['ask git push', 'git -C lib push origin main', 'ask'],
    ['ask git push', 'git stash push', 'pass'],
    ['ask git push', 'echo git push', 'pass'],
    ['ask *prod*', 'kubectl get pods -n production', 'ask'],
    ['ask kubectl * prod', 'kubectl get pods -n prod', 'ask'],
    ['allow make *\nask make all', 'make all', 'ask'],
    ['deny git push --force', 'ssh ci "/usr/bin/git push origin --force"', 'deny'],
    ['deny git push --force', 'git push origin', 'pass'],
    ['allow *\nask terraform\ndeny terraform destroy', 'rm -rf src; terraform destroy', 'deny'],
  ];
  for (const [rules, command, action] of CASES) {
    it(`${JSON.stringify(rules)} gives ${action} for ${command}`, () => {
      assert.equal(judge(command, { rules: parseRules(rules).rules }).action, action);
    });
  }

  it('match PowerShell commands under the name that was typed, or its cmdlet', () => {
    for (const rule of ['allow Remove-Item -Recurse data', 'allow rm -Recurse data']) {
      assert.equal(
        judge('rm -Recurse data', { shell: 'powershell', rules: parseRules(rule).rules }).action,
        'pass',
        rule,
      );
    }
  });

  it('are named by their line', () => {
    assert.deepEqual(judge('make', { rules: parseRules('\ndeny make').rules }), {
      action: 'deny',
      kind: 'user-rule',
      reason: 'matches your deny rule on line 2',
    });
  });
});
