import type { Readable } from 'node:stream';

export interface LineReader {
  /** What has come since the last newline. */
  unfinished(): string;
}

/** A line longer than `limit` characters is delivered once, cut short, and its rest is dropped. */
export function readLines(stream: Readable, limit: number, onLine: (line: string, cut: boolean) => void): LineReader {
  let held = '';
  let dropping = false;

  function add(piece: string, ends: boolean): void {
    if (!dropping) {
      held += piece;
      const cut = held.length > limit;
      if (cut || ends) {
        const line = cut ? held.slice(0, limit) : held;
        held = '';
        dropping = cut;
        onLine(line.slice(line.startsWith('\uFEFF') ? 1 : 0, line.endsWith('\r') ? -1 : undefined), cut);
      }
    }
    if (ends) dropping = false;
  }

  stream.setEncoding('utf8');
  stream.on('data', (chunk: string) => {
    let start = 0;
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
      add(chunk.slice(start, end), true);
      start = end + 1;
    }
    add(chunk.slice(start), false);
  });
  stream.on('end', () => held && add('', true));
  return { unfinished: () => held };
}
