// A second client on the app server behind Codex's terminal UI. It gets each dialog while the dialog shows.
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import type { Source } from '../requests/origin';
import type { Answer } from '../requests/outcome';
import type { RequestBody } from '../requests/request';
import { OWN_REASON } from '../requests/subject';
import type { DialogListener, Seat } from './channels';
import { RELAYED } from './claude-format';
import { codexHomeOf, CodexRpc } from './codex-rpc';
import { questionsIn, refusalOf } from './own-prompts';
import type { Payload } from './payload';

const CONNECT_WITHIN_MS = 1500;
/** How Codex wraps a command that needs no further quoting. Any other is shown with its wrapper. */
const WRAPPED = /^(?:\/usr)?\/bin\/(?:ba|z)?sh -l?c '([^']*)'$/;

export async function joinCodex(source: Source, listener: DialogListener): Promise<Seat> {
  // The link's own path can be too long for a socket.
  const path = realpathSync(join(codexHomeOf(source), 'app-server-control', 'app-server-control.sock'));
  const options = { createConnection: () => connect(path), perMessageDeflate: false };
  const socket = new WebSocket('ws://localhost/', { ...options, handshakeTimeout: CONNECT_WITHIN_MS });
  const seat = new CodexSeat(socket, source.sessionId ?? '', listener);
  try {
    await once(socket, 'open');
    await seat.resume();
    return seat;
  } catch (error) {
    seat.dispose();
    throw error;
  }
}

class CodexSeat implements Seat {
  private readonly rpc: CodexRpc;
  /** The server's requests, by key. */
  private readonly dialogs = new Map<string, Payload>();
  /** A request about a patch does not hold the patch. The hook that runs just before it does. */
  private patches: RequestBody[] = [];

  constructor(
    private readonly socket: WebSocket,
    private readonly threadId: string,
    private readonly listener: DialogListener,
  ) {
    this.rpc = new CodexRpc((json) => socket.send(json));
    socket.on('message', (data: Buffer) => this.hear(this.rpc.receive(data.toString())));
    socket.on('error', () => socket.terminate());
    socket.on('close', () => listener.onEnd());
  }

  async resume(): Promise<void> {
    const { rpc, threadId } = this;
    await rpc.greet();
    // Resuming a thread that runs in another process would start a second copy of it here.
    const loaded = (await rpc.call('thread/loaded/list', {})).list('data');
    if (!loaded.some((id) => id.text() === threadId)) throw new Error('the session does not run in its app server');
    await rpc.call('thread/resume', { threadId, excludeTurns: true });
  }

  expect(body: RequestBody): boolean {
    if (body.kind === 'question' || !body.subject) return true;
    const isPatch = body.command.startsWith('apply_patch ');
    if (isPatch) this.patches.push(body);
    return isPatch;
  }

  answer(key: string, answer: Answer): void {
    const request = this.dialogs.get(key);
    if (!request) return;
    const params = request.at('params');
    const respond = (result: object): void => this.rpc.send({ id: request.at('id'), result });
    if (params.has('questions')) {
      const chosen = answer.status === 'answered' ? answer.answers : [];
      const answers = params
        .list('questions')
        .map((question, index) => [question.text('id'), { answers: chosen[index] ?? [refusalOf(answer)] }]);
      return respond({ answers: Object.fromEntries(answers) });
    }
    const decide = (): void => respond({ decision: answer.status === 'approved' ? 'accept' : 'decline' });
    if (answer.status !== 'denied' || !answer.reason) return decide();
    // A decision has no field for a reason. Sent first, it is there when the model is next called.
    const input = [{ type: 'text', text: `${RELAYED} ${refusalOf(answer)}`, text_elements: [] }];
    this.rpc
      .call('turn/steer', { threadId: this.threadId, expectedTurnId: params.text('turnId'), input })
      .then(decide, decide);
  }

  dispose(): void {
    this.socket.terminate();
  }

  private hear(message: Payload | undefined): void {
    const params = message?.at('params');
    if (!message || params?.text('threadId') !== this.threadId) return;
    const about = (matches: (request: Payload) => boolean): string[] =>
      [...this.dialogs].filter(([, request]) => matches(request)).map(([key]) => key);
    switch (message.text('method')) {
      case 'serverRequest/resolved':
        for (const key of about((request) => request.at('id').toJSON() === params.at('requestId').toJSON())) {
          this.listener.onFate(key, 'closed');
        }
        return;
      case 'item/completed': {
        const item = params.at('item');
        if (item.text('type') === 'fileChange') this.patches = [];
        for (const key of about((request) => request.at('params').text('itemId') === item.text('id'))) {
          this.listener.onFate(key, item.text('status') === 'declined' ? 'refused' : 'ran');
        }
        return;
      }
      case 'turn/completed':
        return this.dispose();
      default:
        if (message.has('id')) this.show(message, params);
    }
  }

  private show(request: Payload, params: Payload): void {
    const key = JSON.stringify([this.threadId, params.text('turnId'), params.text('itemId'), request.at('id')]);
    if (this.dialogs.has(key)) return;
    this.dialogs.set(key, request);
    try {
      this.listener.onDialog(key, this.bodyOf(request.text('method'), params), params.text('cwd'));
    } catch {
      // A dialog that cannot be shown is left to the desk, and gets a waiting ping.
    }
  }

  private bodyOf(method: string | undefined, params: Payload): RequestBody | undefined {
    switch (method) {
      case 'item/commandExecution/requestApproval': {
        const line = params.text('command');
        // These grant more than the command says.
        const isWider = ['networkApprovalContext', 'additionalPermissions'].some((field) => params.at(field).toJSON());
        if (!line || isWider || (params.text('kind') ?? 'command') !== 'command') return undefined;
        return { kind: 'approval', command: WRAPPED.exec(line)?.[1] ?? line, shell: 'bash', reason: OWN_REASON };
      }
      case 'item/fileChange/requestApproval': {
        const [patch, rival] = this.patches.splice(0);
        return rival || params.text('grantRoot') ? undefined : patch;
      }
      case 'item/tool/requestUserInput':
        return params.list('questions').some((question) => question.at('isSecret').toJSON())
          ? undefined
          : questionsIn(params);
      default:
        return undefined;
    }
  }
}
