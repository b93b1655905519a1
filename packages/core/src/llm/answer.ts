import * as z from 'zod';
import type { Answer, Question } from './question.ts';

const MAX_ANSWER_CHARACTERS = 1_000_000;
const MAX_CANDIDATES = 20;
const MAX_ANSWER_DEPTH = 8;

/** Finds the answer in what a model wrote: bare, fenced, or after its reasoning. The last one that fits wins. */
export function readAnswer<Value>(
  written: string,
  { schema, tidy, takesAStart }: Pick<Question<Value>, 'schema' | 'tidy' | 'takesAStart'>,
): Answer<Value> {
  if (written.length > MAX_ANSWER_CHARACTERS)
    return { problem: `the answer is longer than ${MAX_ANSWER_CHARACTERS} characters` };
  const text = withoutThinking(written.trim());
  const { values, unclosed, start } = jsonIn(text);
  if (takesAStart && start !== undefined) values.push(start);
  if (values.length === 0 && (!tidy || !text || unclosed)) return { problem: 'the answer holds no complete JSON' };
  let problem: string | undefined;
  for (const value of values.length > 0 ? values.slice(-MAX_CANDIDATES).reverse() : [text]) {
    const result = schema.safeParse(tidy ? tidy(value) : value);
    if (result.success) return { value: result.data };
    problem ??= result.error.issues
      .slice(0, 3)
      .map(({ path, message }) => `${z.core.toDotPath(path) || 'the answer'}: ${message}`)
      .join('; ');
  }
  return { problem: problem as string };
}

/** Some chat templates open the tag themselves, and a cut-off answer never closes it. */
function withoutThinking(text: string): string {
  // A tag inside a JSON answer is quoted text.
  if (parsed(text) !== undefined) return text;
  const final = text.split(/<\/think(?:ing)?>/).at(-1) as string;
  return (final.split(/<think(?:ing)?>/)[0] as string).trim();
}

/** The outermost objects and lists, in one pass. `start` is an unclosed one, up to its last complete part. */
function jsonIn(text: string): { values: unknown[]; unclosed: boolean; start: unknown } {
  const values: unknown[] = [];
  const closers: string[] = [];
  let start = 0;
  let lastPart = { end: 0, closers: '' };
  let quoted = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (quoted) {
      if (character === '\\') index++;
      else quoted = character !== '"';
    } else if (character === '"') quoted = closers.length > 0;
    else if (character === '{' || character === '[') {
      if (closers.push(character === '{' ? '}' : ']') === 1) start = index;
    } else if ((character === '}' || character === ']') && closers.pop()) {
      const value = closers.length === 0 ? parsed(text.slice(start, index + 1)) : undefined;
      if (value !== undefined) values.push(value);
      // Only an item of a list is a part that stands by itself.
      if (closers.at(-1) === ']' && closers.length <= MAX_ANSWER_DEPTH)
        lastPart = { end: index + 1, closers: closers.toReversed().join('') };
    }
  }
  const unclosed = closers.length > 0;
  return { values, unclosed, start: unclosed ? parsed(text.slice(start, lastPart.end) + lastPart.closers) : undefined };
}

export function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
