import { type Dialect, namedEvents, textOf } from './dialect';

export const anthropic: Dialect = {
  path: /\/messages(\?|$)/,
  isTurn: (body) => body.tools?.length > 0,
  lastToolResult(body) {
    const blocks = body.messages.flatMap(({ content }) => content);
    return textOf(blocks.findLast(({ type }) => type === 'tool_result')?.content);
  },
  render(reply, id, { body }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model, content: [], usage };
    const [block, delta] =
      'text' in reply
        ? [
            { type: 'text', text: '' },
            { type: 'text_delta', text: reply.text },
          ]
        : [
            { type: 'tool_use', id: `toolu_${id}`, name: reply.tool, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(reply.input) },
          ];
    return namedEvents([
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'text' in reply ? 'end_turn' : 'tool_use' }, usage },
      { type: 'message_stop' },
    ]);
  },
};
