import { channelOf, type DialogListener, type Seat } from '../agents/channels';
import { hexDigest } from '../digest';
import { messageOf } from '../errors';
import type { Overrides, Source } from '../requests/origin';
import type { RequestDraft } from '../requests/request';
import { sessionKey } from '../sessions/transitions';
import type { Admit } from './admission';
import type { HubContext } from './context';
import type { Dialogs } from './dialogs';

/** After this many prompts in a row that never became a dialog we understand, the interface has probably changed. */
const MOST_MISSES = 2;

/** The sessions whose dialogs the hub sits in on, through the agent's channel. For those it is the asker. */
export class Seats {
  private readonly bySession = new Map<string, Promise<Seat | undefined>>();
  private readonly misses = new Map<string, number>();
  private disposed = false;

  constructor(
    private readonly hub: Pick<HubContext, 'clock' | 'log' | 'requests' | 'sessions' | 'settings'>,
    private readonly dialogs: Dialogs,
    private readonly admit: Admit,
  ) {
    hub.sessions.left.add(({ key }) => {
      this.misses.delete(key);
      void this.bySession.get(key)?.then((seat) => seat?.dispose());
    });
    // The agent offers its open dialogs to each newcomer, so the cards on the phone stay valid.
    for (const { request, overrides } of hub.requests.listOpen()) {
      if (request.call?.dialog === 'racing') void this.seatFor(request.origin, overrides);
    }
  }

  /** Whether this prompt will be mirrored once its dialog shows. */
  async take({ source, overrides, body, call }: RequestDraft): Promise<boolean> {
    // A subagent's dialogs are not those of its parent's session.
    if (call?.outlivesTurn) return false;
    const session = sessionKey(source);
    const missed = this.misses.get(session) ?? 0;
    if (missed >= MOST_MISSES || !(await this.seatFor(source, overrides))?.expect(body)) return false;
    this.misses.set(session, missed + 1);
    return true;
  }

  dispose(): void {
    this.disposed = true;
    for (const seat of this.bySession.values()) void seat.then((taken) => taken?.dispose());
  }

  private async seatFor(source: Source, overrides: Overrides): Promise<Seat | undefined> {
    const [session, channel] = [sessionKey(source), channelOf(source.agent)];
    if (!channel) return undefined;
    const known = this.bySession.get(session);
    if (known) return known;
    const keys = new Map<string, string>();
    const stopAnswering = this.hub.requests.closed.add(({ request, outcome }) => {
      const key = keys.get(request.id);
      if (key && 'surface' in outcome && outcome.surface !== 'dialog')
        void joining.then((seat) => seat?.answer(key, outcome));
    });
    const onEnd = (): void => {
      stopAnswering();
      if (this.bySession.get(session) === joining) this.bySession.delete(session);
      if (!this.disposed) this.dialogs.wrapUp([...keys.keys()].map((id) => ({ id })));
    };
    const onDialog: DialogListener['onDialog'] = (key, offered, cwd = source.cwd) => {
      const id = hexDigest(key, 16);
      const earlier = this.hub.requests.get(id);
      const body = earlier?.request.body ?? offered;
      if (!body || this.disposed) return;
      this.misses.delete(session);
      keys.set(id, key);
      const expiresAt = this.hub.clock.now() + this.hub.settings.read(overrides).get('ASK_TIMEOUT') * 1000;
      const call = { key, dialog: 'racing', outlivesTurn: true } as const;
      this.admit({ id, source: { ...source, cwd }, body, expiresAt, overrides, call }, this);
      // It was answered while this hub had no seat yet.
      if (earlier?.state === 'closed' && 'surface' in earlier.outcome) {
        const { outcome } = earlier;
        void joining.then((seat) => seat?.answer(key, outcome));
      }
    };
    const joining: Promise<Seat | undefined> = channel
      .join(source, { onDialog, onEnd, onFate: (key, fate) => void this.dialogs.hearFate(session, key, fate) })
      .catch((error: unknown) => {
        this.hub.log("cannot sit in on an agent's dialogs", { agent: source.agent, cause: messageOf(error) });
        onEnd();
        return undefined;
      });
    this.bySession.set(session, joining);
    return joining;
  }
}
