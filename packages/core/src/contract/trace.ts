import { pathMatcher } from '../lib/paths.ts';
import type { Action, Json } from './game.ts';
import type { PlayerName } from './step.ts';

/** What a player would notice first. */
export const TOPICS = ['objective', 'inventory', 'self'] as const;

export interface TraceChange {
  path: string;
  before?: Json;
  after?: Json;
  /** Set if the path seems to be about one of these, which reports then show first. */
  topic?: (typeof TOPICS)[number];
}

/** A step as reports show it. */
export interface TraceStep {
  number: number;
  action: Action;
  /** The action in words, with names for ids. */
  label: string;
  by: PlayerName;
  /** Which of a test's several players took it. */
  player?: string;
  reason?: string;
  text?: string;
  rejected?: boolean;
  changes: TraceChange[];
  /** How many more values changed. */
  moreChanges?: number;
}

const COORDINATE_PATH = /(?:^|\.)[xyz]$/;

const SHORT_VALUE = 24;

/** Changes to `paths` first, then plain values of the quest, the bag and the player, and coordinates last. */
export function byInterest(changes: TraceChange[], paths: string[] = []): TraceChange[] {
  if (changes.length < 2) return changes;
  const watched = pathMatcher(paths);
  const dullness = ({ path, before, after, topic }: TraceChange): number => {
    if (watched(path)) return 0;
    const moving = COORDINATE_PATH.test(path) || (typeof after === 'number' && !Number.isInteger(after));
    const value = after ?? before;
    const wordy = typeof value === 'object' || (typeof value === 'string' && value.length > SHORT_VALUE);
    return (
      (topic ? 1 + TOPICS.indexOf(topic) : 4 + Number(path.includes('['))) + 5 * Number(wordy) + 10 * Number(moving)
    );
  };
  const ranked = changes.map((change) => ({ change, rank: dullness(change) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ change }) => change);
}
