import type { Clock } from '../../core/clock';
import type { OpenShelf } from '../../core/hub/store';
import { newId } from '../../core/requests/ids';
import type { Origin } from '../../core/requests/origin';
import { questionBody } from '../../core/requests/questions';
import type { RequestBody, RequestDraft } from '../../core/requests/request';

/** A clock that moves only when told to. */
export class FakeClock implements Clock {
  private readonly timers = new Set<{ time: number; callback: () => void }>();

  constructor(private time = 1_000_000) {}

  now() {
    return this.time;
  }

  at(time: number, callback: () => void) {
    const timer = { time, callback };
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  }

  advance(ms: number) {
    const end = this.time + ms;
    for (;;) {
      const [next] = [...this.timers].filter(({ time }) => time <= end).sort((a, b) => a.time - b.time);
      if (!next) break;
      this.timers.delete(next);
      this.time = Math.max(this.time, next.time);
      next.callback();
    }
    this.time = end;
  }

  /** Time passes and no timer fires, as under a closed lid. */
  sleep(ms: number) {
    this.time += ms;
  }
}

/** The hub's store in memory. Records pass through JSON and their schema, as they do on disk. */
export class MemoryStore {
  readonly files = new Map<string, string>();
  full = false;

  readonly openShelf: OpenShelf = (kind, schema) => {
    const trySave = (name, record) => {
      if (!this.full) this.files.set(`${kind}/${name}`, JSON.stringify(record));
    };
    return {
      load: () =>
        new Map(
          [...this.files]
            .filter(([path]) => path.startsWith(`${kind}/`))
            .map(([path, text]) => [path.slice(kind.length + 1), schema.parse(JSON.parse(text))]),
        ),
      save: (name, record) => {
        if (this.full) throw new Error('no space left');
        trySave(name, record);
      },
      trySave,
      remove: (name) => void this.files.delete(`${kind}/${name}`),
    };
  };
}

export const ORIGIN: Origin = {
  agent: 'robot',
  agentName: 'Robot',
  cwd: '/work/shop',
  sessionId: 'one',
  project: 'shop',
  host: 'desk',
};

export const yesOrNo = (question = 'Ship it?') => questionBody([{ question, options: ['Yes', 'No'] }]);

export const approvalOf = (command = 'rm -rf src'): RequestBody => ({
  kind: 'approval',
  command,
  shell: 'bash',
  reason: 'deletes src/ and everything in it',
});

export function draftOf(body: RequestBody, more: Partial<RequestDraft> = {}): RequestDraft {
  return { id: newId(), source: ORIGIN, body, expiresAt: Date.now() + 600_000, overrides: {}, ...more };
}
