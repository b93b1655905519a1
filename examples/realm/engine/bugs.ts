/** The planted bugs. Each has one `turn.bug(name)` in the engine and an entry in `../bugs.ts`. */
export const BUG_NAMES = [
  'cull-early',
  'quickbar-hang',
  'cliff-fall',
  'cull-crash',
  'abandon-exit',
  'smelt-error',
  'flare-not-reissued',
  'key-lost-on-death',
  'fares-frozen',
  'slow-mine',
  'crypt-unlocks-early',
  'ingot-nan',
  'overheal',
  'failed-craft-eats',
  'reward-twice',
  'bread-resale',
  'bank-short',
  'herbs-underpaid',
  'relog-forgets-kills',
  'inn-overcharge',
] as const;

export type BugName = (typeof BUG_NAMES)[number];
