import { isRecord } from '../lib/paths.ts';
import { isPoint, positionOf } from './body.ts';
import { GONE_FLAG } from './english/keys.ts';
import { isNamed, names } from './english/names.ts';
import { wordsIn } from './english/words.ts';
import { nameOf } from './meaning.ts';

/** Something in the state that has coordinates. */
export interface Landmark {
  words: string[];
  position: number[];
  /** The room or zone that it says it is in, if it does. */
  area: unknown;
}

const MAX_LANDMARK_DEPTH = 4;
const MAX_ITEMS = 300;

/** Lists the things that could be walked to. Parts of the state that have not changed are not read again. */
export class Landmarks {
  private readonly known = new WeakMap<object, Landmark[]>();
  private readonly ignored: (path: string) => boolean;

  constructor(ignored: (path: string) => boolean) {
    this.ignored = ignored;
  }

  in(value: unknown, field = '', depth = 0): Landmark[] {
    if (typeof value !== 'object' || value === null || depth > MAX_LANDMARK_DEPTH || this.ignored(field)) return [];
    let landmarks = this.known.get(value);
    if (!landmarks) {
      landmarks = this.read(value, field, depth).slice(0, MAX_ITEMS);
      this.known.set(value, landmarks);
    }
    return landmarks;
  }

  private read(value: object, field: string, depth: number): Landmark[] {
    if (isPoint(value)) return [{ words: wordsIn(field), position: value, area: undefined }];
    if (!isRecord(value))
      return (value as unknown[]).slice(0, MAX_ITEMS).flatMap((item) => this.in(item, `${field}[]`, depth + 1));
    const entries = Object.entries(value).slice(0, MAX_ITEMS);
    const position = depth > 0 ? positionOf(value)?.value : undefined;
    if (!position)
      return entries.flatMap(([key, child]) =>
        isNamed('self', key) || names('obstacle', key)
          ? []
          : this.in(child, field ? `${field}.${key}` : key, depth + 1),
      );
    if (entries.some(([key, child]) => isGone(key, child))) return [];
    const area = entries.find(([key, child]) => isNamed('place', key) && typeof child === 'string')?.[1];
    return [{ words: wordsIn(`${field} ${nameOf(value) ?? ''}`), position, area }];
  }
}

function isGone(key: string, value: unknown): boolean {
  if (typeof value === 'number') return value <= 0 && isNamed('vital', key);
  return key === 'alive' ? value === false : value === true && GONE_FLAG.test(key);
}
