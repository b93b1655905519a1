import type { Action } from '../contract/game.ts';
import { OBSERVE, type PlayerName, type Step, stepsTo } from '../contract/step.ts';
import { canonical } from '../lib/hash.ts';
import type { Change } from '../lib/snapshot.ts';
import { oneLine } from '../lib/text.ts';
import { Bindings } from '../replay/bindings.ts';
import { Replayer } from '../replay/replay.ts';
import type { RouteStep } from '../replay/route.ts';
import { asOffered, isOffered, sameAction } from '../session/offers.ts';
import type { Session } from '../session/session.ts';
import { dismissals, mattered, waysPastPopUp } from './pop-ups.ts';

export interface FollowOptions<State> {
  by: PlayerName;
  until?: (step: Step<State>) => boolean;
  /** Takes each step as written, with no repeat added. */
  literal?: boolean;
  /** Why live play took a step, for the reports. */
  reasons?: ReadonlyMap<RouteStep, string | undefined>;
}

const MOST_POP_UPS = 6;
const FEWEST_EXTRA_REPEATS = 3;
const LATE_EFFECT_WAIT: Action = { kind: OBSERVE, ms: 300 };

/**
 * Takes a route's steps. It may repeat a step or get past a pop-up, but it never does something else in a step's
 * place: that would be a repair, which people must see.
 */
export class Follower<State> {
  /** The small differences that it has held through, until the caller takes them. */
  readonly notes: string[] = [];
  /** How many more times than written it took the latest step, or fewer. */
  extra = 0;
  /** Whether the latest step left signs of its work. */
  worked = true;
  private readonly session: Session<State>;
  private readonly options: FollowOptions<State>;
  private readonly bindings: Bindings<State>;
  private readonly replayer: Replayer<State>;
  /** It took what looked like the way past a pop-up, and that was a move of its own. */
  private strayed = false;

  constructor(session: Session<State>, options: FollowOptions<State>, bindings = new Bindings(session)) {
    this.session = session;
    this.options = options;
    this.bindings = bindings;
    this.replayer = new Replayer(session, options);
  }

  /** Whether `until` holds. */
  get reached(): boolean {
    return this.replayer.reached;
  }

  /** Looks once more for a late effect, if the game has such things. */
  async wait(): Promise<void> {
    if (this.canAct() && this.session.supports('observe')) await this.act(LATE_EFFECT_WAIT);
  }

  /** Takes one step with its repeats. Resolves with what stood in its way, if anything did. */
  async take(step: RouteStep): Promise<string | undefined> {
    const { session } = this;
    const times = step.times ?? 1;
    const most = step.changes && !this.options.literal ? times + Math.max(FEWEST_EXTRA_REPEATS, times) : times;
    const taken: Step<State>[] = [];
    let problem: string | undefined;
    this.strayed = false;
    while (!this.reached && (taken.length < times || (taken.length < most && !showsWork(step, taken)))) {
      if (taken.length >= times) await this.closeSilentPopUp();
      // Repeats keep to the same target, even if another of its name is at hand.
      problem = await this.attempt(step, taken[0]?.action);
      if (problem) break;
      taken.push(session.current);
    }
    this.worked = this.reached || showsWork(step, taken);
    this.extra = step.optional ? 0 : taken.length - times;
    if (session.current.fault) return `ended in a ${session.current.fault.kind}`;
    if (this.strayed) return problem;
    if (taken.length === 0 && !step.optional) return step.refused ? undefined : problem;
    if (taken.length === 0) this.notes.push('its pop-up did not come');
    else if (this.extra !== 0)
      this.notes.push(`${Math.abs(this.extra)} ${this.extra > 0 ? 'more' : 'fewer'} than recorded`);
    return undefined;
  }

