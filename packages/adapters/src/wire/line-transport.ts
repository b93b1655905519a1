import type { Readable } from 'node:stream';
import { clearTimeout, setInterval, TaskError } from '@gametask/core/base';
import { excerpt } from '../excerpt.ts';
import { readLines } from '../process/lines.ts';
import type { GameLog } from '../process/log.ts';
import type { RpcClient } from './client.ts';
import { MESSAGE_LIMIT, MESSAGE_LIMIT_TEXT, parseJson } from './json.ts';

const LOG_LINE_LIMIT = 64 * 1024;
const NEWLINE_WAIT_MS = 500;

export function readLog(stream: Readable, name: string, log: GameLog): void {
  readLines(stream, LOG_LINE_LIMIT, (line) => log.add(name, line));
}

export function tooLarge(): TaskError {
  return new TaskError('adapter', `the game sent an answer past ${MESSAGE_LIMIT_TEXT}`);
}

/** Reads one answer a line, with log lines between. Returns what it can say about a missing answer. */
export function readAnswers(stream: Readable, client: RpcClient, log: GameLog): () => string | undefined {
  const reader = readLines(stream, MESSAGE_LIMIT, (line, ending) => {
    if (ending === 'limit' && line.startsWith('{')) return client.fail(tooLarge());
    const logged = ending === 'newline' || isWholeAnswer(line) ? client.receive(line) : line;
    if (logged !== undefined) log.add('answers', logged);
  });

  // A forgotten newline is a fault of the bridge, and must not be reported as a hang of the game.
  let previous = '';
  const timer = setInterval(() => {
    const held = reader.unfinished();
    if (client.waiting && held === previous && isWholeAnswer(held)) {
      client.fail(new TaskError('adapter', `the game's answer must end with a newline: ${excerpt(held)}`));
    }
    previous = held;
  }, NEWLINE_WAIT_MS);
  stream.once('close', () => clearTimeout(timer));

  return () => (reader.unfinished() ? `The game sent half a line: ${excerpt(reader.unfinished())}` : undefined);
}

function isWholeAnswer(text: string): boolean {
  try {
    return text.includes('"jsonrpc"') && Boolean(parseJson(text));
  } catch {
    return false;
  }
}
