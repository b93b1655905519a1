import { type Step, stepsTo } from '../contract/step.ts';
import { record, recordRuns, runsIn } from '../routes/record.ts';
import type { RouteStep } from '../routes/route.ts';
import type { Goal } from '../session/goal.ts';
import type { Session } from '../session/session.ts';
import { Follower } from './follow.ts';
import { Roads } from './roads.ts';

/** Something to do, and where. The walk there is worked out afresh, so that dropping a deed drops its walk. */
export interface Deed {
  step: RouteStep;
  place: string | undefined;
}

export interface Bounds<State> {
  /** How many steps at the start stay as they are. */
  keep?: number;
  /** And how many at the end. */
  keepLast?: number;
  /** A further condition on a shorter way. */
  accept?: (last: Step<State>) => boolean;
}

const FEW_REFUSALS = 4;

/** Plays lists of deeds from fresh games, and remembers the best way to the goal that one of them took. */
export class Trials<State> {
  best: Step<State>;
  /** Tries since the best last got better. */
  fruitless = 0;
  faulted = false;
  private readonly session: Session<State>;
  private readonly goal: Pick<Goal<State>, 'reached'>;
  private readonly accept: Bounds<State>['accept'];
  private readonly prefix: RouteStep[];
  private readonly tail: Deed[];
  private readonly roads: Roads<State>;
  private size: Size;

  constructor(
    session: Session<State>,
    goal: Pick<Goal<State>, 'reached'>,
    last: Step<State>,
    { keep = 0, keepLast = 0, accept }: Bounds<State>,
  ) {
    const whole = stepsTo(last);
    this.session = session;
    this.goal = goal;
    this.accept = accept;
    this.prefix = record(session, whole.slice(0, keep));
    this.tail = deedsIn(session, whole.slice(Math.max(keep, whole.length - keepLast)));
    this.roads = new Roads(session, whole);
    this.best = last;
    this.size = sizeOf(session, last);
  }

  /** Plays the deeds that can be done, and resolves with them if they reach the goal in a way no worse than the best. */
  readonly test = async (deeds: Deed[]): Promise<Deed[] | undefined> => {
    const { session, roads, tail } = this;
    session.budgets.check();
    this.fruitless++;
    await session.reset('proof');
    const follower = new Follower(session, this.goal, { by: 'proof' });
    for (const step of this.prefix) if (!follower.reached) await follower.take(step);
    const used: Deed[] = [];
    let refusals = 0;
    for (const deed of [...deeds, ...tail]) {
      const { number, over, fault } = session.current;
      if (follower.reached || over || fault || number - refusals >= this.best.number) break;
      // A line that is refused again and again has lost something that it needed.
      if (refusals > FEW_REFUSALS + used.length / 2) break;
      for (const step of roads.between(session.perception.place(session.current), deed.place)) {
        if (follower.reached) break;
        if (!(await follower.take(step))) continue;
        if (session.current.rejected && roads.close(step)) return this.test(deeds);
        break;
      }
      if (!follower.reached && (await follower.take(deed.step))) refusals += Number(session.current.rejected);
      else if (!tail.includes(deed)) used.push(deed);
    }
    const { current } = session;
    this.faulted ||= current.fault !== undefined;
    if (!follower.reached) return undefined;
    const size = sizeOf(session, current);
    if (size.moves > this.size.moves || this.accept?.(current) === false) return undefined;
    // What was refused on the way is in this game's steps, so only a game without it can be kept.
    if (refusals > 0 && used.length < deeds.length) return this.test(used);
    const gain = this.best.number - current.number || this.size.lines - size.lines;
    if (gain > 0) [this.best, this.size, this.fruitless] = [current, size, 0];
    return gain >= 0 ? used : undefined;
  };
}

interface Size {
  moves: number;
  lines: number;
}

function sizeOf<State>(session: Session<State>, last: Step<State>): Size {
  const steps = stepsTo(last);
  return { moves: steps.filter(({ rejected }) => !rejected).length, lines: runsIn(session, steps).length };
}

/** A fight is one deed, however many blows it takes. Other repeats are a deed each, since fewer may do. */
export function deedsIn<State>(session: Session<State>, steps: Step<State>[]): Deed[] {
  const placeOf = (step: Step<State>): string | undefined => session.perception.place(step.before as Step<State>);
  const runs = runsIn(session, steps, placeOf);
  return recordRuns(session, runs).flatMap((step, index): Deed | Deed[] => {
    const place = placeOf(runs[index]?.[0] as Step<State>);
    const { times = 1, changes = {} } = step;
    if (times === 1 || Object.values(changes).some((count) => count === 1)) return { step, place };
    return Array.from({ length: times }, () => ({ step: { ...step, times: undefined, changes: undefined }, place }));
  });
}
