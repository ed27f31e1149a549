import { dataEvent, type Dialect } from './dialect';

export const gemini: Dialect = {
  path: /generateContent/i,
  isTurn: (body) => body.tools?.length > 0,
  lastToolResult(body) {
    const part = body.contents.flatMap(({ parts }) => parts).findLast(({ functionResponse }) => functionResponse);
    const { output, error } = part?.functionResponse.response ?? {};
    return output ?? error ?? '';
  },
  render(reply, _id, { url }) {
    const part = 'text' in reply ? reply : { functionCall: { name: reply.tool, args: reply.input } };
    const response = { candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] };
    return url.includes('stream') ? dataEvent(response) : response;
  },
};
