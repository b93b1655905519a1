import type { Action, Json } from '../game/contract.ts';
import type { Session } from '../game/session.ts';
import { type PlayerName, type Step, stepsTo } from '../game/step.ts';
import { redact, redactJson } from './secrets.ts';
import { clip } from './text.ts';

export interface TraceChange {
  path: string;
  before?: Json;
  after?: Json;
}

/** A step as reports show it. Long texts and values are cut short. */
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
const MAX_TEXT = 600;
const FIRST_STEPS = 100;
const LAST_STEPS = 2400;

export function traceOf<State>(session: Session<State>, last: Step<State>): TraceStep[] {
  return bounded(stepsTo(last)).map((step) => traceStep(session, step));
}

/** A very long list loses its middle, which shows as a jump in the steps' numbers. */
export function bounded<T>(steps: T[]): T[] {
  return steps.length <= FIRST_STEPS + LAST_STEPS
    ? steps
    : [...steps.slice(0, FIRST_STEPS), ...steps.slice(-LAST_STEPS)];
}

export function traceStep<State>({ perception }: Session<State>, step: Step<State>): TraceStep {
  const changes = perception.meaningful(step);
  return {
    number: step.number,
    action: step.action,
    label: perception.label(step.action, step.before ?? step),
    by: step.by,
    reason: step.reason && clip(redact(step.reason), MAX_TEXT),
    text: step.text ? clip(redact(step.text), MAX_TEXT) : undefined,
    rejected: step.rejected || undefined,
    changes: changes
      .slice(0, MAX_CHANGES)
      .map(({ path, before, after }) => ({ path, before: brief(before), after: brief(after) })),
    moreChanges: changes.length > MAX_CHANGES ? changes.length - MAX_CHANGES : undefined,
  };
}

function brief(value: Json | undefined): Json | undefined {
  // JSON would turn NaN into null, and NaN is often the very evidence.
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (typeof value === 'string') return clip(redact(value), MAX_VALUE);
  if (typeof value !== 'object' || value === null) return value;
  const text = JSON.stringify(redactJson(value));
  return text.length <= MAX_VALUE ? value : clip(text, MAX_VALUE);
}
