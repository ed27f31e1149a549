import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../errors';

/** The build puts it beside the bundles. */
export function readPageFile(): Buffer {
  try {
    return readFileSync(join(__dirname, 'answer.html'));
  } catch (error) {
    throw new UserError(`The answer page cannot be read (${messageOf(error)}). Run set-up again.`);
  }
}
