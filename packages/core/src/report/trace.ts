import type { Action, Json } from '../contract/game.ts';
import { type PlayerName, type Step, stepsTo } from '../contract/step.ts';
import { pathMatcher } from '../lib/paths.ts';
import { redact, redactJson } from '../lib/secrets.ts';
import { clip } from '../lib/text.ts';
import { names } from '../perception/english/names.ts';
import type { Session } from '../session/session.ts';

export interface TraceChange {
  path: string;
  before?: Json;
  after?: Json;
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

const MAX_CHANGES = 30;
const MAX_VALUE = 160;
const SHORT_VALUE = 24;
const MAX_TEXT = 600;
const FIRST_STEPS = 100;
const LAST_STEPS = 2400;

export function traceOf<State>(session: Session<State>, last: Step<State>): TraceStep[] {
  return stepsTo(last).map((step) => traceStep(session, step));
}

export function traceStep<State>({ perception }: Session<State>, step: Step<State>): TraceStep {
  return {
    number: step.number,
    action: step.action,
    label: perception.label(step.action, step.before ?? step),
    by: step.by,
    reason: step.reason,
    text: step.text || undefined,
    rejected: step.rejected || undefined,
    changes: perception
      .meaningful(step)
      .map(({ path, before, after }) => ({ path, before: spelt(before), after: spelt(after) })),
  };
}

/** Cuts long texts and values. A very long trace also loses its middle, which shows as a jump in the numbers. */
export function slim(steps: TraceStep[], paths?: string[]): TraceStep[] {
  const long = steps.length > FIRST_STEPS + LAST_STEPS;
  return (long ? [...steps.slice(0, FIRST_STEPS), ...steps.slice(-LAST_STEPS)] : steps).map((step) => ({
    ...step,
    reason: step.reason && clip(redact(step.reason), MAX_TEXT),
    text: step.text && clip(redact(step.text), MAX_TEXT),
    changes: byInterest(step.changes, paths)
      .slice(0, MAX_CHANGES)
      .map(({ path, before, after }) => ({ path, before: brief(before), after: brief(after) })),
    moreChanges: step.changes.length > MAX_CHANGES ? step.changes.length - MAX_CHANGES : step.moreChanges,
  }));
}

const COORDINATE = /(?:^|\.)[xyz]$/;

/** What a player would notice first. */
const TOPICS = ['objective', 'inventory', 'self'] as const;

/** Changes to `paths` first, then plain values of the quest, the bag and the player, and coordinates last. */
export function byInterest(changes: TraceChange[], paths: string[] = []): TraceChange[] {
  if (changes.length < 2) return changes;
  const watched = pathMatcher(paths);
  const dullness = ({ path, before, after }: TraceChange): number => {
    if (watched(path)) return 0;
    const moving = COORDINATE.test(path) || (typeof after === 'number' && !Number.isInteger(after));
    const value = after ?? before;
    const wordy = typeof value === 'object' || (typeof value === 'string' && value.length > SHORT_VALUE);
    const topic = TOPICS.findIndex((role) => names(role, path));
    return (topic >= 0 ? 1 + topic : 4 + Number(path.includes('['))) + 5 * Number(wordy) + 10 * Number(moving);
  };
  const ranked = changes.map((change) => ({ change, rank: dullness(change) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ change }) => change);
}

/** JSON would turn NaN into null, and NaN is often the very evidence. */
function spelt(value: Json | undefined): Json | undefined {
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}

function brief(value: Json | undefined): Json | undefined {
  if (typeof value === 'string') return clip(redact(value), MAX_VALUE);
  if (typeof value !== 'object' || value === null) return value;
  const text = JSON.stringify(redactJson(value));
  return text.length <= MAX_VALUE ? value : clip(text, MAX_VALUE);
}
