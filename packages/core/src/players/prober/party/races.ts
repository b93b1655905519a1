import type { Action } from '../../../contract/game.ts';
import type { Violation } from '../../../contract/oracle.ts';
import { heldReports, isCompound, partsOf, TOGETHER, withoutSeat } from '../../../contract/party.ts';
import { actionText, type Step } from '../../../contract/step.ts';
import { bringsNewId, plainness, totalSuspicion } from '../../../oracles/inferred/totals/totals.ts';
import type { Flow } from '../../../perception/holdings.ts';
import { isDisturbed, type SeatNames } from '../../../perception/seats.ts';
import { isOffered, sameAction } from '../../../session/offers.ts';
import type { Session } from '../../../session/session.ts';
import { amountIn, misfits, type NetFlows, nearestMisfits, Outcomes, unpaid } from './outcomes.ts';

export const IN_TURN = 'one after the other';
const CHECKS_OF_AN_OUTCOME = 2;
/** Further on, going back twice costs too much for a race that is unlikely to matter. */
const SHORT_LINE = 10;
const REPEATS = 2;
const TRIES_TO_RECUR = 5;
/** Two actions that name nothing in common are raced as if they lay this many steps further on. */
const UNRELATED_RANK = 20;

export interface Contest<State> {
  from: Step<State>;
  action: Action;
  rank: number;
  tried: boolean;
}

/** Judges what actions did at once, or while a seat was away, by what they do one after the other. */
export class Races<State> {
  private readonly session: Session<State>;
  private readonly names: SeatNames;
  private readonly untold: ReadonlySet<string>;
  private readonly checks = new Map<string, number>();
  private readonly contests = new Map<string, Contest<State>>();
  private readonly outcomes: Outcomes;
  /** The same moves have led to different states, so a race may differ from them by chance. */
  private isRandom = false;

  constructor(session: Session<State>, names: SeatNames, untold: ReadonlySet<string>) {
    this.untold = untold;
    this.session = session;
    this.names = names;
    this.outcomes = new Outcomes(session.party?.seats ?? [], names);
  }

  /** Notes an action that takes one away from another seat, as picking something up does. */
  learn(step: Step<State>): void {
    const { action, before } = step;
    if (!before || step.passive || isCompound(action)) return;
    const left = new Set(this.session.offered(step).map(actionText));
    const withdrawn = this.session
      .offered(before)
      .filter((offer) => offer.seat !== action.seat && !left.has(actionText(offer)));
    if (!step.rejected) this.outcomes.learn(step);
    else if (isTwin(action, before.action)) this.noteContest(before, action);
    // The end of a game takes every action away.
    for (const offer of withdrawn) if (!step.over || isTwin(offer, action)) this.noteContest(step, offer);
  }

  /** A race that has not been tried between an action and one that it shut out, and the step to try it from. */
  nextContest(): Contest<State> | undefined {
    const [next] = [...this.contests].filter(([, { tried }]) => !tried).sort(([, a], [, b]) => a.rank - b.rank);
    if (next) next[1].tried = true;
    return next?.[1];
  }

  private noteContest(winner: Step<State>, loser: Action): void {
    const { action, before: from } = winner;
    if (!from || winner.rejected || winner.followsUnoffered || isDisturbed(winner) || action.seat === loser.seat)
      return;
    const subjects = this.names.subjects(action);
    const related = isTwin(action, loser) || this.names.subjects(loser).some((subject) => subjects.includes(subject));
    for (const actions of [
      [action, loser],
      [loser, action],
    ] as [Action, Action][]) {
      const key = `${actions.map(({ kind }) => kind)} ${related}`;
      const known = this.contests.get(key);
      if (known && (known.tried || known.from.number <= from.number)) continue;
      const rank = from.number + (related ? 0 : UNRELATED_RANK);
      this.contests.set(key, {
        from,
        action: { kind: TOGETHER, seat: actions[0].seat as string, actions },
        rank,
        tried: false,
      });
    }
  }

