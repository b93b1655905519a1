import { closest, distance } from 'fastest-levenshtein';

export function probablyMeant(key: string, known: string[]): string | undefined {
  const guess = known.length > 0 ? closest(key, known) : undefined;
  return guess !== undefined && distance(key, guess) <= Math.max(2, key.length / 3) ? guess : undefined;
}
