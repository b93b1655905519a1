import type { QuantityChange } from '../../contract/effects.ts';
import { type Step, stepsTo } from '../../contract/step.ts';
import { replay } from '../../replay/replay.ts';
import { shorten } from '../../replay/shorten.ts';
import type { Goal } from '../../session/goal.ts';
import { type Move, movesTo } from '../../session/move.ts';
import type { Session } from '../../session/session.ts';
import { Planner } from '../planner/planner.ts';

/** A thing that the route held one of. */
interface KeyItem<State> {
  name: string;
  /** The route's step that gave it, or the start. */
  source: Step<State>;
  /** The route's step that used it up. */
  use?: Step<State>;
  /** Using it up opened something, or a refusal has named it. */
  needed: boolean;
}

const RECOVERING = 'trying to finish after a loss';
const DYING = 'dying';
const SEARCH_ACTIONS = 120;
const SHRINK_ACTIONS = 60;
const MOST_BY_NAME = 6;

/**
 * Finds ways to lose what the task cannot be finished without. A weak agent is ruled out by a control: the same
 * recovery that fails after the loss must succeed from the step before it.
 */
export class DeadEnds<State> {
  private readonly session: Session<State>;
  private readonly goal: Goal<State>;
  private readonly reached: (step: Step<State>) => boolean;
  private readonly route: Move[];
  /** By path. */
  private readonly items = new Map<string, KeyItem<State>>();
  /** By path and cause, the earliest loss. Undefined once it has been looked into. */
  private readonly losses = new Map<string, { path: string; step: Step<State> } | undefined>();

  constructor(session: Session<State>, goal: Goal<State>, last: Step<State>, reached: (step: Step<State>) => boolean) {
    this.session = session;
    this.goal = goal;
    this.reached = reached;
    this.route = movesTo(session, last);
    const common = new Set<string>();
    for (const step of stepsTo(last)) {
      const { gained, quantities, changes, moved } = session.perception.effects(step);
      const vitals = session.perception.vitals(step).map(({ path }) => path);
      const costs = quantities.filter(
        ({ amount, path, field }) => amount < 0 && !vitals.includes(path) && !session.perception.isAmbient(field),
      );
      // What is made from the only one of something is as rare as that was.
      const isMade = this.usedUpAt(step).some(({ path }) => this.items.has(path) && !common.has(path));
      for (const { path, name, field, after } of gained) {
        const isBought = !isMade && costs.some((cost) => cost.name !== name);
        const isDealt = gained.some((other) => other.field === field && other.path !== path);
        if (after > 1 || isBought || isDealt || this.items.has(path)) common.add(path);
        this.items.set(path, { name, source: step, needed: false });
      }
      for (const { path, name, field } of this.usedUpAt(step)) {
        // What only changes numbers, as a potion does, makes a task easier and not possible.
        const opens = changes.some((change) => typeof change.after !== 'number' && !change.field.startsWith(field));
        this.items.set(path, { name, source: goal.start, ...this.items.get(path), use: step, needed: opens || moved });
      }
    }
    for (const path of common) this.items.delete(path);
  }

  get hasLoss(): boolean {
    return this.nextLoss() !== undefined;
  }

  /** The route's steps that gave what it needed. */
  sources(): Step<State>[] {
    return [...this.items.values()].filter(({ needed }) => needed).map(({ source }) => source);
  }

  learn(step: Step<State>): void {
    if (step.fault || step.acceptedUnoffered) return;
    const { label, gained } = this.session.perception.effects(step);
    for (const item of step.rejected ? this.items.values() : []) {
      item.needed ||= holdsName(step.text, item.name) && !holdsName(label, item.name);
    }
    for (const { path, after } of gained) if (after > 1) this.items.delete(path);
    // Under another seed the route may fail with nothing lost.
    if (step.reason === RECOVERING || step.over || step.seed !== this.goal.start.seed) return;
    const lost = this.lostAt(step);
    for (const path of lost.length === 0 || stepsTo(step).some(this.reached) ? [] : lost) {
      const key = `${path} ${this.causeOf(step)}`;
      const known = this.losses.get(key);
      if (!this.losses.has(key) || (known && known.step.number > step.number)) this.losses.set(key, { path, step });
    }
  }

