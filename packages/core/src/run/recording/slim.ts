import type { Json } from '../../contract/game.ts';
import type { TraceStep } from '../../contract/trace.ts';
import { byInterest } from '../../contract/trace.ts';
import { redact, redactJson } from '../../lib/secrets.ts';
import { clip } from '../../lib/text.ts';

const MAX_TRACE_CHANGES = 30;
const MAX_VALUE = 160;
const MAX_TRACE_TEXT = 600;
const FIRST_STEPS = 100;
const LAST_STEPS = 2400;

/** Cuts long texts and values. A very long trace also loses its middle, which shows as a jump in the numbers. */
export function slim(steps: TraceStep[], paths?: string[]): TraceStep[] {
  const long = steps.length > FIRST_STEPS + LAST_STEPS;
  return (long ? [...steps.slice(0, FIRST_STEPS), ...steps.slice(-LAST_STEPS)] : steps).map((step) => ({
    ...step,
    reason: step.reason && clip(redact(step.reason), MAX_TRACE_TEXT),
    text: step.text && clip(redact(step.text), MAX_TRACE_TEXT),
    changes: byInterest(step.changes, paths)
      .slice(0, MAX_TRACE_CHANGES)
      .map((change) => ({ ...change, before: brief(change.before), after: brief(change.after) })),
    moreChanges: step.changes.length > MAX_TRACE_CHANGES ? step.changes.length - MAX_TRACE_CHANGES : step.moreChanges,
  }));
}

function brief(value: Json | undefined): Json | undefined {
  if (typeof value === 'string') return clip(redact(value), MAX_VALUE);
  if (typeof value !== 'object' || value === null) return value;
  const text = JSON.stringify(redactJson(value));
  return text.length <= MAX_VALUE ? value : clip(text, MAX_VALUE);
}
