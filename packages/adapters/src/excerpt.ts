import { startOf } from '@gametask/core/base';

export function excerpt(text: string, length = 200): string {
  if (text.length <= length) return text;
  // Joining copies the text, where a slice would keep a huge line alive.
  return [startOf(text, length), '...'].join('');
}
