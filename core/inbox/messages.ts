// Every message between the inbox's webview and the extension. The view sends intents and draws what it is sent.
import * as z from 'zod/mini';
import type { SnapshotUpdate } from '../hub/snapshot';
import { Answer, type Receipt } from '../requests/outcome';
import { Id } from '../requests/request';

/** The only commands that the view can run, without their `taskbell.` prefix. */
export const ViewCommand = z.enum(['setUp', 'askTestQuestion', 'pairPhone', 'runDoctor']);
export type ViewCommand = z.infer<typeof ViewCommand>;

export const FromView = z.discriminatedUnion('type', [
  /** Sent on each load: a view that is hidden is thrown away. */
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('answer'), id: Id, answer: Answer }),
  z.object({ type: z.literal('run'), command: ViewCommand }),
]);
export type FromView = z.infer<typeof FromView>;

export type ToView =
  | {
      type: 'state';
      update: SnapshotUpdate;
      /** Why there is no hub, while there is none. */
      trouble?: string;
      isSetUp: boolean;
      /** The extension's clock, which in a remote window is not the view's. */
      now: number;
    }
  | { type: 'receipt'; id: string; receipt: Receipt }
  | { type: 'focus'; id: string };
