// `npx tsx test/faults/record-state.ts` saves what this version keeps on disk, for formats.test.ts. Once a release.
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { hostHub } from '../../core/hub/hub';
import { shortHost } from '../../core/paths';
import { questionBody } from '../../core/requests/questions';
import type { RequestBody } from '../../core/requests/request';
import { VERSION } from '../../core/version';
import { closeScope } from '../rig/cleanup';
import { approvalOf, draftOf, FakeClock, yesOrNo } from '../rig/fake-hub';
import { startHook } from '../rig/hook-calls';
import { hubClient, machineOf, sitAtDesk } from '../rig/hub-client';
import { startNtfy } from '../rig/ntfy';
import { type Card, startPhone } from '../rig/phone';
import { createSandbox, ROOT } from '../rig/sandbox';
import { pathsIn } from './scene';

const [cwd, topic] = ['/home/dev/shop', 'recorded-topic'];

async function record() {
  const ntfy = await startNtfy();
  ntfy.topic = topic;
  const phone = await startPhone(ntfy);
  const sandbox = await createSandbox({ config: { ...ntfy.config, APPROVALS: 1, GATE_TIMEOUT: 900 } });
  const paths = pathsIn(sandbox);
  sandbox.write(paths.rules, '# Never from an agent.\ndeny make release\n');
  const payload = { hook_event_name: 'PreToolUse', cwd, tool_name: 'Bash', tool_input: { command: 'make release' } };
  await startHook(sandbox, 'claude-code gate', payload).done;

  const clock = new FakeClock(Date.now());
  const hub = (await hostHub(machineOf(sandbox), 'editor', clock))!;
  const [agent, desk] = [hubClient(sandbox), sitAtDesk(sandbox)];
  const source = { agent: 'claude-code', agentName: 'Claude Code', cwd, sessionId: 'one' };
  const ask = (id: string, body: RequestBody) => {
    const { outcome } = agent.ask(draftOf(body, { id, source }));
    return outcome.catch(() => undefined);
  };
  const prompted = { type: 'prompted' as const, prompt: 'Fix the cart', byPerson: false };
  await agent.call('report', { source, event: prompted, overrides: {} });
  await Promise.all([ask('grantedone', approvalOf('rm -rf old')), phone.tap('This session')]);
  await Promise.all([ask('answeredone', yesOrNo()), phone.tap('No')]);
  void ask('openapproval', approvalOf());
  const approval = await phone.nextCard('rm -rf src');
  const twoQuestions = ['First?', 'Second?'].map((question) => ({ question, options: ['Left', 'Right'] }));
  void ask('openquestion', questionBody(twoQuestions, 'Some context.'));
  await phone.tap('Right');
  const second = await phone.nextCard('Second?');
  const finished = { type: 'finished' as const, message: 'Tests are running.', background: ['npm test'] };
  await agent.call('report', { source: { ...source, sessionId: 'two' }, event: finished, overrides: {} });
  await agent.call('snooze', { until: clock.now() + 600_000 });
  const tapOn = (card: Card, label: string) => card.event.actions!.find((action) => action.label === label)!.body;
  await desk.sees('both pushes', ({ phone: { pushes } }) => pushes.openquestion?.state === 'sent');
  for (const client of [agent, desk.client]) client.dispose();
  hub.stop('it was recorded');

  const filesIn = (folder: string) =>
    Object.fromEntries(
      readdirSync(folder, { recursive: true })
        .map((name) => join(folder, String(name)))
        .filter((file) => statSync(file).isFile() && !/claims|hub\.log/.test(file))
        .map((file) => [relative(folder, file), sandbox.read(file).replaceAll(hostField, '"host":"desk"')]),
    );
  const hostField = `"host":"${shortHost(machineOf(sandbox).host)}"`;
  const taps = [tapOn(approval, 'Approve'), tapOn(second, 'Left')];
  const state = { time: clock.now(), server: ntfy.url, topic, taps };
  const folder = join(ROOT, 'test/fixtures/state');
  mkdirSync(folder, { recursive: true });
  const whole = { ...state, settings: filesIn(paths.settings), hub: filesIn(paths.hub) };
  writeFileSync(join(folder, `${VERSION}.json`), `${JSON.stringify(whole, null, 2)}\n`);
}

void record().finally(closeScope);
