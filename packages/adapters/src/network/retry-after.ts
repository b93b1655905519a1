import type { IncomingMessage } from 'node:http';
import { dateNow } from '@gametask/core/base';

/** All the waits for one request together. */
export const LONGEST_RETRY_MS = 60_000;
/** Keeps `Retry-After: 0` from becoming a flood. */
const SHORTEST_MS = 50;
const UNSTATED_MS = 250;

/** How many milliseconds a busy server wants before the request is sent again. Undefined for any other answer. */
export function retryAfter({ statusCode, headers }: IncomingMessage, tries: number): number | undefined {
  if (statusCode !== 429 && statusCode !== 503) return undefined;
  const asked = headers['retry-after']?.trim() ?? '';
  // A date is by the server's clock, which need not agree with ours.
  const ms = /^-?\d+(?:\.\d+)?$/.test(asked)
    ? Number(asked) * 1000
    : Date.parse(asked) - (Date.parse(headers.date ?? '') || dateNow());
  if (!Number.isNaN(ms)) return Math.max(ms, SHORTEST_MS * 2 ** tries);
  // A 503 that names no wait may come from a game that is down, and may have made the move.
  return statusCode === 429 && tries < 3 ? UNSTATED_MS * 2 ** tries : undefined;
}