  /** Whether a compound step leaves a question that only playing its parts in turn can answer. */
  isInDoubt(step: Step<State>, affordable: boolean): boolean {
    const kinds = partsOf(step.action).map(({ kind }) => kind);
    const isContest = this.contests.has(`${kinds} true`) || this.contests.has(`${kinds} false`);
    const held = heldReports.at(step) !== undefined;
    if (!held && (kinds.length === 0 || step.rejected || this.outcomes.isFamiliar(step, !isContest))) return false;
    const pair = `${step.action.kind} ${kindsOf(step)} ${held}`;
    const outcome = `${pair} ${[...new Set(step.changes.map(({ field }) => this.names.general(field)))].sort()}`;
    const [ofPair = 0, ofOutcome = 0] = [this.checks.get(pair), this.checks.get(outcome)];
    // Actions that compete, or are of one kind, are the likeliest to meet in the same code.
    const isLikely = isContest || new Set(kinds).size === 1;
    const isDue = isLikely
      ? affordable || (ofPair === 0 && step.number <= 3 * SHORT_LINE)
      : affordable && ofPair === 0 && step.number <= SHORT_LINE;
    if (ofOutcome >= CHECKS_OF_AN_OUTCOME || !(held || isDue)) return false;
    this.checks.set(pair, ofPair + 1).set(outcome, ofOutcome + 1);
    return true;
  }

  async examine(step: Step<State>): Promise<void> {
    const { session, outcomes } = this;
    const before = step.before as Step<State>;
    const parts = partsOf(step.action);
    const outcomeOf = (at: Step<State> | undefined): NetFlows => outcomes.between(before, at ?? before);
    const lines: Step<State>[][] = [];
    const orders = step.action.kind === TOGETHER ? [parts, parts.toReversed()] : [parts];
    for (const order of orders) {
      const line = await this.play(before, order);
      if (!line || [before, ...line].some((other) => session.perception.sameState(other, step))) return;
      lines.push(line);
      if (!heldReports.at(step) && line.some((at) => misfits(outcomeOf(step), outcomeOf(at)).length === 0)) return;
    }
    for (const report of heldReports.at(step) ?? []) report();
    const [one, other] = lines.map(([first]) => outcomeOf(first)) as [NetFlows, NetFlows?];
    if (!other) return this.judgeAbsence(step, one, lines[0]?.[0]);
    const raced = outcomeOf(step);
    const isCutShort = (line: Step<State>[]): boolean => line[1]?.rejected ?? true;
    const gainsOf = (solo: NetFlows, rival: NetFlows): Flow[] =>
      [...solo].flatMap(([key, flow]) =>
        flow.amount > 0 && !rival.has(key) && amountIn(raced, key) > 0 ? [flow] : [],
      );
    const twice = gainsOf(one, other).filter(({ thing }) => gainsOf(other, one).some((flow) => flow.thing === thing));
    // Each seat alone gets something and shuts the other out, and at once both got it.
    if (lines.every(isCutShort) && twice.length > 0) return this.report(step, twice, 'made more');
    // An action that is no longer on offer may still be fair.
    if (lines.some(isCutShort) && !isTwin(...(parts as [Action, Action])) && misfits(raced, one, other).length === 0)
      return;
    const nearest = nearestMisfits(
      raced,
      lines.map((line) => line.map(outcomeOf)),
    );
    if (nearest.length === 0 || !(await this.repeats(step, orders, lines))) return;
    // A plain order that leaves a view behind is no measure for the race, and has a report of its own.
    const isUnfair = (): boolean => this.isRandom || parts.some(({ kind }) => this.untold.has(kind));
    this.report(step, nearest, 'left the wrong amount of', isUnfair);
  }

