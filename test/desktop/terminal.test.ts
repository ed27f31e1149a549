import assert from 'node:assert/strict';
import { pathsOf } from '../../core/paths';
import { machineOf } from '../rig/hub-client';
import { startNtfy } from '../rig/ntfy';
import { startPhone } from '../rig/phone';
import { needs, programPath } from '../rig/programs';
import { createSandbox, type Sandbox, TASKBELL } from '../rig/sandbox';
import { openTerminal } from '../rig/tmux';
import { until } from '../rig/until';

/** A tmux session that a terminal is attached to. That terminal is a second tmux, which records what it is sent. */
async function attachedTmux(sandbox: Sandbox) {
  const inner = await openTerminal(sandbox, ['sh']);
  await inner.tmux('set', '-g', 'default-command', 'sh');
  const attach = [programPath('tmux'), '-S', inner.socket, 'attach'];
  const outer = await openTerminal(sandbox, ['-u', 'TMUX', 'TERM=rxvt', ...attach]);
  const raw = sandbox.write('raw', '');
  await outer.tmux('pipe-pane', `cat >> ${raw}`);
  await until('a client', () => inner.tmux('list-clients'));
  return { inner, outer, sent: () => sandbox.read(raw) };
}

const logs = (sandbox: Sandbox, text: string) =>
  until(`"${text}" in the hub's log`, () => sandbox.read(pathsOf(machineOf(sandbox)).hubLog).includes(text), {
    seen: () => sandbox.read(pathsOf(machineOf(sandbox)).hubLog),
  });

describe('in real tmux', () => {
  needs('tmux', 'ntfy');

  it("rings through tmux with the terminal's own sequence, and never into the caller's output", async () => {
    const sandbox = await createSandbox();
    const { inner, sent } = await attachedTmux(sandbox);
    await inner.submit(`node ${TASKBELL} notify "$(printf 'a;b\\033]0;c')" >out 2>&1 </dev/null; echo code $?`);
    await inner.waitFor('code 0');
    const sequence = '\x1b]777;notify;shop (main): Script;a,b⟨U+001B⟩]0,c\x07';
    await until(
      'the sequence and a bell',
      () => sent().includes(sequence) && sent().replace(sequence, '').includes('\x07'),
      { seen: sent },
    );
    assert.equal(sandbox.read(`${sandbox.project}/out`), '');
  });

  it("rings a plain terminal, as over SSH, in each terminal's own way", async () => {
    const sandbox = await createSandbox();
    const terminal = await openTerminal(sandbox, ['-u', 'TMUX', 'sh']);
    await terminal.tmux('pipe-pane', `cat >> ${sandbox.write('raw', '')}`);
    for (const [variable, sequence] of [
      ['LC_TERMINAL=iTerm2', '\x07\x1b]9;TaskBell: shop (main): Script: 4\x07'],
      ['TERM=xterm-kitty', '\x07\x1b]99;;TaskBell: shop (main): Script: 4\x1b\\'],
    ] as const) {
      await terminal.submit(`${variable} node ${TASKBELL} notify 4`);
      await until('the sequence', () => sandbox.read('raw').includes(sequence), { seen: () => sandbox.read('raw') });
    }
  });

  it('is silent while the user looks at the pane, and rings when they switch away from an open request', async () => {
    const ntfy = await startNtfy();
    const sandbox = await createSandbox({ config: { ...ntfy.config, PHONE_DELAY: 600 } });
    const { inner, outer, sent } = await attachedTmux(sandbox);
    await outer.submit(`node ${TASKBELL} ask 'Ship it?' --options Yes,No </dev/null`);
    await logs(sandbox, 'the user is looking at the agent');
    assert.doesNotMatch(sent(), /777;notify/);
    await inner.tmux('new-window');
    await until('a bell', () => sent().includes('777;notify;shop (main): Script has a question;Ship it?'), {
      seen: sent,
    });
    assert.deepEqual(await ntfy.events(), []);
  });

  it('drops a ping on input at its pane, and sends the next when the user detaches', async () => {
    const ntfy = await startNtfy();
    const phone = await startPhone(ntfy, 'android');
    const sandbox = await createSandbox({ config: { ...ntfy.config, PHONE_DELAY: 600 } });
    const { inner, outer } = await attachedTmux(sandbox);
    await outer.submit(`node ${TASKBELL} run -- echo first`);
    await until('the ping to be seen', async () => {
      await outer.press('Enter');
      return sandbox.read(pathsOf(machineOf(sandbox)).hubLog).includes('the user has seen it');
    });
    await inner.submit(`node ${TASKBELL} run -- echo second; echo code $?`);
    await inner.waitFor('code 0');
    assert.deepEqual(await ntfy.events(), []);
    await inner.tmux('detach-client', '-s', '0');
    await phone.nextCard(/echo second/);
    assert.doesNotMatch(JSON.stringify(await ntfy.events()), /first/);
  });

  it('lets Ctrl+C reach a command under `taskbell run` once', async () => {
    const sandbox = await createSandbox();
    const counter = sandbox.write(
      'count.cjs',
      `let count = 0;
      process.on('SIGINT', () => console.log('interrupt', ++count)).on('SIGUSR2', () => process.exit(count));
      console.log('parent', process.ppid);
      setInterval(() => {}, 1000);`,
    );
    const terminal = await openTerminal(sandbox, ['sh']);
    await terminal.submit(`node ${TASKBELL} run -- node ${counter}; echo code $?`);
    const parent = Number(/parent (\d+)/.exec(await terminal.waitFor(/parent \d+/))![1]);
    await terminal.press('C-c');
    await terminal.waitFor('interrupt 1');
    // Signals are passed on in order, so a second interrupt would come before this one.
    process.kill(parent, 'SIGUSR2');
    assert.match(await terminal.waitFor(/code \d/), /code 1\b/);
  });
});
