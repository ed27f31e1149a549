import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod/mini';
import type { Cancel } from '../clock';
import { messageOf, UserError } from '../errors';
import type { HubContext } from '../hub/context';
import type { Entry } from '../hub/request-book';
import type { Shelf } from '../hub/store';
import { writePrivateFile } from '../private-files';
import { jsonBytes, randomText, seal, unsealJson } from '../sealing/sealing';
import { type DeskServer, startDeskServer } from './desk-server';
import { pageAddress } from './link';
import { DeskCall, type DeskResult, type Reply, type Status } from './messages';
import { endingOf, unpackAnswer } from './replies';
import { drawFromNonce } from './request-key';

/** Where the page is served. Every key is drawn with the salt, which lasts only as long as the port does. */
const Site = z.object({ port: z.int(), salt: z.string() });
type Site = z.infer<typeof Site>;

/** The answer page at the desk. It opens no port until someone needs an address. */
export class DeskPage {
  /** By the id of each open request whose address has been given out. */
  private readonly shelf: Shelf<Site>;
  private readonly addressed: Set<string>;
  private readonly winners = new WeakMap<Entry['request'], string>();
  private readonly stopListening: Cancel;
  private serving: Promise<Site> | undefined;
  private server: DeskServer | undefined;
  private disposed = false;

  constructor(
    private readonly hub: Pick<HubContext, 'log' | 'machine' | 'openShelf' | 'paths' | 'requests'>,
    private readonly readPage: () => Buffer,
  ) {
    this.shelf = hub.openShelf('page', Site);
    const saved = this.shelf.load();
    this.addressed = new Set(saved.keys());
    this.stopListening = hub.requests.closed.add(({ request }) => this.forget(request.id));
    for (const [id, site] of saved) {
      if (hub.requests.get(id)?.state !== 'open') this.forget(id);
      else if (!this.serving) this.serve(site).catch((error: unknown) => this.logFailure(error));
    }
  }

  /** The address of one request's page. It holds that request's key. */
  async addressOf(id: string): Promise<string> {
    const site = await this.serve();
    const entry = this.hub.requests.get(id);
    if (!entry) throw new UserError('The hub has no such request.');
    if (entry.state === 'open') {
      this.addressed.add(id);
      this.shelf.trySave(id, site);
    }
    return pageAddress(`http://127.0.0.1:${site.port}/`, { kind: 'desk', id, key: keyOf(entry, site) });
  }

  /** On macOS other users can read the notifier's arguments, so there the address waits in a private file. */
  async linkForBanner(id: string): Promise<string | undefined> {
    try {
      const address = await this.addressOf(id);
      if (this.hub.machine.platform !== 'darwin') return address;
      if (!this.addressed.has(id)) return undefined;
      writePrivateFile(this.forwarderOf(id), `<!doctype html><meta http-equiv="refresh" content="0;url=${address}">`);
      return pathToFileURL(this.forwarderOf(id)).href;
    } catch (error) {
      this.logFailure(error);
      return undefined;
    }
  }

  dispose(): void {
    this.disposed = true;
    this.stopListening();
    this.server?.dispose();
  }

  private serve(earlier?: Site): Promise<Site> {
    this.serving ??= this.listen(earlier).catch((error: unknown) => {
      this.serving = undefined;
      throw error;
    });
    return this.serving;
  }

  /** Whoever took the last hub's port could be handed its addresses, so with the port they all become void. */
  private async listen(earlier: Site | undefined): Promise<Site> {
    const page = this.readPage();
    const start = (port: number): Promise<DeskServer> =>
      startDeskServer(page, port, (...call) => this.takeCall(...call));
    const resumed = earlier && (await start(earlier.port).catch(() => undefined));
    this.server = resumed ?? (await start(0));
    if (this.disposed) this.server.dispose();
    if (earlier && resumed) return earlier;
    for (const id of this.addressed) this.forget(id);
    return { port: this.server.port, salt: randomText(16) };
  }

  private async takeCall(id: string, sealed: string): Promise<string | undefined> {
    const site = await this.serving;
    const known = this.hub.requests.get(id);
    if (!known || !site) return undefined;
    const key = keyOf(known, site);
    const call = await unsealJson({ key, subject: id, role: 'reply' }, sealed, DeskCall);
    if (!call || this.disposed) return undefined;
    const refusal = call.reply && this.answer(known, call.reply);
    const entry = this.hub.requests.get(id) ?? known;
    const result: DeskResult = {
      view: call.wantsView ? { request: entry.request } : undefined,
      status: entry.state === 'closed' ? endingOf(entry.outcome, this.winners.get(entry.request)) : refusal,
    };
    return seal({ key, subject: id, role: 'status' }, jsonBytes(result));
  }

  private answer({ request }: Entry, { attempt, answer }: Reply): Status | undefined {
    const receipt = this.hub.requests.answer(request.id, unpackAnswer(request.body, answer), 'page');
    const closed = receipt.result === 'accepted' && this.hub.requests.get(request.id);
    if (closed) this.winners.set(closed.request, attempt);
    return receipt.result === 'refused' ? { state: 'refused', attempt, problem: receipt.problem } : undefined;
  }

  private forget(id: string): void {
    if (!this.addressed.delete(id)) return;
    this.shelf.remove(id);
    try {
      rmSync(this.forwarderOf(id), { force: true });
    } catch (error) {
      this.logFailure(error);
    }
  }

  private forwarderOf(id: string): string {
    return join(this.hub.paths.hub, 'page', `${id}.html`);
  }

  private logFailure(error: unknown): void {
    this.hub.log('the answer page failed', { cause: messageOf(error) });
  }
}

function keyOf({ nonce }: Entry, { salt }: Site): string {
  return drawFromNonce(nonce, `desk ${salt}`);
}
