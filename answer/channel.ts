import type { Reply, Status, View } from '../core/page/messages';

/** Why the page has no request to show. */
export type Obstacle = 'damaged' | 'no-key' | 'wrong-key' | 'incomplete' | 'unheard' | 'outdated' | 'unknown';

/** `login` and `refused-login` come only from a protected ntfy server. */
export type Reach = 'connecting' | 'live' | 'offline' | 'login' | 'refused-login';

export type News =
  | { type: 'view'; view: View }
  | { type: 'status'; status: Status }
  | { type: 'obstacle'; obstacle: Obstacle }
  /** `live` is said only once all that was known on connecting has been told. */
  | { type: 'reach'; reach: Reach; skewMs?: number };

/** The page's way to the hub: straight at the desk, through ntfy on the phone. */
export interface Channel {
  /** What the page talks to, for messages: "ntfy.sh". */
  peer: string;
  /** Starts afresh, whatever went before. */
  connect(tell: (news: News) => void): void;
  /** Resolves once the reply has left. Whether it counted comes as news. Rejects with words for the user. */
  send(reply: Reply): Promise<void>;
  logIn?(user: string, password: string): void;
  close(): void;
}

export const ANSWER_WITHIN_MS = 10_000;
