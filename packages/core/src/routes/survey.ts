// Finds which stretches of a new route depend on chance or timing, by playing it in games of other seeds.
import { type Step, stepsTo } from '../contract/step.ts';
import { Bindings } from '../replay/bindings.ts';
import { type FieldTest, labelOf, type RouteStep } from '../replay/route.ts';
import type { Goal } from '../session/goal.ts';
import { offersAt } from '../session/offers.ts';
import type { Session } from '../session/session.ts';
import { achievementsIn, isMet } from './achievement.ts';
import { gameCounter, MOST_SEEDS } from './follow.ts';
import { type Polished, retake } from './polish.ts';
import { agreed, record } from './record.ts';
import { glimpseOf, playStretch } from './stretch.ts';
import { offRoute } from './walk.ts';

const ACTIONS_FOR_A_LEG = 120;
const MOST_LOST_GAMES = 3;
/** So many games must have needed a loose step before a game that does not is taken to have changed. */
const GAMES_TO_BE_NEEDED = 4;

/** The route with its loose stretches marked. It stays a hint only if it failed its check and every game here. */
export async function survey<State>(
  session: Session<State>,
  goal: Goal<State>,
  polished: Polished<State>,
): Promise<Polished<State>> {
  const { route, runs } = polished;
  if (!runs) return polished;
  const { seed, routes } = session.settings;
  const surveyor = new Surveyor(session, offRoute(goal), route.steps, runs);
  const limit = { seconds: Math.min(routes.shortenSeconds, session.budgets.msLeft / 2000), setting: 'routes' };
  const endings = new Set([session.perception.key(polished.last)]);
  const playsOn = gameCounter(session, MOST_SEEDS);
  const work = async (): Promise<void> => {
    for (let game = route.hint ? 0 : 1; surveyor.lost < MOST_LOST_GAMES && playsOn(endings.size > 1); game++) {
      if ((await session.reset('route', seed + game)).fault) return;
      await retake(session, stepsTo(goal.start));
      await surveyor.play();
      if (session.current.fault) return;
      endings.add(session.perception.key(session.current));
    }
  };
  await session.referee.unrecorded(() => session.budgets.within(limit, work));
  return {
    ...polished,
    route: {
      steps: surveyor.marked(route.hint ? [] : stepsTo(polished.last)),
      hint: (route.hint && surveyor.won === 0) || undefined,
    },
  };
}

/** How one step fared in the other games. */
interface StepRecord {
  /** It was the first of its leg to go otherwise than written. */
  varied: boolean;
  /** A game did without it. */
  spared: boolean;
  /** Games that got to its leg, and through it. */
  tried: number;
  passed: number;
  /** Games in which it was blocked, and that had shown something else than the recorded one by then. */
  foreseen: number;
}

class Surveyor<State> {
  won = 0;
  lost = 0;
  private readonly session: Session<State>;
  private readonly goal: Goal<State>;
  private steps: RouteStep[];
  /** By the index of each leg's last step, what the leg achieves. */
  private readonly aims: Map<number, FieldTest[]>;
  private readonly tallies: StepRecord[];
  /** The game before each step, as it was recorded. */
  private readonly recorded: Step<State>[];

  constructor(session: Session<State>, goal: Goal<State>, steps: RouteStep[], runs: Step<State>[][]) {
    this.session = session;
    this.goal = goal;
    this.steps = steps;
    this.recorded = runs.map(([first]) => first?.before as Step<State>);
    const aims = [...achievementsIn(session, runs)];
    this.aims = new Map(aims.filter(([index]) => !steps[index]?.optional && !steps[index]?.refused));
    this.tallies = steps.map(() => ({ varied: false, spared: false, tried: 0, foreseen: 0, passed: 0 }));
  }

