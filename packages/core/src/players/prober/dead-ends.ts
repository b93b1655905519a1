import { type Step, stepsTo } from '../../contract/step.ts';
import { type Deed, Deeds, mentions, parseAction } from '../../oracles/inferred/reading/deed.ts';
import { netOf } from '../../oracles/inferred/reading/entries.ts';
import { anyOf } from '../../perception/english/lexicon.ts';
import { wordsIn } from '../../perception/english/words.ts';
import { minimize } from '../../replay/minimize.ts';
import { replay } from '../../replay/replay.ts';
import type { Goal } from '../../session/goal.ts';
import { type Move, movesTo } from '../../session/move.ts';
import type { Session } from '../../session/session.ts';

const discards = anyOf('drop sell discard destroy abandon');
const RECOVERING = 'trying to finish after a loss';
/** One step before dying is no fair place for the control to start from, so there the route itself serves. */
const DEATH = '$death';
const SEARCH_ACTIONS = 120;
const SHRINK_ACTIONS = 60;

/**
 * Finds ways to lose what the task cannot be finished without. A weak agent is ruled out by a control: the same
 * recovery that fails after the loss must succeed from the step before it.
 */
export class DeadEnds<State> {
  /** By name, the route's step that gave each thing which it got once, for nothing, and later needed. */
  readonly keyItems = new Map<string, Step<State>>();
  private readonly session: Session<State>;
  private readonly goal: Goal<State>;
  private readonly reached: (step: Step<State>) => boolean;
  private readonly deeds: Deeds;
  private readonly route: Move[];
  /** How the route itself gave things up. */
  private readonly proper = new Set<string>();
  /** By thing, the number of the route's step that gave it up. */
  private readonly spentAt = new Map<string, number>();
  /** What the route used up, or a refusal has asked for. */
  private readonly needed = new Set<string>();
  /** The step of the latest recovery at which what once gave the thing was done again, in vain. */
  private retried: Step<State> | undefined;
  private readonly harmless = new Set<string>();
  private readonly losses = new Map<string, { thing: string; step: Step<State> } | undefined>();

  constructor(session: Session<State>, goal: Goal<State>, last: Step<State>, reached: (step: Step<State>) => boolean) {
    this.session = session;
    this.goal = goal;
    this.reached = reached;
    this.deeds = Deeds.of(session);
    this.route = movesTo(session, last);
    const common = new Set<string>();
    for (const step of stepsTo(last)) {
      const deed = this.deeds.at(step);
      const forComfort = deed.entries.some(
        ({ role, amount }) => (role === 'vital' && amount > 2) || (role === 'money' && amount > 0),
      );
      // Without a sword a fight is harder, which is no dead end.
      if (deed.entries.some(({ role }) => role === 'stat')) for (const { thing } of deed.gains) common.add(thing);
      for (const { thing, amount } of itemsIn(deed)) {
        if (amount < 0) this.spentAt.set(thing, step.number);
        if (amount < 0) this.proper.add(`${thing} ${deed.label}`);
        if (amount < 0 && !forComfort && !discards(deed.verb)) this.needed.add(thing);
        if (amount > 0 && (this.keyItems.has(thing) || deed.losses.length > 0)) common.add(thing);
        if (amount < 0 && (forComfort || discards(deed.verb)) && deed.targets.includes(thing)) common.add(thing);
        if (amount > 0 || (!this.keyItems.has(thing) && !common.has(thing)))
          this.keyItems.set(thing, amount > 0 ? step : goal.start);
      }
    }
    for (const thing of common) this.keyItems.delete(thing);
  }

  learn(step: Step<State>): void {
    for (const thing of step.rejected ? this.keyItems.keys() : []) {
      if (mentions(wordsIn(step.text), thing) && !this.deeds.at(step).targets.includes(thing)) this.needed.add(thing);
    }
    for (const { thing, after } of this.deeds.at(step).gains) if (after > 1) this.keyItems.delete(thing);
    if (step.reason === RECOVERING || step.over || step.fault || step.acceptedUnoffered) return;
    const lost = this.lostAt(step);
    for (const thing of lost.length === 0 || stepsTo(step).some(this.reached) ? [] : lost) {
      const key = `${thing} ${this.causeOf(step)}`;
      const known = this.losses.get(key);
      if (!this.losses.has(key) || (known && known.step.number > step.number)) this.losses.set(key, { thing, step });
    }
  }

