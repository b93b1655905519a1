import { redact } from '@gametask/core/report/secrets';

const LONGEST_SECRET = 4096;

/** The start of a game's text. Secrets go first, since half of one would no longer be recognised. */
export function excerpt(text: string, length = 200): string {
  if (text.length <= length) return text;
  // Joining copies the text, where a slice would keep a huge line alive.
  return [redact(text.slice(0, length + LONGEST_SECRET)).slice(0, length), '...'].join('');
}
