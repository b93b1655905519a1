import { UNTIL_GONE } from '../../perception/english/answers.ts';

/** An action's words, and the condition under which it is chosen. */
export interface StepOption {
  words: string;
  when?: string;
}

/** `drink if hp < 9 | attack troll then ? loot until gold > 5 expect xp > 0`, taken apart. */
export interface PlannedStep {
  /** One round: of each choice in turn, the first option that the game takes. */
  choices: { options: StepOption[]; optional: boolean }[];
  /** Infinite where `until` ends it, or where it goes on for as long as it can. */
  rounds: number;
  until?: string;
  expect?: string;
}

// An apostrophe inside a word opens no quotation.
const QUOTATION = /"(?:[^"\\]|\\.)*"|(?<![\p{L}\p{N}])'[^']*'/gu;
const TIMES = / x(\d+)$/;

export function parseStep(line: string): PlannedStep {
  const [body, expect] = splitOnce(line, ' expect ');
  const [repeated, until] = splitOnce(body, ' until ');
  const times = TIMES.exec(repeated)?.[1];
  const choices = splitAll(repeated.replace(TIMES, ''), ' then ').map((choice) => ({
    optional: choice.startsWith('?'),
    options: splitAll(choice.replace(/^\?/, ''), ' | ').map((option) => {
      const [words, when] = splitOnce(option, ' if ');
      return { words, when };
    }),
  }));
  const rounds = times ? Number(times) : until ? Number.POSITIVE_INFINITY : 1;
  return { choices, rounds, until: until && !UNTIL_GONE.test(until) ? until : undefined, expect };
}

/** Whether these words, as they are, would be read as one action and nothing more. */
export function isPlainAction(words: string): boolean {
  const { choices, rounds, expect } = parseStep(words);
  return rounds === 1 && expect === undefined && choices[0]?.options[0]?.words === words;
}

function splitAll(text: string, separator: string): string[] {
  let end = 0;
  const masked = text.replace(QUOTATION, (quotation) => '_'.repeat(quotation.length));
  return masked.split(separator).map(({ length }) => {
    end += length + separator.length;
    return text.slice(end - length - separator.length, end - separator.length).trim();
  });
}

function splitOnce(text: string, separator: string): [string, string | undefined] {
  const [head = '', ...rest] = splitAll(text, separator);
  return [head, rest.join(separator) || undefined];
}
