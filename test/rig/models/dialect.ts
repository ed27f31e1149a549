export interface ToolCall {
  tool: string;
  input: object;
  /** Codex puts each MCP server's tools in one. */
  namespace?: string;
}

export type Reply = ToolCall | { text: string };

/** A request's JSON. Each dialect reads the few fields that it needs. */
export type Body = ReturnType<typeof JSON.parse>;

/** One vendor's wire format. */
export interface Dialect {
  path: RegExp;
  /** False for an agent's side requests, such as for a title, which must not advance the script. */
  isTurn(body: Body): boolean;
  lastToolResult(body: Body): string;
  /** A string is an event stream; anything else is sent as JSON. */
  render(reply: Reply, id: string, request: { body: Body; url: string }): string | object;
}

export function namedEvents(events: ({ type: string } & Record<string, unknown>)[]): string {
  return events.map((event) => `event: ${event.type}\n${dataEvent(event)}`).join('');
}

export function dataEvent(data: object): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}

/** Content is a string, or a list of parts. */
export function textOf(content: string | { text?: string }[] = ''): string {
  return typeof content === 'string' ? content : content.map(({ text }) => text ?? '').join('\n');
}