  /** Looks into one loss that has not been looked into. False if there is none. */
  async examine(): Promise<boolean> {
    const { session } = this;
    const [key, loss] =
      [...this.losses]
        .filter(([, loss]) => loss && this.keyItems.has(loss.thing))
        .sort(([, a], [, b]) => this.urgency(b) - this.urgency(a))[0] ?? [];
    if (!key || !loss) return false;
    this.losses.set(key, undefined);
    const { thing } = loss;
    const cause = this.causeOf(loss.step);
    if (this.harmless.has(thing)) return true;
    // What the route merely carried is needed only if the route stops at a closed door without it.
    if (!this.needed.has(thing) && !(await this.isMissed(thing, loss.step))) {
      this.harmless.add(thing);
      return true;
    }
    const target = {
      best: loss.step,
      shows: (step: Step<State>): boolean => this.causeOf(step) === cause && this.lostAt(step).includes(thing),
    };
    await session.budgets.within({ actions: SHRINK_ACTIONS, setting: 'explore' }, () => minimize(session, target));
    if ((await this.recover(target.best, thing)) !== 'stuck') return true;
    const { retried } = this;
    const way = this.deeds.at(target.best.before as Step<State>);
    // The control for turning back goes on from beyond the passage.
    const passed = way.moved && way.losses.some((entry) => entry.thing === thing) ? (this.spentAt.get(thing) ?? 0) : 0;
    const source = Math.max(this.keyItems.get(thing)?.number ?? 0, passed);
    if (cause !== DEATH && (await this.recover(target.best.before as Step<State>, undefined, source)) !== 'recovered')
      return true;
    session.referee.report(
      {
        kind: 'stuck',
        status: 'suspected',
        title: `the task cannot be finished once ${cause === DEATH ? 'dying' : `"${this.deeds.at(target.best).label}"`} has taken the ${thing}`,
        cause: `lost ${thing}`,
        expected: `a way to get the ${thing} back, or the game to say that it is over`,
        observed: `neither the route nor ${SEARCH_ACTIONS} actions of search got it back; with it, the task could be finished`,
      },
      retried ?? target.best,
      { like: retried ? (step) => this.asksInVain(step, retried, target.shows) : target.shows },
    );
    return true;
  }

  /** After the loss, what once gave the thing is done again, with the same answer as when it no longer did. */
  private asksInVain(step: Step<State>, like: Step<State>, isLoss: (step: Step<State>) => boolean): boolean {
    const same = step.text === like.text && this.deeds.at(step).label === this.deeds.at(like).label;
    return same && this.deeds.at(step).gains.length === 0 && stepsTo(step).some(isLoss);
  }

  private causeOf(step: Step<State>): string {
    return this.session.perception.vitals(step).some(({ value }) => value <= 0) ? DEATH : this.deeds.at(step).verb;
  }

  private urgency(loss: { thing: string } | undefined): number {
    return Number(loss !== undefined && this.needed.has(loss.thing));
  }

  private lostAt(step: Step<State>): string[] {
    const deed = this.deeds.at(step);
    const way = deed.moved && step.before?.before ? this.deeds.at(step.before) : undefined;
    const { perception } = this.session;
    // What a passage took is lost by coming straight back.
    if (way?.moved && perception.place(step) === perception.place(step.before?.before as Step<State>)) {
      const spent = itemsIn(way).filter(
        ({ thing, amount, after }) => amount < 0 && after === 0 && this.keyItems.has(thing),
      );
      if (spent.length > 0) return spent.map(({ thing }) => thing);
    }
    return itemsIn(deed)
      .filter(({ thing, amount, after }) => amount < 0 && after === 0 && this.keyItems.has(thing))
      .map(({ thing }) => thing)
      .filter((thing) => !this.proper.has(`${thing} ${deed.label}`));
  }

  /** Whether the route, from where it got the thing, works with it and not without. */
  private async isMissed(thing: string, loss: Step<State>): Promise<boolean> {
    const { session } = this;
    const rest = this.route.slice(this.keyItems.get(thing)?.number);
    const finishes = async (from: Step<State>): Promise<boolean> => {
      await session.checkpoints.returnTo(from);
      return await replay(session, rest, { by: 'probe', reason: RECOVERING, navigate: true, until: this.reached });
    };
    if (await finishes(loss)) return false;
    return (
      this.needed.has(thing) ||
      (!session.current.over && this.causeOf(loss) !== DEATH && (await finishes(loss.before as Step<State>)))
    );
  }

  /** Tries to get the thing back or else to finish: by name, by the whole route again, and by search. */
  private async recover(from: Step<State>, thing?: string, skipped = 0): Promise<'recovered' | 'stuck' | 'unknown'> {
    const { session } = this;
    if (!session.perception.sameState(await session.checkpoints.returnTo(from), from)) return 'unknown';
    const back = (step: Step<State>): boolean =>
      this.reached(step) || itemsIn(this.deeds.at(step)).some((entry) => entry.thing === thing && entry.amount > 0);
    const options = { by: 'probe', reason: RECOVERING, navigate: true, until: back } as const;
    const offered = session
      .offered()
      .map((action) => ({ action, meaning: session.perception.meaning(action, from), offered: true }));
    const byName = offered.filter(
      ({ action, meaning }) => thing && mentions(parseAction(action, meaning).words, thing),
    );
    // Where one thing alone can be done, such as to get up again, it comes first.
    const first = offered.length === 1 ? offered : byName.slice(0, 6);
    if (await replay(session, [...first, ...this.route.slice(skipped)], options)) return 'recovered';
    if (thing) {
      const source = this.deeds.at(this.keyItems.get(thing) ?? from).label;
      this.retried = stepsTo(session.current, from.number).find(
        (step) => !step.rejected && this.deeds.at(step).label === source,
      );
    }
    if (session.current.over || session.current.fault) return 'unknown';
    const { Planner } = await import('../planner/planner.ts');
    const planner = new Planner(session, this.goal, true, false);
    try {
      for (let searched = 0; searched < SEARCH_ACTIONS; searched++) {
        const move = await planner.next(session.current);
        if (!('action' in move)) return session.current.over || session.current.fault ? 'unknown' : 'stuck';
        if (back(await session.step(move.action, options))) return 'recovered';
      }
      return 'stuck';
    } finally {
      planner.stop();
    }
  }
}

/** Moving a thing from the bag to a slot is neither a gain nor a loss. */
function itemsIn({ entries }: Deed): Deed['entries'] {
  return netOf(
    entries.filter(({ role }) => role === 'item'),
    ({ thing }) => thing,
  );
}
