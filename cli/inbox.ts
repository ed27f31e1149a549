import type { Command } from 'commander';
import type { HubClient } from '../core/hub/client';
import { detachedClient } from '../core/hub/detached';
import type { Snapshot } from '../core/hub/snapshot';
import { Listeners } from '../core/listeners';
import { thisMachine } from '../core/machine';
import { outcomeOf } from '../core/requests/answers';
import type { Request } from '../core/requests/request';
import { describeOutcome, describeRefusal } from '../core/requests/wording';
import { listInbox, printableSnapshot } from './inbox-list';
import { isInteractive, Keyboard } from './keyboard';
import { answerAtTerminal } from './terminal-form';

/** Only so that the times in the list move on. */
const REDRAW_EVERY_MS = 30_000;

export function addInbox(program: Command): void {
  program
    .command('inbox')
    .description('list sessions and open requests; on a terminal, stay live and answer them')
    .option('--json', 'print JSON and exit')
    .action(inbox);
}

async function inbox({ json }: { json?: boolean }): Promise<void> {
  const hub = detachedClient(thisMachine());
  try {
    // A pipe can be an agent's, and an agent must not approve its own command.
    if (!json && isInteractive()) return await new LiveInbox(hub).run();
    const snapshot = await hub.snapshot();
    console.log(
      json ? JSON.stringify(printableSnapshot(snapshot), null, 2) : listInbox(snapshot, Date.now()).join('\n'),
    );
  } finally {
    hub.dispose();
  }
}

class LiveInbox {
  private readonly keyboard = new Keyboard(process.stdout);
  private readonly changed = new Listeners();
  /** A request keeps its number and no number is used twice, so a key never lands on a newcomer. */
  private readonly numbers = new Map<string, number>();
  private snapshot: Snapshot | undefined;
  private news = '';

  constructor(private readonly hub: HubClient) {}

  async run(): Promise<void> {
    this.hub.watch({
      onSnapshot: (snapshot) => this.take(snapshot),
      onTrouble: (problem) => this.tell(problem),
    });
    const ticker = setInterval(() => this.changed.emit(), REDRAW_EVERY_MS);
    try {
      for (let line = await this.choose(); line !== undefined && !/^q(uit)?$/i.test(line); line = await this.choose()) {
        const request = line
          ? this.answerable().find(({ id }) => String(this.numbers.get(id)) === line)
          : this.snapshot?.open[0];
        this.tell(request ? await this.answer(request) : line && 'No open request has that number.');
      }
    } finally {
      clearInterval(ticker);
      this.keyboard.dispose();
    }
  }

  private answerable(): Request[] {
    return [...(this.snapshot?.open ?? []), ...(this.snapshot?.followUps ?? [])];
  }

  private take(snapshot: Snapshot): void {
    this.snapshot = snapshot;
    for (const { id } of this.answerable()) this.numbers.set(id, this.numbers.get(id) ?? this.numbers.size + 1);
    this.changed.emit();
  }

  private tell(news: string): void {
    this.news = news;
    this.changed.emit();
  }

  private async choose(): Promise<string | undefined> {
    const draw = (): void => {
      const { columns, rows } = process.stdout;
      const list = this.snapshot
        ? listInbox(this.snapshot, Date.now(), { numbers: this.numbers, columns, rows: rows - 4 })
        : [];
      this.keyboard.sayAbove([...list, '', ...(this.news ? [this.news] : [])].join('\n'), true);
    };
    const stopDrawing = this.changed.add(draw);
    draw();
    const line = await this.keyboard.read('A number to answer, Enter for the oldest, or q to quit: ');
    stopDrawing();
    return line?.trim();
  }

  /** Returns what came of it. */
  private async answer(request: Request): Promise<string> {
    const { id } = request;
    const closed = new AbortController();
    const stopWatching = this.changed.add(() => this.answerable().some((open) => open.id === id) || closed.abort());
    this.keyboard.sayAbove('An empty line goes back to the list.', true);
    const answer = await answerAtTerminal(this.keyboard, request, closed.signal);
    stopWatching();
    const number = `#${this.numbers.get(id)}`;
    if (answer) {
      const receipt = await this.hub.call('answer', { id, answer, surface: 'terminal' });
      return `${number}: ${receipt.result === 'accepted' ? describeOutcome(outcomeOf(request, answer, 'terminal')) : describeRefusal(receipt)}`;
    }
    const elsewhere = this.snapshot?.recent.find((entry) => entry.request.id === id);
    return elsewhere ? `${number}: ${describeOutcome(elsewhere.outcome)}` : '';
  }
}
