import type { Action, Json } from '../game/contract.ts';
import type { Session } from '../game/session.ts';
import { type PlayerName, type Step, stepsTo } from '../game/step.ts';

/** A step as reports show it. */
export interface TraceStep {
  number: number;
  action: Action;
  /** The action in words, with names for ids. */
  label: string;
  by: PlayerName;
  reason?: string;
  text?: string;
  rejected?: boolean;
  changes: { path: string; before?: Json; after?: Json }[];
}

export function traceOf<State>({ perception }: Session<State>, last: Step<State>): TraceStep[] {
  return stepsTo(last).map((step) => ({
    number: step.number,
    action: step.action,
    label: perception.label(step.action, step.before ?? step),
    by: step.by,
    reason: step.reason,
    text: step.text,
    rejected: step.rejected,
    changes: perception.meaningful(step).map(({ path, before, after }) => ({ path, before, after })),
  }));
}
