import type { Readable } from 'node:stream';

/** Calls back for each line. Unlike node:readline, it ends the stream on a line that would fill the memory. */
export function readLines(stream: Readable, longest: number, onLine: (line: string) => void): void {
  let unfinished = '';
  stream.setEncoding('utf8');
  stream.on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      if (!stream.destroyed) onLine(line);
    }
    if (unfinished.length > longest) stream.destroy(new Error(`a line was longer than ${longest} characters`));
  });
}
