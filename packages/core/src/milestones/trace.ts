import type { Action, Json, Observation } from '../contract/game.ts';
import type { Run } from '../contract/run.ts';
import { actionText, type Step, stepsTo } from '../contract/step.ts';
import type { TraceChange } from '../contract/trace.ts';
import { identityOf, isRecord } from '../lib/paths.ts';
import { changesByPosition, snapshot } from '../lib/snapshot.ts';
import { meaningOf } from '../perception/meaning.ts';
import type { Session } from '../session/session.ts';
import { meets, type Requirements, type Value } from './file.ts';

export interface ValueChange {
  before?: Value;
  after?: Value;
  /** It came with a whole new object, as scenery does. */
  inPassing?: boolean;
}

export interface Moment {
  label: string;
  rejected?: boolean;
  text?: string;
  /** By path, the plain values that changed. */
  shifts: Map<string, ValueChange>;
  /** The labels of what was on offer afterwards, where that is known. */
  offered?: () => string[] | undefined;
}

/** Play as milestones see it. The first moment is the start. */
export interface Trace {
  moments: Moment[];
  /** Whether `done` held, if a run is there to say. A player's own claim never counts. */
  completed?: boolean;
  /** A crash, a hang, a logged error or a broken rule. */
  trouble?: string;
  /** The keys that the top of the state had at any time, where whole states are known. */
  keys?: Set<string>;
}

/** What a user gives: the first observation, and then each action with the observation that followed it. */
export type RecordedStep = Observation<unknown> & { action?: Action | string };

const FEW_NEW_OBJECTS = 2;

export function traceOfSteps<State>(
  session: Session<State>,
  last: Step<State>,
  start: Step<State>,
  withNoise: boolean,
): Trace {
  const { perception } = session;
  const steps = stepsTo(last, start.number);
  // A milestone may name a list's item by its index, which means whatever stands there now.
  const changesAt = ({ state, previous }: Step<State>): TraceChange[] =>
    changesByPosition(state, previous as Json).filter(({ field }) => withNoise || !perception.noise.covers(field));
  const moments = [start, ...steps].map((step, index) => ({
    label: perception.label(step.action, step.before ?? step),
    rejected: step.rejected,
    text: step.text,
    shifts: index === 0 ? shiftsAtStart(step.state) : shiftsIn(changesAt(step)),
    offered: () => step.actions?.map((action) => perception.label(action, step)),
  }));
  const troubles = steps.flatMap(({ violations, number }) =>
    violations.filter(({ status }) => status === 'confirmed').map(({ title }) => `${title} (step ${number})`),
  );
  const keys = new Set([start, ...steps].flatMap(({ state }) => Object.keys(state ?? {})));
  return { moments, trouble: troubles[0], keys };
}

export function traceOfRun({ trace = [], completed, findings }: Run): Trace {
  const moments = trace.map(({ label, rejected, text, changes }) => ({
    label,
    rejected,
    text,
    shifts: shiftsIn(changes),
  }));
  const finding = findings.find(({ status }) => status === 'confirmed');
  return { moments: [{ label: '', shifts: new Map() }, ...moments], completed, trouble: finding?.title };
}

export function traceOfRecording(steps: readonly RecordedStep[]): Trace {
  let previous: Json | undefined;
  let trouble: string | undefined;
  const moments = steps.map(({ action, state: raw, rejected, text, actions, errors }, index): Moment => {
    const { state } = snapshot(raw, previous);
    const shifts = previous === undefined ? shiftsAtStart(state) : shiftsIn(changesByPosition(state, previous));
    const label = isRecord(action) ? actionText(meaningOf(action, previous)) : (action ?? '');
    previous = state;
    if (errors?.length) trouble ??= `the game reported "${errors[0]}" (step ${index})`;
    const offered = (): string[] | undefined => actions?.map((offer) => actionText(meaningOf(offer, state)));
    return { label, rejected, text, offered, shifts };
  });
  return { moments, trouble };
}

/** A path's value after each moment. `start` stands in where the trace never shows one. */
export function valuesOf({ moments }: Trace, path: string, start?: Value): (Value | undefined)[] {
  const first = moments.find(({ shifts }) => shifts.has(path))?.shifts.get(path);
  let value = first ? first.before : start;
  return moments.map(({ shifts }) => {
    const shift = shifts.get(path);
    if (shift) value = shift.after;
    return value;
  });
}

/** For each moment, whether all the conditions held after it. */
export function heldIn(trace: Trace, conditions: Requirements, start: Record<string, Value> = {}): boolean[] {
  const columns = Object.entries(conditions).map(([path, condition]) =>
    valuesOf(trace, path, start[path]).map((value) => meets(condition, value)),
  );
  return trace.moments.map((_, step) => columns.every((column) => column[step]));
}

function shiftsAtStart(state: unknown): Map<string, ValueChange> {
  return shiftsIn([{ path: '', after: state as Json }]);
}

export function shiftsIn(changes: readonly TraceChange[]): Map<string, ValueChange> {
  const shifts = new Map<string, ValueChange>();
  const isObject = (value: Json | undefined): boolean => typeof value === 'object' && value !== null;
  const crowded = changes.filter(({ before, after }) => isObject(before) || isObject(after)).length > FEW_NEW_OBJECTS;
  for (const { path, before, after } of changes) {
    eachLeaf(before, path, (leaf, value) => shifts.set(leaf, { ...shifts.get(leaf), before: value }));
    const inPassing = crowded && isObject(after);
    eachLeaf(after, path, (leaf, value) => shifts.set(leaf, { ...shifts.get(leaf), after: value, inPassing }));
  }
  return shifts;
}

/** Paths are written as in a step's changes. */
function eachLeaf(value: Json | undefined, path: string, visit: (path: string, value: Value) => void): void {
  if (Array.isArray(value)) {
    value.forEach((item, index) => {
      eachLeaf(
        item,
        `${path}[${typeof item === 'string' && item.length > 2 ? item : (identityOf(item) ?? index)}]`,
        visit,
      );
    });
  } else if (isRecord(value)) {
    for (const [key, child] of Object.entries(value)) eachLeaf(child, path === '' ? key : `${path}.${key}`, visit);
  } else if (value !== undefined) visit(path, value);
}
