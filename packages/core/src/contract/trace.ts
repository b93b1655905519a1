import { pathMatcher } from '../lib/paths.ts';
import type { Action, Json } from './game.ts';
import type { PlayerName } from './step.ts';

/** What a player would notice first. */
export const TOPICS = ['objective', 'inventory', 'self'] as const;

export interface TraceChange {
  path: string;
  before?: Json;
  after?: Json;
  /** The name of the thing that holds the value, where the path has only a random id for it. */
  owner?: string;
  /** Set if the path seems to be about one of these, which reports then show first. */
  topic?: (typeof TOPICS)[number];
  /** It changes whatever is done, or is part of the surroundings. */
  ambient?: boolean;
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
  /** In a party, what each seat that took part did. */
  lanes?: Record<string, string>;
  reason?: string;
  text?: string;
  rejected?: boolean;
  /** The places, if the step led to another. */
  travel?: { from?: string; to?: string };
  changes: TraceChange[];
  /** How many more values changed. */
  moreChanges?: number;
}

const COORDINATE_PATH = /(?:^|\.)[xyz]$/;

const SHORT_VALUE = 24;

const CROWD_OF_CHANGES = 4;
/** One recipe may use up several things in a bag. */
const CROWD_OF_BELONGINGS = 10;

/** The changes that many of a kind share, as when all the players turn round, each with its field: `players[].facing`. */
export function crowdsIn(changes: TraceChange[], paths: string[] = []): Map<TraceChange, string> {
  const watched = pathMatcher(paths);
  const byField = new Map<string, TraceChange[]>();
  for (const change of changes.length < CROWD_OF_CHANGES ? [] : changes) {
    // Those of a kind are items of a list, or else entries of a map.
    const { path } = change;
    const field = path.includes('[') ? path.replace(/\[[^\]]*\]/g, '[]') : path.replace(/\.[^.]+(?=\.[^.]+$)/, '.*');
    if (!watched(path)) byField.get(field)?.push(change) ?? byField.set(field, [change]);
  }
  const isCrowd = (alike: TraceChange[]): boolean =>
    alike.length >=
    (alike[0]?.topic === 'inventory' || alike[0]?.topic === 'objective' ? CROWD_OF_BELONGINGS : CROWD_OF_CHANGES);
  return new Map(
    [...byField].flatMap(([field, alike]) => (isCrowd(alike) ? alike.map((change) => [change, field]) : [])),
  );
}

/**
 * Changes to `paths` first, then plain values of the quest, the bag and the player. Last come coordinates, what changes
 * by itself, and crowds.
 */
export function byInterest(changes: TraceChange[], paths: string[] = []): TraceChange[] {
  if (changes.length < 2) return changes;
  const watched = pathMatcher(paths);
  const crowds = crowdsIn(changes, paths);
  const dullness = (change: TraceChange): number => {
    const { path, before, after, topic, ambient } = change;
    if (watched(path)) return 0;
    const moving = COORDINATE_PATH.test(path) || (typeof after === 'number' && !Number.isInteger(after));
    const value = after ?? before;
    const wordy = typeof value === 'object' || (typeof value === 'string' && value.length > SHORT_VALUE);
    const rank = topic ? 1 + TOPICS.indexOf(topic) : 4 + Number(path.includes('['));
    // A thing that comes into the bag is news, however long its record is.
    const isLong = wordy && topic !== 'inventory';
    return rank + 5 * Number(isLong) + 10 * Number(moving) + 8 * Number(!!ambient) + 30 * Number(crowds.has(change));
  };
  const ranked = changes.map((change) => ({ change, rank: dullness(change) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ change }) => change);
}
