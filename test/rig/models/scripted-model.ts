import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { listen } from '../loopback';
import { matches, type Pattern, until } from '../until';
import { anthropic } from './anthropic';
import type { Body, Dialect, Reply, ToolCall } from './dialect';
import { gemini } from './gemini';
import { openAiChat } from './openai-chat';
import { openAiResponses } from './openai-responses';

/** What the model does next, in terms that suit every agent. */
export type Action =
  /** `input` adds to the shell tool's arguments. */
  | { shell: string; input?: object }
  /** One of TaskBell's MCP tools. */
  | { mcp: string; input: object }
  /** Text, which ends the turn, or one of the agent's own tools. */
  | Reply
  /** An HTTP status. As the script's last step it also answers every retry. */
  | { error: number };

/** A function sees the last tool result, and may keep the agent waiting. */
export type Step = Action | ((lastResult: string, model: ScriptedModel) => Action | Promise<Action>);

/** What one agent calls its tools. */
export interface Vocabulary {
  shell(command: string): ToolCall;
  mcp(name: string): Omit<ToolCall, 'input'>;
}

const DIALECTS = [anthropic, openAiResponses, openAiChat, gemini];
const FILLER = { text: 'Done.' };

export async function startModel(vocabulary: Vocabulary): Promise<ScriptedModel> {
  const model = new ScriptedModel(vocabulary);
  const serve = (request: IncomingMessage, response: ServerResponse) =>
    model.serve(request, response).catch((error) => refuse(response, 400, `The script failed: ${error}`));
  model.url = await listen(createServer((...exchange) => void serve(...exchange)));
  return model;
}

/** A model server that plays a script, in whichever dialect it is asked. Past the script's end it says "Done." */
export class ScriptedModel {
  url = '';
  /** What the agent sent back for each tool call of the current script, in order. */
  results: string[] = [];
  /** The body of every request that was part of a turn. */
  readonly requests: Body[] = [];
  private steps: Step[] = [];
  private awaitsResult = false;
  private replies = 0;

  constructor(private readonly vocabulary: Vocabulary) {}

  /** Replaces the script. */
  play(steps: Step[]): void {
    this.steps = [...steps];
    this.results = [];
    this.awaitsResult = false;
  }

  /** Waits until a request holds `pattern` anywhere in its JSON: a prompt, a tool result, a tool's description. */
  hears(pattern: Pattern, timeoutMs = 40_000): Promise<Body> {
    const find = () => this.requests.find((body) => matches(JSON.stringify(body), pattern));
    return until(`the model to hear ${pattern}`, find, { timeoutMs, seen: () => this.results });
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = request.url!;
    const dialect = DIALECTS.find(({ path }) => path.test(url));
    if (!dialect || request.method !== 'POST') return refuse(response, 404, 'No such endpoint');
    const body: Body = await json(request);
    const action = dialect.isTurn(body) ? await this.advance(dialect, body) : FILLER;
    if ('error' in action) return refuse(response, action.error, 'Scripted failure');
    const answer = dialect.render(this.translate(action), `${++this.replies}`, { body, url });
    const isStream = typeof answer === 'string';
    response.writeHead(200, { 'Content-Type': isStream ? 'text/event-stream' : 'application/json' });
    response.end(isStream ? answer : JSON.stringify(answer));
  }

  private async advance(dialect: Dialect, body: Body): Promise<Action> {
    this.requests.push(body);
    if (this.awaitsResult) this.results.push(dialect.lastToolResult(body));
    const step = this.steps.shift() ?? FILLER;
    const action = typeof step === 'function' ? await step(this.results.at(-1) ?? '', this) : step;
    if ('error' in action && this.steps.length === 0) this.steps.push(action);
    this.awaitsResult = !('text' in action || 'error' in action);
    return action;
  }

  private translate(action: Exclude<Action, { error: number }>): Reply {
    if ('mcp' in action) return { ...this.vocabulary.mcp(action.mcp), input: action.input };
    if (!('shell' in action)) return action;
    const call = this.vocabulary.shell(action.shell);
    return { ...call, input: { ...call.input, ...action.input } };
  }
}

function refuse(response: ServerResponse, code: number, message: string): void {
  response.writeHead(code, { 'Content-Type': 'application/json' });
  response.end(JSON.stringify({ type: 'error', error: { type: 'api_error', code, message } }));
}
