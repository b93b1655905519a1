import type { Step } from '../contract/step.ts';
import type { Change } from '../lib/snapshot.ts';
import { identify } from '../replay/identity.ts';
import { aimOf, type RouteStep } from '../replay/route.ts';
import { isOffered, sameAction } from '../session/offers.ts';
import type { Session } from '../session/session.ts';
import { onlyAnswersPopUp } from './pop-ups.ts';

const MOST_FIELDS = 3;
/** A field that this many kinds of action change says little about any of them. */
const TOO_MANY_KINDS = 4;

/**
 * Consecutive steps with the same action. A pop-up in the middle of a fight does not end it, and is left out unless
 * `whole` is set: for play that cannot be checked, or that failed its check without them.
 */
export function runsIn<State>(session: Session<State>, steps: readonly Step<State>[], whole = false): Step<State>[][] {
  const runs: Step<State>[][] = [];
  for (const [index, step] of steps.entries()) {
    const run = runs.at(-1);
    const last = run?.at(-1);
    const next = steps[index + 1]?.action;
    const interrupts = last && next && sameAction(last.action, next) && !isOffered(session, next, step.before ?? step);
    if (!whole && interrupts && onlyAnswersPopUp(session, step)) continue;
    if (last?.rejected === step.rejected && sameAction(last.action, step.action)) run?.push(step);
    else runs.push([step]);
  }
  return runs;
}

/** One route step for each run, saying what its action meant and how to tell that it worked. */
export function recordRuns<State>(session: Session<State>, runs: readonly Step<State>[][]): RouteStep[] {
  const steps = runs.flat();
  const changers = new Map<string, Set<Step<State>>>();
  for (const step of steps) {
    for (const { field } of session.perception.meaningful(step))
      changers.set(field, (changers.get(field) ?? new Set()).add(step));
  }
  const telling = new Set<string>();
  for (const [field, by] of changers) {
    const kinds = new Set([...by].map(({ action }) => action.kind)).size;
    if (kinds < TOO_MANY_KINDS && (kinds === 1 || by.size < steps.length)) telling.add(field);
  }
  return runs.map((run) => {
    const { action, rejected, before } = run[0] as Step<State>;
    const at = before as Step<State>;
    const answersPopUp = run.every((step) => onlyAnswersPopUp(session, step));
    return {
      do: action,
      ...identify(session, action, at),
      times: run.length > 1 ? run.length : undefined,
      changes: answersPopUp && run.length === 1 ? undefined : signsOfWork(run, telling),
      optional: answersPopUp || undefined,
      refused: rejected || undefined,
      unlisted: !isOffered(session, action, at) || undefined,
    };
  });
}

export function record<State>(session: Session<State>, steps: readonly Step<State>[], whole = false): RouteStep[] {
  return recordRuns(session, runsIn(session, steps, whole));
}

/** Keeps what two plays of one route agree on, which leaves out ids and changes that were chance. */
export function agreed(first: readonly RouteStep[], second: readonly RouteStep[]): RouteStep[] {
  const partners = second.filter(({ optional }) => !optional);
  let next = 0;
  return first.map((step) => {
    const partner = step.optional ? undefined : partners[next];
    if (!partner || !sameAction(aimOf(partner), aimOf(step))) return step;
    next++;
    const changes = Object.entries(step.changes ?? {}).filter(([field, count]) => partner.changes?.[field] === count);
    const { do: action, means, mayMean, ...rest } = step;
    const varied = Object.entries({ ...means, ...mayMean }).filter(([param]) => action[param] !== partner.do[param]);
    return {
      do: { ...action, ...Object.fromEntries(varied) },
      means: varied.length > 0 ? { ...means, ...Object.fromEntries(varied) } : means,
      ...rest,
      changes: changes.length > 0 ? Object.fromEntries(changes) : undefined,
    };
  });
}

/** What the last repeat did that the others did not, such as a kill; or else what they all did. */
function signsOfWork<State>(run: readonly Step<State>[], telling: Set<string>): RouteStep['changes'] {
  const signs = new Map<string, { count: number; rank: number }>();
  for (const change of (run.at(-1) as Step<State>).changes) {
    const { field } = change;
    if (!telling.has(field) || signs.has(field)) continue;
    const count = run.filter(({ changes }) => changes.some((other) => other.field === field)).length;
    signs.set(field, { count, rank: (count === run.length ? 2 : 0) + (isEvent(change) ? 0 : 1) });
  }
  const best = Math.min(...[...signs.values()].map(({ rank }) => rank));
  const chosen = [...signs]
    .filter(([, { rank }]) => rank === best)
    .sort(([one], [other]) => one.length - other.length || (one < other ? -1 : 1))
    .slice(0, MOST_FIELDS);
  return chosen.length > 0 ? Object.fromEntries(chosen.map(([field, { count }]) => [field, count])) : undefined;
}

/** Something happened, as against an amount having moved. */
function isEvent({ before, after }: Change): boolean {
  return typeof before !== 'number' || typeof after !== 'number' || after === before + 1;
}