  /** Plays one game, with every leg as if it were loose. */
  async play(): Promise<void> {
    const { session, goal, aims } = this;
    const bindings = new Bindings(session);
    const start: Step<State> = session.current;
    let missed: number | undefined;
    let isExact = true;
    for (const [from, to] of this.legs()) {
      const until = aims.get(to);
      const leg = this.steps.slice(from, to + 1).map((step, at) => (from + at === to ? { ...step, until } : step));
      const next = this.steps[to + 1];
      const leadsOn = (at: Step<State>): boolean =>
        !next ||
        next.optional ||
        next.unlisted ||
        (offersAt(session, at)?.some(({ kind }) => kind === next.do.kind) ?? true);
      // Where the next step has yet to come on offer, that tells the conditions that matter from the others.
      const began = session.current;
      const isDone = leadsOn(began)
        ? undefined
        : (state: State, at: Step<State>) => leadsOn(at) && !!until?.some((condition) => isMet(condition, state));
      const onBlocked = (position: number, at: Step<State>): boolean => {
        const differs = glimpseOf(at) !== glimpseOf(this.recorded[from + position] as Step<State>);
        (this.tallies[from + position] as StepRecord).foreseen += Number(differs);
        return false;
      };
      const how = { onBlocked, forwardOnly: false, isLast: !until, bindings, actions: ACTIONS_FOR_A_LEG, isDone };
      const { achieved, variedAt, unused } = await playStretch(session, goal, leg, how);
      isExact &&= variedAt === undefined;
      for (const [at, tally] of this.tallies.slice(from, to + 1).entries()) {
        tally.varied ||= at === variedAt;
        tally.spared ||= unused.includes(leg[at] as RouteStep);
        tally.tried++;
        tally.passed += Number(achieved);
      }
      if (!achieved && (missed !== undefined || session.current.over || session.current.fault)) break;
      // The game went on without it, so it was luck and no progress.
      if (achieved && missed !== undefined) aims.delete(missed);
      missed = achieved ? undefined : to;
      const early = stepsTo(session.current, began.number).filter((at) => !leadsOn(at));
      const met = until?.filter((condition) => isMet(condition, session.current.state)) ?? [];
      const telling = met.filter((condition) => !early.some(({ state }) => isMet(condition, state)));
      if (achieved && met.length > 0) aims.set(to, telling.length > 0 ? telling : met);
    }
    if (goal.reached(session.current)) this.won++;
    else this.lost++;
    if (isExact) this.steps = agreed(this.steps, record(session, stepsTo(session.current, start.number)));
  }

  /** `checked` is a second game of the recorded seed. */
  marked(checked: Step<State>[]): RouteStep[] {
    const { steps, tallies, aims } = this;
    // Where other games never get, as in a world that each seed lays out anew, nothing is known to be firm.
    const isUnknown = (index: number): boolean => this.lost > 1 && tallies[index]?.passed === 0;
    for (const index of aims.keys()) if (isUnknown(index)) aims.delete(index);
    // The same action elsewhere only happened to go as written.
    const labels = new Set(steps.filter((step, index) => tallies[index]?.varied && !step.optional).map(labelOf));
    return this.legs().flatMap(([from, to]) => {
      const leg = steps.slice(from, to + 1);
      let loose = false;
      return leg.map((step, at): RouteStep => {
        const { varied, spared, tried, foreseen, passed } = tallies[from + at] as StepRecord;
        loose ||= varied || labels.has(labelOf(step)) || isUnknown(from + at);
        if (!loose) return step;
        // Where several cards are played, it was luck that one of them always came.
        const isAlone = leg.every((other) => other.do.kind !== step.do.kind || labelOf(other) === labelOf(step));
        const needed = (isAlone && !spared && passed >= GAMES_TO_BE_NEEDED && !step.optional) || undefined;
        const before = this.recorded[from + at] as Step<State>;
        const again = checked[before.number]?.before;
        const glimpse = again && foreseen === tried && tried !== 1 ? glimpseOf(again) : undefined;
        const seen = glimpse && glimpse === glimpseOf(before) ? glimpse : undefined;
        return { ...step, loose, needed, seen, until: from + at === to ? aims.get(to) : undefined };
      });
    });
  }

  private legs(): [from: number, to: number][] {
    const ends = [...this.aims.keys(), this.steps.length - 1];
    return ends.map((to, at) => [(ends[at - 1] ?? -1) + 1, to]);
  }
}