  /** A seat paid as it does when the other is there, and what it paid reached nobody. */
  private judgeAbsence(step: Step<State>, present: NetFlows, plain: Step<State> | undefined): void {
    // Whoever came back may be a new player.
    if (bringsNewId(step) && !(plain && bringsNewId(plain))) return;
    const offers = new Set(plain && this.session.offered(plain).map(({ kind, seat }) => `${kind} ${seat}`));
    // It may be waiting to be collected.
    if (this.session.offered(step).some(({ kind, seat }) => !offers.has(`${kind} ${seat}`))) return;
    const paid = unpaid(step.action.seat, this.outcomes.between(step.before, step), present);
    if (paid.length > 0) this.report(step, paid, 'lost some', () => this.isRandom);
  }

  /** Undefined if the game does not lead back to `from`. An action that is no longer on offer ends the line. */
  private async play(from: Step<State>, actions: Action[]): Promise<Step<State>[] | undefined> {
    const { session } = this;
    const start = await session.checkpoints.returnTo(from);
    if (start.fault || !session.perception.sameState(start, from)) {
      this.isRandom ||= !isDisturbed(from);
      return undefined;
    }
    const line: Step<State>[] = [];
    for (const action of actions) {
      if (session.current.fault || session.current.over || !isOffered(session, action, session.current)) break;
      line.push(await session.step(action, { by: 'probe', reason: IN_TURN }));
    }
    return line;
  }

  /** Whether the plain orders always end as they did, and the race does so again. */
  private async repeats(step: Step<State>, orders: Action[][], lines: Step<State>[][]): Promise<boolean> {
    const before = step.before as Step<State>;
    const endsAs = async (actions: Action[], end = before): Promise<boolean> => {
      const line = await this.play(before, actions);
      return !!line && misfits(this.outcomes.between(end, line.at(-1) ?? before)).length === 0;
    };
    for (let round = 0; round < REPEATS && !this.isRandom; round++)
      for (const [index, order] of orders.entries()) this.isRandom ||= !(await endsAs(order, lines[index]?.at(-1)));
    for (let tries = 0; tries < TRIES_TO_RECUR && !this.isRandom; tries++)
      if (await endsAs([step.action], step)) return true;
    return false;
  }

  private report(step: Step<State>, about: Flow[], did: string, unless?: () => boolean): void {
    const { perception, referee } = this.session;
    const named = partsOf(step.action).flatMap((part) =>
      this.names.subjects(perception.meaning(part, step.before ?? step)),
    );
    const rank = (flow: Flow): number => plainness(flow) + Number(named.includes(flow.name));
    const [{ thing, per }] = about.toSorted((a, b) => rank(b) - rank(a)) as [Flow];
    const flowsAt = (at: Step<State>): Flow[] =>
      [...this.outcomes.between(at.before, at).values()].filter((flow) => flow.thing === thing && flow.per === per);
    const shape = (at: Step<State>): string =>
      `${at.action.kind} ${kindsOf(at)} ${flowsAt(at)
        .map(({ store, amount }) => `${store} ${amount}`)
        .sort()}`;
    const describe = (at: Step<State>): Violation => ({
      ...totalSuspicion(
        at,
        flowsAt(at).length > 0 ? flowsAt(at) : about.slice(0, 1).map((flow) => ({ ...flow, amount: 0 })),
        did,
      ),
      expected: `the same as when ${step.action.kind === TOGETHER ? 'the seats act one after the other' : 'the seat stays'}`,
    });
    // With nothing of its own to go by, a shorter line must end in the very same state.
    const isAlike = (at: Step<State>): boolean =>
      shape(at) === shape(step) && (!unless || flowsAt(step).length > 0 || perception.sameState(at, step));
    referee.report(describe(step), step, { unless, like: (at) => isAlike(at) && describe(at) });
  }
}

function kindsOf({ action }: Step<unknown>): string {
  return partsOf(action)
    .map(({ kind }) => kind)
    .sort()
    .join();
}

/** The same action, by another seat. */
function isTwin(one: Action, other: Action): boolean {
  return one.seat !== other.seat && sameAction(withoutSeat(one), withoutSeat(other));
}
