import { type Dialect, namedEvents, textOf } from './dialect';

export const openAiResponses: Dialect = {
  path: /\/responses$/,
  isTurn: (body) => body.tools?.length > 0 && !body.text?.format,
  lastToolResult: (body) => textOf(body.input.findLast(({ type }) => type === 'function_call_output')?.output),
  render(reply, id) {
    const item =
      'text' in reply
        ? { type: 'message', role: 'assistant', id: `msg_${id}`, content: [{ type: 'output_text', text: reply.text }] }
        : {
            type: 'function_call',
            call_id: `call_${id}`,
            namespace: reply.namespace,
            name: reply.tool,
            arguments: JSON.stringify(reply.input),
          };
    return namedEvents([
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id } },
    ]);
  },
};
