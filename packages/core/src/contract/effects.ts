import type { Change } from '../lib/snapshot.ts';
import type { Action } from './game.ts';

/** So much more or less of something: a number, or how many of a thing a list or a map holds. */
export interface QuantityChange {
  /** `player.gold` or `player.bag[potion]`, wherever in its list the thing lies. */
  path: string;
  /** `player.gold` or `player.bag[]`. */
  field: string;
  /** `gold` or `potion`. */
  name: string;
  before: number;
  after: number;
  /** `after - before`, never 0. */
  amount: number;
  /** It counts things in a list or a map. False for any other number. */
  isThing: boolean;
}

/** What a step did. Each part is worked out when it is first read. */
export interface StepEffects {
  /** The action's kind, or the first word of a typed command. */
  readonly verb: string;
  /** The names and ids that it was done to. */
  readonly targets: readonly string[];
  /** `attack Bandit`: the action with names in place of generated ids. */
  readonly label: string;
  /** The player is in another place. */
  readonly moved: boolean;
  /** The player is in another place, or at other coordinates. */
  readonly walked: boolean;
  /** What changed, apart from noise and from the scenery that came into view or left it. */
  readonly changes: readonly Change[];
  /** The numbers and the counts of things among those changes. Where the player is does not count. */
  readonly quantities: readonly QuantityChange[];
  /** The things that came into a list or a map, or went from one, other than the scenery's. */
  readonly gained: readonly QuantityChange[];
  readonly lost: readonly QuantityChange[];
  /** The actions that came on offer, and those that went. Empty for a game that lists none. */
  readonly offered: readonly Action[];
  readonly withdrawn: readonly Action[];
  /** Equal for steps that did the same sort of thing: the verb, and each changed field with its direction. */
  readonly signature: string;
}
