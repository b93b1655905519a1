import { distance } from 'fastest-levenshtein';
import type { Action, Json } from '../contract/game.ts';
import { meaningOfStep, type RouteStep } from '../replay/route.ts';
import { isOffered, offersAt } from '../session/offers.ts';
import type { Session } from '../session/session.ts';
import type { Break } from './walk.ts';

/** A guess at what an update changed, as the route that would then fit. */
export interface Edit {
  steps: RouteStep[];
  /** It has helped if the route now holds up to this step. */
  mustPass: number;
}

const MOST_RENAMES = 3;
const MOST_RAISES = 6;

/** The usual updates, likeliest first: something takes more than it did, was renamed, or is no longer needed. */
export function editsFor<State>(
  session: Session<State>,
  steps: readonly RouteStep[],
  { index, at }: Break<State>,
  isTravel: (step: RouteStep) => boolean,
): Edit[] {
  const blocked = steps[index];
  const raises = steps
    .slice(0, index)
    .map((step, position) => ({ step, position }))
    .filter(({ step }) => !step.optional && !isTravel(step))
    .sort((one, other) => Number(!!other.step.times) - Number(!!one.step.times) || other.position - one.position)
    .slice(0, MOST_RAISES)
    .map(({ step, position }) => ({ steps: steps.with(position, raised(step, 2)), mustPass: index }));
  // What is gathered may have to be sold as well.
  const isRaised = (step: RouteStep, position: number): boolean =>
    position < index && !step.optional && !isTravel(step);
  raises.push({ steps: steps.map((step, at) => (isRaised(step, at) ? raised(step, 4) : step)), mustPass: index });
  if (!blocked) return raises;
  const dropped = { steps: steps.toSpliced(index, 1), mustPass: steps.length };
  const gone = blocked.means !== undefined || !isOffered(session, blocked.do, at);
  const offers = gone ? (offersAt(session, at) ?? []).map((offer) => session.perception.meaning(offer, at)) : [];
  const renames = renamesOf(blocked, offers, steps).map((rename) => ({
    steps: steps.map((step, position) => (position < index ? step : renamed(step, rename))),
    mustPass: index + 1,
  }));
  return [...(isTravel(blocked) && gone ? [] : raises), ...renames, dropped];
}

function raised({ changes: _changes, loose: _loose, until: _until, ...step }: RouteStep, factor: number): RouteStep {
  return { ...step, times: (step.times ?? 1) * factor + 1 };
}

type Rename = readonly [from: Json, to: Json];

/** Offers that differ from the blocked action in one word, which the route has never used. */
function renamesOf(blocked: RouteStep, offers: readonly Action[], steps: readonly RouteStep[]): Rename[] {
  const wanted = meaningOfStep(blocked);
  const used = new Set(steps.flatMap((step) => Object.values(meaningOfStep(step))));
  const found = new Map<string, { rename: Rename; unlike: number }>();
  for (const offer of offers) {
    const [param, another] = Object.keys({ ...wanted, ...offer }).filter((key) => wanted[key] !== offer[key]);
    const [from, to] = param && !another ? [wanted[param], offer[param]] : [];
    if (typeof from !== 'string' || typeof to !== 'string' || used.has(to)) continue;
    const unlike = distance(from, to) / Math.max(from.length, to.length) + Number(param === 'kind') / 4;
    found.set(to, { rename: [from, to], unlike });
  }
  const ranked = [...found.values()].sort((one, other) => one.unlike - other.unlike);
  return ranked.slice(0, MOST_RENAMES).map(({ rename }) => rename);
}

function renamed(step: RouteStep, [from, to]: Rename): RouteStep {
  const swap = <T extends object>(record: T): T =>
    Object.fromEntries(Object.entries(record).map(([param, value]) => [param, value === from ? to : value])) as T;
  if (!Object.values(meaningOfStep(step)).includes(from)) return step;
  return { ...step, do: swap(step.do), means: step.means && swap(step.means), mayMean: undefined, changes: undefined };
}