  private async attempt(step: RouteStep, repeated: Action | undefined): Promise<string | undefined> {
    const { session } = this;
    let firstProblem: string | undefined;
    let waited = false;
    let arrival: Step<State> | undefined;
    const answered = new Set<string>();
    for (let round = 0; round <= MOST_POP_UPS && !this.reached; round++) {
      if (!this.canAct()) return firstProblem ?? 'came after the game had ended';
      const at = session.current;
      const action = repeated ?? this.bindings.actionFor(step, at);
      let problem: string;
      if (!session.allows(action)) return 'is forbidden (forbid)';
      if (!step.unlisted && !isOffered(session, action, at)) problem = 'is not on offer';
      else {
        const { rejected, text } = await this.act(asOffered(session, action, at), this.options.reasons?.get(step));
        if (!rejected || step.refused) return undefined;
        problem = `was refused${text ? `: ${oneLine(text, 120)}` : ''}`;
      }
      firstProblem ??= problem;
      if (step.optional || !this.canAct()) break;
      const situation = (way: Action): string => canonical([way, at.text, session.perception.key(at)]);
      const way = waysPastPopUp(session, at).find(
        (candidate) =>
          !sameAction(candidate, action) && session.allows(candidate) && !answered.has(situation(candidate)),
      );
      // A foe that fell early is no pop-up, and what is offered then belongs to the next step.
      if (way && !(repeated && this.isGone(repeated, at))) {
        answered.add(situation(way));
        const label = oneLine(session.perception.label(way, at), 80);
        arrival ??= at;
        const answer = await this.act(way);
        const tookItsPlace = this.reached && !repeated;
        // Shortening may do as it likes, since what it did is recorded afresh.
        this.strayed = this.options.by === 'route' && (tookItsPlace || mattered(session, answer, arrival));
        if (this.strayed) return `${firstProblem}, and "${label}" does more than close a pop-up`;
        this.notes.push(`first "${label}", for a pop-up`);
      } else if (!waited && !repeated && this.options.by === 'route' && session.supports('observe')) {
        waited = true;
        await this.wait();
      } else break;
    }
    return this.reached ? undefined : firstProblem;
  }

  /** Some games do not refuse an action while a pop-up is open, and just ignore it. */
  private async closeSilentPopUp(): Promise<void> {
    const { session } = this;
    const { current } = session;
    if (this.options.by !== 'route' || !current.before || session.perception.meaningful(current).length > 0) return;
    let since = current;
    while (since.before && session.perception.meaningful(since).length === 0) since = since.before;
    const way = dismissals(session, since).find(
      (candidate) =>
        !sameAction(candidate, current.action) && session.allows(candidate) && isOffered(session, candidate, current),
    );
    if (!way || !this.canAct()) return;
    if (!(await this.act(way)).rejected)
      this.notes.push(`first "${session.perception.label(way, current)}", for a pop-up`);
  }

  /** Whether a step that used to do something now changes nothing, though the goal may still be reached. */
  async wasIdle(step: RouteStep, at: Step<State>): Promise<boolean> {
    const { session } = this;
    // In a game with late effects, its work may have shown a step early, or be yet to come.
    if (step.optional || step.refused || showsWork(step, [at])) return false;
    // A number that the step before moved as well is a clock or upkeep.
    const isUpkeep = ({ field, after }: Change): boolean =>
      typeof after === 'number' && at.changes.some((earlier) => earlier.field === field);
    const isIdle = (): boolean =>
      stepsTo(session.current, at.number).every((taken) => session.perception.meaningful(taken).every(isUpkeep));
    if (isIdle()) await this.wait();
    return isIdle();
  }

  private isGone(action: Action, at: Step<State>): boolean {
    const { perception } = this.session;
    return at.before !== undefined && perception.label(action, at) !== perception.label(action, at.before);
  }

  private canAct(): boolean {
    const { fault, over } = this.session.current;
    return !fault && !over;
  }

  private async act(action: Action, reason?: string): Promise<Step<State>> {
    await this.replayer.take({ action, meaning: action }, reason);
    return this.session.current;
  }
}

/** Half of the signs are enough, since loot may not drop and a field may be renamed. */
export function showsWork<State>({ changes = {} }: RouteStep, taken: readonly Step<State>[]): boolean {
  const signs = Object.entries(changes);
  const seen = signs.filter(
    ([field, count]) => taken.filter((step) => step.changes.some((change) => change.field === field)).length >= count,
  );
  return seen.length * 2 >= signs.length;
}
