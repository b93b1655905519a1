import type { IncomingMessage } from 'node:http';
import { MESSAGE_LIMIT } from './json.ts';

/** Undefined for a body past the limit of a message. */
export async function readBody(message: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of message.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > MESSAGE_LIMIT) return undefined;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
