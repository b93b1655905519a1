import type { Violation } from '../../contract/oracle.ts';
import { actionText, type Step } from '../../contract/step.ts';
import { hashText } from '../../lib/hash.ts';
import type { Session } from '../../session/session.ts';
import { changesText } from '../evidence.ts';
import { Book, type Lead } from './book.ts';
import { suspicionsIn } from './leads.ts';

const MOST_STEPS = 4000;
const MOST_PINNED = 6000;
const MOST_OF_AN_ACTION = 150;
const MOST_CHANGES = 40;
const MOST_TEXT = 2000;
/** A suspicion is dated by the first of these at which the steps so far would have raised it. */
const MILESTONES = [50, 100, 200, 500, 1000, 2000];

interface Kept {
  step: Step<unknown>;
  spent: number;
}

/**
 * Keeps a hunt's steps, and reads them side by side when it is over: the text against the state, one action against
 * its like, and both against the docs. A step oracle must judge with what it has seen so far; this has seen it all.
 */
export function startAudit<State>(session: Session<State>): () => void {
  const kept = new Map<number, Kept>();
  const counts = new Map<string, number>();
  const pinned = new Set<Step<State>>();
  /** A step that is kept holds its whole line in memory. False if there is no room for that. */
  const pin = (last: Step<State>, room: number): boolean => {
    const line: Step<State>[] = [];
    for (let step: Step<State> | undefined = last; step && !pinned.has(step); step = step.before) {
      if (pinned.size + line.push(step) > room) return false;
    }
    for (const step of line) pinned.add(step);
    return true;
  };
  const stop = session.onStep((step) => {
    const { passive, fault, changes, text, action, rejected } = step;
    if (passive || fault || changes.length > MOST_CHANGES || text.length > MOST_TEXT) return;
    if (step.acceptedUnoffered) return;
    const label = actionText(action);
    // What a refusal shows lies in the state that it was refused in.
    const outcome =
      rejected || changes.length === 0
        ? step.before?.number
        : changes.map(({ path, before, after }) => [path, before, after]);
    const key = hashText(JSON.stringify([label, text, outcome]));
    const known = kept.get(key);
    if (known && known.step.number > step.number && pin(step, MOST_PINNED)) known.step = step as Step<unknown>;
    if (known || kept.size >= MOST_STEPS || (counts.get(label) ?? 0) >= MOST_OF_AN_ACTION) return;
    if (!pin(step, counts.has(label) ? MOST_PINNED : 2 * MOST_PINNED)) return;
    counts.set(label, (counts.get(label) ?? 0) + 1);
    kept.set(key, { step: step as Step<unknown>, spent: session.usage.actions });
  });
  return () => {
    stop();
    const { referee, perception, usage } = session;
    const upTo = (actions: number): ReturnType<typeof suspicionsIn> => {
      const steps = [...kept.values()].filter(({ spent }) => spent <= actions).map(({ step }) => step);
      return steps.length > 0
        ? suspicionsIn(new Book(steps, referee.docs, (field) => perception.noise.covers(field)))
        : [];
    };
    const suspicions = upTo(usage.actions);
    const dates = new Map<string, number>();
    for (const actions of MILESTONES.filter((milestone) => milestone < usage.actions)) {
      if (suspicions.every(({ lead }) => dates.has(lead.cause))) break;
      for (const { lead } of upTo(actions)) if (!dates.has(lead.cause)) dates.set(lead.cause, actions);
    }
    for (const { lead, step, at } of suspicions) {
      const like = (other: Step<State>): Violation | false => {
        const again = at(other);
        return again !== undefined && violationOf(again);
      };
      referee.report(violationOf(lead), step as Step<State>, {
        like,
        spent: dates.get(lead.cause) ?? usage.actions,
      });
    }
  };
}

function violationOf({ path, observed, ...said }: Lead): Violation {
  const shown = typeof observed === 'string' ? observed : changesText(observed);
  return { ...said, status: 'suspected', observed: shown, paths: path === undefined ? [] : [path] };
}
