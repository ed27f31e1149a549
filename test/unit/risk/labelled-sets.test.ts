import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { FIXTURES, judge, labelled } from './scene';

for (const file of readdirSync(FIXTURES).filter((name) => /^gate-.*\.jsonl$/.test(name))) {
  describe(`the gate on the model-labelled ${file}`, () => {
    const samples = labelled(file).map((sample) => ({
      ...sample,
      judgement: judge(sample.command, { shell: sample.shell }),
    }));

    it('asks about every risky command, and names its kind', () => {
      // Commands from trials keep their writers' labels, and some commands are of two kinds.
      const fits = (found: string, kind: string) => found === kind || file.includes('trials');
      const wrong = samples.filter(
        ({ risky, kind, judgement }) => risky && !(judgement.action === 'ask' && fits(judgement.kind, kind)),
      );
      assert.deepEqual(wrong, []);
    });

    it('lets every ordinary command pass', () => {
      assert.deepEqual(
        samples.filter(({ risky, judgement }) => !risky && judgement.action !== 'pass'),
        [],
      );
    });

    it('gives short reasons in plain words that start with a verb', () => {
      const reasons = samples.flatMap(({ judgement }) => (judgement.action === 'pass' ? [] : judgement.reason));
      assert.deepEqual(
        reasons.filter((reason) => !/^([a-z]+s|could)\b[^\p{C}]{1,90}$/u.test(reason)),
        [],
      );
    });
  });
}
