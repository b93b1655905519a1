import type { Readable } from 'node:stream';

export type Ending = 'newline' | 'limit' | 'end of stream';

export interface LineReader {
  /** What has come since the last newline. */
  unfinished(): string;
}

/** A line longer than `limit` characters is delivered once, cut short, and its rest is dropped. */
export function readLines(stream: Readable, limit: number, onLine: (line: string, ending: Ending) => void): LineReader {
  let held = '';
  let dropping = false;

  function deliver(ending: Ending): void {
    const line = held.slice(held.startsWith('\uFEFF') ? 1 : 0, ending === 'limit' ? limit : undefined);
    held = '';
    onLine(line.endsWith('\r') ? line.slice(0, -1) : line, ending);
  }

  function add(piece: string, ends: boolean): void {
    if (!dropping) {
      held += piece;
      dropping = held.length > limit;
      if (dropping || ends) deliver(dropping ? 'limit' : 'newline');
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
  stream.on('end', () => held && deliver('end of stream'));
  return { unfinished: () => held };
}
