import { Payload } from './payload';

/** Agents pass on a model API's error as its raw JSON body. This is the sentence in it. */
export function apiMessage(text: string): string {
  const body = Payload.parse(text);
  return body?.at('error').text('message') ?? body?.text('message') ?? text;
}
