// A minute with the real programs: the tour plays the agent, and this terminal is the inbox.
import { describePage } from '../../cli/ask';
import { Keyboard } from '../../cli/keyboard';
import { answerAtTerminal } from '../../cli/terminal-form';
import type { WindowNotice } from '../../core/hub/protocol';
import type { Snapshot } from '../../core/hub/snapshot';
import { Listeners } from '../../core/listeners';
import { describeOutcome } from '../../core/requests/wording';
import { Stage } from './stage';

const PATIENCE_MS = 120_000;

const NEXT_STEPS = `
That was TaskBell with no phone and no editor. To use it for real:

  In VS Code, Cursor or Windsurf
    npm run package
    code --install-extension taskbell.vsix     (or cursor, or windsurf)
    then run "TaskBell: Set Up" from the command palette

  In a terminal
    npm start -- setup                         pairs your phone and registers your agents`;

const stage = new Stage();
const keyboard = new Keyboard(process.stdout);
const giveUp = AbortSignal.timeout(PATIENCE_MS);
const heard = new Listeners();
const notices: WindowNotice[] = [];
let snapshot: Snapshot | undefined;

async function tour(): Promise<void> {
  keyboard.say('TaskBell tour. It runs in a temporary home, with no network, and changes nothing of yours.');
  await stage.hook('event', { hook_event_name: 'UserPromptSubmit', prompt: 'Add order history' });
  await sitDown();

  keyboard.say('\n── 1 of 3. The agent is blocked, and calls `ask` on the MCP server.');
  const reply = stage.ask({
    questions: [
      { question: 'Which database should the orders go in?', options: ['Postgres', 'SQLite'], allowFreeText: true },
    ],
  });
  await answerNext({ status: 'dismissed' }, reply);
  keyboard.say(`\nThe agent reads:\n${indent(await reply)}`);

  keyboard.say('\n── 2 of 3. The agent wants to run two commands, and its hook checks each. Neither is run.');
  const gate = (command: string) =>
    stage.hook('gate', { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } });
  keyboard.say(`\n  │ npm test\n\nThe hook tells the agent:\n${indent(describeVerdict(await gate('npm test')))}`);
  const verdict = gate('rm -rf src');
  await answerNext({ status: 'denied' }, verdict);
  keyboard.say(`\nThe hook tells the agent:\n${indent(describeVerdict(await verdict))}`);

  keyboard.say('\n── 3 of 3. The agent finishes, and its hook sends a ping.');
  await stage.hook('event', {
    hook_event_name: 'Stop',
    last_assistant_message: 'Order history is in, and all 42 tests pass.',
  });
  const ping = await waitFor(() => notices.find((notice) => notice.type === 'toast-ping'));
  keyboard.say(`\n${indent(`🔔 ${ping.title}\n${ping.body}`)}`);
  keyboard.say(NEXT_STEPS);
}

/** To the hub this terminal is an editor window, so that pings come here and not to the desktop. */
async function sitDown(): Promise<void> {
  stage.hub.watch({
    onSnapshot(latest) {
      snapshot = latest;
      heard.emit();
    },
    onNotice(notice) {
      notices.push(notice);
      heard.emit();
    },
  });
  await stage.hub.call('window', { focused: true, active: true, remote: true, folders: [], terminalPids: [] });
}

/** With no answer from the person, the tour goes on with the safe one. */
async function answerNext(fallback: { status: 'dismissed' | 'denied' }, asker: Promise<string>): Promise<void> {
  const request = await Promise.race([waitFor(() => snapshot?.open[0]), asker]);
  if (typeof request === 'string') throw new Error(`No request was opened. The agent was told: ${request}`);
  const closed = new AbortController();
  const outcome = waitFor(() => snapshot?.recent.find((entry) => entry.request.id === request.id)?.outcome).finally(
    () => closed.abort(),
  );
  keyboard.say(`\n${await describePage(stage.hub, request.id)}`);
  const answer = await answerAtTerminal(keyboard, request, AbortSignal.any([giveUp, closed.signal]));
  if (!answer && !closed.signal.aborted) keyboard.say('No answer came, so the tour takes that as a no.');
  await stage.hub.call('answer', { id: request.id, answer: answer ?? fallback, surface: 'terminal' });
  keyboard.say(`${describeOutcome(await outcome)}.`);
}

function waitFor<T>(find: () => T | undefined): Promise<T> {
  return new Promise((resolve) => {
    const look = () => {
      const found = find();
      if (found === undefined) return;
      stop();
      resolve(found);
    };
    const stop = heard.add(look);
    look();
  });
}

function describeVerdict(output: string): string {
  const verdict = output.trim() ? JSON.parse(output).hookSpecificOutput : undefined;
  if (!verdict) return 'Nothing. The command is ordinary, so you are not asked.';
  return `${verdict.permissionDecision}: ${verdict.permissionDecisionReason}`;
}

function indent(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}

async function finish(code: number): Promise<never> {
  keyboard.dispose();
  await stage.dispose();
  process.exit(code);
}

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void finish(130));
tour().then(
  () => finish(0),
  (error: unknown) => {
    console.error(error);
    return finish(1);
  },
);
