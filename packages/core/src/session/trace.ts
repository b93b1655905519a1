import type { Action, Json } from '../contract/game.ts';
import { partsOf, REJOIN, withoutSeat } from '../contract/party.ts';
import { actionText, LOOK_AGAIN, OBSERVE, type Step, stepsTo } from '../contract/step.ts';
import { TOPICS, type TraceStep } from '../contract/trace.ts';
import { isRecord, type Key, valueAt } from '../lib/paths.ts';
import { names } from '../perception/english/names.ts';
import { nameOf } from '../perception/meaning.ts';
import type { Session } from './session.ts';

export function traceOf<State>(session: Session<State>, last: Step<State>): TraceStep[] {
  return stepsTo(last).map((step) => traceStep(session, step));
}

export function traceStep<State>({ perception, party }: Session<State>, step: Step<State>): TraceStep {
  const [from, to] = [perception.place(step.before ?? step), perception.place(step)];
  const ownerAt = (keys: Key[]): string | undefined => {
    const thing = valueAt(step.state, keys);
    return isRecord(thing) && perception.randomIds.covers(thing, keys) ? nameOf(thing) : undefined;
  };
  return {
    number: step.number,
    action: step.action,
    label: step.action.kind === OBSERVE ? LOOK_AGAIN : perception.label(step.action, step.before ?? step),
    lanes: party && lanesOf(perception.meaning(step.action, step.before ?? step)),
    by: step.by,
    reason: step.reason,
    text: step.text || undefined,
    rejected: step.rejected || undefined,
    travel: from === to ? undefined : { from, to },
    changes: perception.meaningful(step).map(({ path, field, keys, before, after }) => ({
      path,
      before: spelt(before),
      after: spelt(after),
      owner: ownerAt(keys.slice(0, -1)),
      topic: TOPICS.find((topic) => names(topic, path)),
      ambient: perception.isAmbient(field) || (from !== to && perception.isScenery(field)) || undefined,
    })),
  };
}

function lanesOf(action: Action): TraceStep['lanes'] {
  if (typeof action.seat !== 'string') return undefined;
  const own = partsOf(action).map((part) => [String(part.seat), actionText(withoutSeat(part))]);
  return Object.fromEntries(action.kind === REJOIN ? [[action.seat, '(drops and rejoins)'], ...own] : own);
}

/** JSON would turn NaN into null, and NaN is often the very evidence. */
function spelt(value: Json | undefined): Json | undefined {
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}