  /** Looks into one loss. */
  async examine(): Promise<void> {
    const { session } = this;
    const [key, loss] = this.nextLoss() ?? [];
    if (!key || !loss) return;
    this.losses.set(key, undefined);
    const item = this.items.get(loss.path) as KeyItem<State>;
    const cause = this.causeOf(loss.step);
    const shows = (step: Step<State>): boolean => this.causeOf(step) === cause && this.lostAt(step).includes(loss.path);
    // A long line may have spoiled the task in other ways. A short one keeps what the route had got ready.
    const isShort = loss.step.number <= (item.use ?? item.source).number + 1;
    const limit = { actions: SHRINK_ACTIONS, setting: 'explore' };
    const lost = isShort ? loss.step : await shorten(session, loss.step, { shows, limit });
    if ((await this.recover(lost, loss.path)) !== 'stuck') return;
    const labelOf = (step: Step<State>): string => session.perception.effects(step).label;
    const retry = stepsTo(session.current, lost.number).find(
      (step) => !step.rejected && labelOf(step) === labelOf(item.source),
    );
    // Where what once gave the thing was done again in vain, the repro goes on to show that.
    const asksInVain = (step: Step<State>): boolean =>
      step.text === retry?.text &&
      labelOf(step) === labelOf(retry) &&
      session.perception.effects(step).gained.length === 0 &&
      stepsTo(step).some(shows);
    // One step before dying is no fair place for the control to start from, so there the route itself serves.
    if (cause !== DYING) {
      // The control for turning back goes on from beyond the passage.
      const done = this.turnedBack(lost) ? item.use?.number : 0;
      if ((await this.recover(lost.before as Step<State>, undefined, done)) !== 'recovered') return;
    }
    const culprit = cause === DYING ? DYING : `"${labelOf(lost)}"`;
    session.referee.report(
      {
        kind: 'stuck',
        status: 'suspected',
        title: `the task cannot be finished once ${culprit} has taken the ${item.name}`,
        cause: `lost ${item.name}`,
        expected: `a way to get the ${item.name} back, or the game to say that it is over`,
        observed: `neither the route nor ${SEARCH_ACTIONS} actions of search got it back; with it, the task could be finished`,
      },
      retry ?? lost,
      { like: retry ? asksInVain : shows },
    );
  }

  private nextLoss(): [string, { path: string; step: Step<State> } | undefined] | undefined {
    return [...this.losses].find(([, loss]) => loss && this.items.get(loss.path)?.needed);
  }

  private causeOf(step: Step<State>): string {
    const { perception } = this.session;
    return perception.vitals(step).some(({ value }) => value <= 0) ? DYING : perception.effects(step).verb;
  }

  /** Moving a thing from the bag to a slot or a shelf does not use it up. */
  private usedUpAt(step: Step<State>): QuantityChange[] {
    const { lost, gained } = this.session.perception.effects(step);
    return lost.filter(({ name, after }) => after === 0 && !gained.some((other) => other.name === name));
  }

  private turnedBack(step: Step<State>): boolean {
    const { places } = this.session.perception;
    const earlier = step.before?.before;
    return earlier !== undefined && places.isTravel(step) && places.placeOf(step) === places.placeOf(earlier);
  }

  /** The key items that went otherwise than on the route. What a passage took is lost by coming straight back. */
  private lostAt(step: Step<State>): string[] {
    const { perception } = this.session;
    const isProper = ({ use }: KeyItem<State>): boolean =>
      use !== undefined && perception.effects(use).label === perception.effects(step).label;
    const paid = this.turnedBack(step) ? this.usedUpAt(step.before as Step<State>) : [];
    return [...paid, ...this.usedUpAt(step)]
      .map(({ path }) => path)
      .filter((path) => this.items.has(path) && !isProper(this.items.get(path) as KeyItem<State>));
  }

  /** Tries to get the thing back or else to finish: by its name, by the route again, and by search. */
  private async recover(from: Step<State>, path?: string, skipped = 0): Promise<'recovered' | 'stuck' | 'unknown'> {
    const { session } = this;
    const { perception } = session;
    if (!perception.sameState(await session.checkpoints.returnTo(from), from)) return 'unknown';
    const until = (step: Step<State>): boolean =>
      this.reached(step) || perception.effects(step).gained.some((gain) => gain.path === path);
    const options = { by: 'probe', reason: RECOVERING, navigate: true, until } as const;
    const name = path && this.items.get(path)?.name;
    const offered = session
      .offered()
      .map((action) => ({ action, meaning: perception.meaning(action, from), offered: true }));
    const byName = offered.filter(({ action }) => name && holdsName(perception.label(action, from), name));
    // Where one thing alone can be done, such as to get up again, it comes first.
    const first = offered.length === 1 ? offered : byName.slice(0, MOST_BY_NAME);
    if (await replay(session, [...first, ...this.route.slice(skipped)], options)) return 'recovered';
    const hasEnded = (): boolean => session.current.over || session.current.fault !== undefined;
    if (hasEnded()) return 'unknown';
    const planner = new Planner(session, this.goal, true, false);
    try {
      for (let searched = 0; searched < SEARCH_ACTIONS && !hasEnded(); searched++) {
        const move = await planner.next(session.current);
        if (!('action' in move)) break;
        if (until(await session.step(move.action, options))) return 'recovered';
      }
      return hasEnded() ? 'unknown' : 'stuck';
    } finally {
      planner.stop();
    }
  }
}

function holdsName(text: string, name: string): boolean {
  return text.toLowerCase().includes(name.toLowerCase());
}
