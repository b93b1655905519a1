import { type Key, valueAt } from '../../lib/paths.ts';
import { isHealth, isMoney } from '../../perception/english/lexicon.ts';
import { wordsIn } from '../../perception/english/words.ts';
import { wordsOfName } from '../inferred/reading/deed.ts';
import { measures } from '../inferred/reading/prose.ts';
import type { Mention } from './mentions.ts';

const VAGUE = new Set(wordsIn('left remaining count current value amount total in number num qty quantity player'));

/** The words of a path's last telling key, and of all its keys. */
export function namesOf(path: string): { name: string[]; words: string[] } {
  const parts = path
    .split(/[.[\]]+/)
    .map((key) => wordsOfName(key).filter((word) => !VAGUE.has(word) && !/^\d/.test(word)))
    .filter((words) => words.length > 0);
  return { name: parts.at(-1) ?? [], words: parts.flat() };
}

/** A number in the state. */
export class Gauge {
  readonly path: string;
  readonly keys: readonly Key[];
  readonly name: string[];
  readonly words: string[];
  /** The highest value that it has been seen to move to or from. */
  highest = Number.NEGATIVE_INFINITY;
  moves = false;
  private readonly leaf: string;

  constructor(path: string, keys: readonly Key[]) {
    this.path = path;
    this.keys = keys;
    this.leaf = String(keys.at(-1));
    ({ name: this.name, words: this.words } = namesOf(path));
  }

  /** A number deep in the state that never moves is an entry in some table, not something that is had. */
  get isLive(): boolean {
    return this.moves || this.keys.length <= 2;
  }

  in(state: unknown): number | undefined {
    const value = valueAt(state, this.keys);
    return typeof value === 'number' ? value : undefined;
  }

  isCalled(words: readonly string[]): boolean {
    const [first] = words;
    if (first === undefined) return false;
    if (words.includes('max') !== this.name.includes('max')) return false;
    if (first === 'money' || first === 'dollar') return isMoney(this.leaf) || this.name.includes('debt');
    if (first === 'damag') return isHealth(this.leaf);
    if (first === 'point' && this.name.includes('score')) return true;
    const [head] = this.name.filter((word) => word !== 'max').slice(-1);
    if (this.name.length > 1 && this.name.includes('max')) return words.includes(head ?? '');
    return this.name.some((word) => words.includes(word)) || measures(words, this.leaf);
  }

  isIn({ unit, caption }: Mention): boolean {
    return this.isCalled(unit) || (unit.length === 0 && this.isCalled(caption));
  }
}
