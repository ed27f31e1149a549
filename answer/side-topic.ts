import * as z from 'zod/mini';
import { parseJson } from '../core/json';
import type { Place } from '../core/page/link';
import { sideTitle } from '../core/page/messages';
import { ANSWER_WITHIN_MS } from './channel';
import { loginSlot } from './storage';

const SideEvent = z.object({ event: z.string(), time: z.number(), message: z.optional(z.string()) });
export type SideEvent = z.infer<typeof SideEvent>;

export class Refusal extends Error {
  constructor(readonly status: number) {
    super(`HTTP ${status}`);
  }

  get wantsLogin(): boolean {
    return this.status === 401 || this.status === 403;
  }
}

/** One request's messages on ntfy's side topic. A login goes only to the server that it was typed for. */
export class SideTopic {
  private login: string | undefined;

  constructor(
    private readonly place: Place,
    private readonly id: string,
  ) {
    this.login = loginSlot(place.server).read();
  }

  get hasLogin(): boolean {
    return this.login !== undefined;
  }

  /** ntfy takes an access token as the password of an empty user. It is saved once the server has accepted it. */
  tryLogin(user: string, password: string): void {
    this.login = `Basic ${btoa(String.fromCharCode(...new TextEncoder().encode(`${user}:${password}`)))}`;
  }

  /** Reads what the server has kept. With `stay`, it then goes on until the connection ends. */
  async read(stay: boolean, signal: AbortSignal, onEvent: (event: SideEvent) => Promise<void>): Promise<void> {
    const query = `since=all&title=${sideTitle('page', this.id)}${stay ? '' : '&poll=1'}`;
    const response = await this.fetch(`/json?${query}`, { signal });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = '';
    for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
      const lines = (rest + chunk.value).split('\n');
      rest = lines.pop() ?? '';
      for (const line of lines) {
        const event = parseJson(line, SideEvent);
        if (event) await onEvent(event);
      }
    }
  }

  async post(body: string): Promise<void> {
    const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
    await this.fetch(`?title=${sideTitle('hub', this.id)}&firebase=no`, { method: 'POST', body, signal });
  }

  private async fetch(path: string, options: RequestInit): Promise<Response> {
    const { place, login } = this;
    const response = await fetch(`${place.server}/${place.topic}-d${path}`, {
      ...options,
      headers: login ? { Authorization: login } : {},
      credentials: 'omit',
      redirect: 'error',
    });
    if (!response.ok) throw new Refusal(response.status);
    if (login) loginSlot(place.server).write(login);
    return response;
  }
}
