import { memoize } from '../../../lib/memoize.ts';
import { isRecord, type JsonRecord, type Key, valueAt } from '../../../lib/paths.ts';
import { anyOf, stemsOf } from '../../../perception/english/lexicon.ts';

const isLimit = anyOf('max maximum cap capacity limit');
const isReading = anyOf('current cur value now level amount count used load');
const limited = memoize((key) =>
  stemsOf(key)
    .filter((stem) => !isLimit(stem))
    .join(' '),
);
const bare = memoize((key) =>
  stemsOf(key)
    .filter((stem) => !/^(?:current|cur)$/.test(stem))
    .join(' '),
);

/** The key of the number beside `key` that is its maximum: `maxHp` for `hp`, `capacity` for `level`. */
function limitKeyOf(holder: JsonRecord, key: string): string | undefined {
  if (isLimit(key)) return undefined;
  let general: string | undefined;
  let numbers = 0;
  for (const other in holder) {
    if (typeof holder[other] !== 'number') continue;
    numbers++;
    if (!isLimit(other)) continue;
    if (limited(other) === bare(key)) return other;
    if (limited(other) === '') general = other;
  }
  // Beside several numbers, a bare `capacity` could be the limit of any, and a `level` is more often a rank.
  return general !== undefined && (numbers === 2 || (numbers === 3 && isReading(key) && key !== 'level'))
    ? general
    : undefined;
}

export function limitAt(state: unknown, keys: readonly Key[]): number | undefined {
  const holder = valueAt(state, keys.slice(0, -1));
  const key = isRecord(holder) ? limitKeyOf(holder, String(keys.at(-1))) : undefined;
  return key === undefined ? undefined : ((holder as JsonRecord)[key] as number);
}
