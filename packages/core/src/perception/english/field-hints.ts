import { memoize } from '../../lib/memoize.ts';
import { CASH } from './names.ts';
import { tokensIn } from './words.ts';

// What a name suggests to the inferred oracles. Each oracle also has evidence that needs no words.

function hasWord(words: string): (name: string) => boolean {
  const wanted = new Set(words.split(' '));
  return memoize((name) => tokensIn(name).some((token) => wanted.has(token)));
}

export const suggestsMaximum = hasWord('max maximum cap capacity limit');
export const suggestsRequirement = hasWord('required requires need needs needed quota goal target');
export const suggestsOptional = hasWord('optional bonus');
export const suggestsSuccess = hasWord('complete completed done finished fulfilled solved won ready');
export const suggestsNeverNegative = hasWord(`${CASH} ammo stock count quantity inventory`);
/** What a save has no need to keep. */
export const suggestsTransient = hasWord(
  'ui menu dialog dialogue message text last selected cursor screen event events',
);
/** The size of the world along each axis. */
export const suggestsExtent = [hasWord('width cols columns'), hasWord('height rows')];
