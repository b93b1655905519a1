import { canonical } from '../game/hash.ts';
import type { Session } from '../game/session.ts';
import { type Step, stepsTo } from '../game/step.ts';
import { shrink } from '../proof/shrink.ts';
import type { Goal } from '../task/goal.ts';
import { Follower } from './follow.ts';
import { record, recordRuns, runsIn } from './record.ts';
import { isTravel, Roads } from './roads.ts';
import { labelOf, type RouteStep } from './route.ts';
import { slicesOf } from './slice.ts';

export interface ShortenOptions<State> {
  actions: number;
  /** How many steps at the start stay as they are. */
  keep?: number;
  /** And how many at the end. */
  keepLast?: number;
  /** A further condition on a shorter way. */
  accept?: (last: Step<State>) => boolean;
}

const PATIENCE = 12;

/** Something to do, and where. The walk there is worked out afresh, so that dropping a deed drops its walk. */
interface Deed {
  step: RouteStep;
  place: string | undefined;
}

/**
 * Finds a shorter way to the goal than the one that ends at `last`, and resolves with the end of the best one.
 * Each way that it accepts has been played from a fresh game.
 */
export async function shorten<State>(
  session: Session<State>,
  goal: Pick<Goal<State>, 'reached'> & Partial<Pick<Goal<State>, 'hints'>>,
  last: Step<State>,
  { actions, keep = 0, keepLast = 0, accept = () => true }: ShortenOptions<State>,
): Promise<Step<State>> {
  const { perception } = session;
  const whole = stepsTo(last);
  const prefix = record(session, whole.slice(0, keep));
  const middle = new Set(whole.slice(keep, whole.length - keepLast));
  const tail = deedsIn(session, whole.slice(keep + middle.size));
  const roads = new Roads(session, whole);
  let best = last;
  let faulted = false;
  let fruitless = 0;
  let deedCount = middle.size;

  /** Plays the deeds that can be done, and resolves with them if they reach the goal in no more steps than the best. */
  async function test(deeds: Deed[]): Promise<Deed[] | undefined> {
    session.budgets.check();
    fruitless++;
    await session.reset('proof');
    const follower = new Follower(session, goal, { by: 'proof' });
    for (const step of prefix) if (!follower.reached) await follower.take(step);
    const used: Deed[] = [];
    for (const deed of [...deeds, ...tail]) {
      const { number, over, fault } = session.current;
      if (follower.reached || over || fault || number >= best.number) break;
      for (const step of roads.between(perception.place(session.current), deed.place)) {
        if (follower.reached) break;
        if (!(await follower.take(step))) continue;
        if (session.current.rejected && roads.close(step)) return test(deeds);
        break;
      }
      if ((follower.reached || !(await follower.take(deed.step))) && !tail.includes(deed)) used.push(deed);
    }
    const { current } = session;
    faulted ||= current.fault !== undefined;
    if (!follower.reached || current.number > best.number || !accept(current)) return undefined;
    if (current.number < best.number) [best, fruitless] = [current, 0];
    deedCount = used.length;
    return used;
  }

  if (middle.size < 2 && keepLast === 0) return last;
  const limit = { actions, seconds: session.settings.routes.shortenSeconds, setting: 'routes' };
  await session.budgets.within(limit, async () => {
    let deeds = deedsIn(session, [...middle]);
    for (const guess of guesses(session, whole.slice(keep), goal.hints?.pathsRead(last) ?? [])) {
      const used = faulted
        ? undefined
        : await test(
            deedsIn(
              session,
              guess.filter((step) => middle.has(step)),
            ),
          );
      if (!used) continue;
      deeds = used;
      break;
    }
    // Proving that nothing more can go would cost more than all the rest.
    const shouldStop = (): boolean => faulted || fruitless > 2 * deedCount + PATIENCE;
    deeds = await dropGroups(deeds, test, (deed) => deed.step.do.kind, shouldStop);
    deeds = await dropGroups(deeds, test, (deed) => labelOf(deed.step), shouldStop);
    await shrink(deeds, test, { shouldStop });
  });
  return best;
}

/** Tries without each group but that of the last deed. Wandering repeats itself, so this takes out the most for the least. */
async function dropGroups(
  deeds: Deed[],
  test: (deeds: Deed[]) => Promise<Deed[] | undefined>,
  groupOf: (deed: Deed) => string,
  shouldStop: () => boolean,
): Promise<Deed[]> {
  const sizes = new Map<string, number>();
  for (const deed of deeds) sizes.set(groupOf(deed), (sizes.get(groupOf(deed)) ?? 0) + 1);
  let best = deeds;
  for (const [group, size] of [...sizes].sort(([, one], [, other]) => other - one)) {
    const candidate = best.filter((deed) => groupOf(deed) !== group || deed === best.at(-1));
    if (size > 1 && candidate.length < best.length && !shouldStop()) best = (await test(candidate)) ?? best;
  }
  return best;
}

/** Without refusals, idle steps and loops. It costs no action, and proves nothing. */
export function withoutLoops<State>({ perception }: Session<State>, steps: readonly Step<State>[]): Step<State>[] {
  const keyOf = (step: Step<State>): string => `${perception.key(step)} ${step.actions?.length}`;
  const latest = new Map(steps.slice(0, -1).map((step, index) => [keyOf(step), index]));
  const kept: Step<State>[] = [];
  for (let index = 0; index < steps.length; index++) {
    const from = (steps[index] as Step<State>).before as Step<State>;
    // A wait changes nothing that shows, and may still be needed.
    if (!steps[index]?.passive) index = Math.max(index, (latest.get(keyOf(from)) ?? -1) + 1);
    kept.push(steps[index] as Step<State>);
  }
  return kept;
}

/** Shorter lines that may well work, boldest first. */
function guesses<State>(session: Session<State>, steps: Step<State>[], goalPaths: string[]): Step<State>[][] {
  const { perception } = session;
  const last = steps.at(-1);
  const direct = withoutLoops(session, steps);
  const accepted = steps.filter((step) => !step.rejected || step === last);
  const visited = new Set<string | undefined>();
  const firstVisits = new Set(steps.filter((step) => visited.size < visited.add(perception.place(step)).size));
  const isDeed = (step: Step<State>): boolean => step === last || !isTravel(session, step);
  const lines = [
    ...slicesOf(session, steps, goalPaths),
    direct.filter(isDeed),
    accepted.filter((step) => isDeed(step) || firstVisits.has(step)),
    direct,
    accepted,
  ];
  const distinct = new Map(lines.map((line) => [canonical(line.map(({ number }) => number)), line]));
  return [...distinct.values()].filter((line) => line.length < steps.length);
}

/** A fight is one deed, however many blows it takes. Other repeats are a deed each, since fewer may do. */
function deedsIn<State>(session: Session<State>, steps: Step<State>[]): Deed[] {
  const placeOf = (step: Step<State>): string | undefined => session.perception.place(step.before as Step<State>);
  const runs = runsIn(session, steps, placeOf);
  return recordRuns(session, runs).flatMap((step, index): Deed | Deed[] => {
    const place = placeOf(runs[index]?.[0] as Step<State>);
    const { times = 1, changes = {} } = step;
    if (times === 1 || Object.values(changes).some((count) => count === 1)) return { step, place };
    return Array.from({ length: times }, () => ({ step: { ...step, times: undefined, changes: undefined }, place }));
  });
}
