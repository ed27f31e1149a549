import { dataEvent, type Dialect, textOf } from './dialect';

export const openAiChat: Dialect = {
  path: /\/chat\/completions$/,
  isTurn: (body) => body.tools?.length > 0,
  lastToolResult: (body) => textOf(body.messages.findLast(({ role }) => role === 'tool')?.content),
  render(reply, id, { body }) {
    const call = 'tool' in reply && { name: reply.tool, arguments: JSON.stringify(reply.input) };
    const message = {
      role: 'assistant',
      content: 'text' in reply ? reply.text : null,
      ...(call && { tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: call }] }),
    };
    const finish_reason = call ? 'tool_calls' : 'stop';
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    const head = { id, created: 0, model: body.model };
    if (!body.stream)
      return { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage };
    const chunk = { ...head, object: 'chat.completion.chunk' };
    return [
      dataEvent({ ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] }),
      dataEvent({ ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage }),
      'data: [DONE]\n\n',
    ].join('');
  },
};
