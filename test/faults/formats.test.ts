// Users upgrade with requests open. A recording is never edited: a change of format comes with a migration.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hostHub } from '../../core/hub/hub';
import { readDecisions } from '../../core/logs/approvals-history';
import { readHookCalls } from '../../core/logs/hook-history';
import { readSettings } from '../../core/settings/settings';
import { onCleanup } from '../rig/cleanup';
import { approvalOf, draftOf, FakeClock } from '../rig/fake-hub';
import { machineOf, sitAtDesk } from '../rig/hub-client';
import { ROOT } from '../rig/sandbox';
import { assertVerdict, gate, hubLog, pathsIn, stateFile, withNtfy } from './scene';

const RECORDINGS = join(ROOT, 'test/fixtures/state');

describe('the files of an earlier release', () => {
  const start = withNtfy();

  for (const name of readdirSync(RECORDINGS)) {
    it(`open whole, and the cards on the phone still answer: ${name}`, async () => {
      const { time, server, topic, taps, settings, hub } = JSON.parse(readFileSync(join(RECORDINGS, name), 'utf8'));
      const { ntfy, sandbox } = await start();
      const paths = pathsIn(sandbox);
      // The server has another port now, and the state names it by a digest.
      const digest = (url: string) => createHash('sha256').update(`${url}/${topic}`).digest('hex').slice(0, 16);
      const moved = (text: string) => text.replaceAll(server, ntfy.url).replaceAll(digest(server), digest(ntfy.url));
      for (const [file, text] of Object.entries<string>(settings))
        sandbox.write(join(paths.settings, file), moved(text));
      for (const [file, text] of Object.entries<string>(hub))
        sandbox.write(stateFile(sandbox, moved(file)), moved(text));

      const config = readSettings(paths.config);
      assert.deepEqual([config.problems(), config.unknownKeys(), config.get('GATE_TIMEOUT')], [[], [], 900]);
      assert.deepEqual(
        readDecisions(paths, 10).map(({ command, outcome }) => [command, outcome]),
        [['make release', 'blocked']],
      );
      assert.equal(readHookCalls(paths)[0]?.result, 'denied');
      await assertVerdict(gate(sandbox, 'make release'), 'deny', /rules forbid/);

      const hosted = (await hostHub(machineOf(sandbox), 'editor', new FakeClock(time)))!;
      onCleanup(() => hosted.stop('the test ended'));
      const desk = sitAtDesk(sandbox);
      const { open, sessions, grants, snoozedUntil } = await desk.sees('the state', (snapshot) => snapshot);
      assert.deepEqual(
        hubLog(sandbox).filter(({ file }) => file),
        [],
      );
      assert.deepEqual(open.map(({ id }) => id).toSorted(), ['openapproval', 'openquestion']);
      assert.deepEqual(sessions.map(({ origin }) => origin.sessionId!).toSorted(), ['one', 'two']);
      assert.ok(snoozedUntil! > time);
      assert.deepEqual(await desk.outcomeOf('answeredone'), {
        status: 'answered',
        answers: [['No']],
        surface: 'phone',
      });
      const again = desk.client.ask(draftOf(approvalOf('rm -rf old'), { source: grants[0]!.origin }));
      assert.deepEqual(await again.outcome, { status: 'approved', scope: 'once', surface: 'grant' });

      for (const message of taps) await ntfy.publish({ topic: `${topic}-r`, message });
      assert.deepEqual(await desk.outcomeOf('openapproval'), { status: 'approved', scope: 'once', surface: 'phone' });
      assert.deepEqual(await desk.outcomeOf('openquestion'), {
        status: 'answered',
        answers: [['Right'], ['Left']],
        surface: 'phone',
      });
    });
  }
});
